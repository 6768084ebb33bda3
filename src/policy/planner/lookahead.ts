import type { SimulatedEnv } from "../../env/env.ts";
import { breaksPhysics } from "../../physics/engine/divergence.ts";
import type { Plan } from "./variations.ts";

/** How an imagined episode stands, from worst to best. */
const STANDINGS = ["broken", "failed", "open", "succeeded"] as const;

/** The end of a leg that was simulated. */
interface Waypoint {
  restore(): void;
  standing: (typeof STANDINGS)[number];
  isOver: boolean;
  /** Reward and closeness, summed over the steps so far. */
  earned: number;
  /** The same, of this leg alone. */
  gain: number;
}

/** A plan with what comes of it. `waypoints[0]` is the present. They stop where the episode would. */
export interface Forecast {
  plan: Plan;
  waypoints: readonly Waypoint[];
  end: Waypoint;
}

/** The last leg counts as if it went on for so many more, which lets a detour pay before the horizon shows it. */
const LEGS_IMAGINED = 4;

export function isBetter({ end: a }: Forecast, { end: b }: Forecast): boolean {
  if (a.standing !== b.standing) return STANDINGS.indexOf(a.standing) > STANDINGS.indexOf(b.standing);
  const value = ({ earned, gain, isOver }: Waypoint): number => earned + (isOver ? 0 : LEGS_IMAGINED * gain);
  return value(a) > value(b);
}

/** Simulates plans from the env's present moment. `finish` puts the env back to it. */
export class Lookahead {
  /** Legs simulated so far. */
  spent = 0;
  readonly #present: Waypoint;
  readonly finish: () => void;

  constructor(
    private readonly env: SimulatedEnv,
    private readonly stepsPerLeg: number,
    private readonly closeness: () => number,
  ) {
    const standing = env.summary().success ? "succeeded" : "open";
    this.finish = env.checkpoint();
    // It knows what has been drawn so far, but no more of what is to come than a policy does.
    env.imagineFuture();
    this.#present = { restore: env.checkpoint(), standing, isOver: false, earned: 0, gain: 0 };
  }

  /** The legs that `plan` shares with the start of `known` are not simulated again. */
  forecast(plan: Plan, known?: Forecast): Forecast {
    const waypoints = [this.#present];
    for (const [leg, waypoint] of known?.waypoints.slice(1).entries() ?? []) {
      if (plan[leg].some((value, channel) => value !== known?.plan[leg][channel])) break;
      waypoints.push(waypoint);
    }
    let end = waypoints[waypoints.length - 1];
    if (!end.isOver && waypoints.length <= plan.length) end.restore();
    while (!end.isOver && waypoints.length <= plan.length) {
      end = this.#simulate(end, plan[waypoints.length - 1]);
      waypoints.push(end);
    }
    return { plan, waypoints, end };
  }

  #simulate(from: Waypoint, action: readonly number[]): Waypoint {
    this.spent++;
    let { standing, isOver } = from;
    let gain = 0;
    try {
      for (let step = 0; step < this.stepsPerLeg && !isOver; step++) {
        const { reward, terminated, truncated, info } = this.env.step(action);
        gain += reward;
        isOver = terminated || truncated;
        if (standing === "open") standing = info.success ? "succeeded" : info.failure ? "failed" : standing;
      }
    } catch (error) {
      if (!breaksPhysics(error)) throw error;
      return { ...from, standing: "broken", isOver: true };
    }
    // Margins can be slow, so they are read once a leg.
    gain += this.stepsPerLeg * this.closeness();
    return { restore: this.env.checkpoint(), standing, isOver, earned: from.earned + gain, gain };
  }
}
