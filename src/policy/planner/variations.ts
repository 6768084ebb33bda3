import type { Space } from "../../core/space.ts";
import { clamp, exp, ln } from "../../math/portable.ts";
import { zeroAction } from "../baselines.ts";

/** Actions in order. Each is held for one leg, which is a few control steps. */
export type Plan = readonly (readonly number[])[];

/** Changes a plan. One with a direction can be reversed, by a strength of −1, or repeated. */
export interface Variation {
  apply(plan: Plan, strength: number): Plan;
  hasDirection: boolean;
}

/** The sizes of a nudge, as shares of half a channel's range. They are drawn evenly on a log scale. */
const NUDGE = { least: 0.03, most: 1.5 };

/** Gives a function that draws changes to plans of `legs` legs. */
export function variationsOf(space: Space, random: () => number): (legs: number) => Variation {
  const zero = zeroAction(space);
  // An open side ends one unit from the zero action.
  const low = space.low.map((bound, channel) => (Number.isFinite(bound) ? bound : zero[channel] - 1));
  const high = space.high.map((bound, channel) => (Number.isFinite(bound) ? bound : zero[channel] + 1));
  const below = (count: number): number => Math.floor(random() * count);

  /** Half the time a single channel, which finds what one channel alone does, such as a gripper's. */
  function someChannels(): boolean[] {
    const chosen = below(zero.length);
    const share = random() < 0.5 ? 0 : 0.6;
    return zero.map((_, channel) => channel === chosen || random() < share);
  }

  /** 1 for the legs of a stretch, which often runs to the plan's end, and 0 for the others. */
  function someLegs(legs: number): number[] {
    const first = below(legs);
    const last = random() < 0.5 ? legs : first + below(3);
    return Array.from({ length: legs }, (_, leg) => Number(leg >= first && leg <= last));
  }

  function nudge(weights: readonly number[]): Variation {
    const size = NUDGE.least * exp(random() * ln(NUDGE.most / NUDGE.least));
    const offsets = someChannels().map((isChosen, channel) =>
      isChosen ? (size * (random() + random() - 1) * 2 * (high[channel] - low[channel])) / 2 : 0,
    );
    const moved = (value: number, channel: number, by: number): number =>
      clamp(value + by * offsets[channel], space.low[channel], space.high[channel]);
    return {
      hasDirection: true,
      apply: (plan, strength) =>
        plan.map((action, leg) => action.map((value, channel) => moved(value, channel, strength * weights[leg]))),
    };
  }

  /** A nudge that is taken back afterwards. Where actions are rates, it bends the path and keeps its end. */
  function detour(legs: number): Variation {
    const length = 1 + below(3);
    const first = below(legs - 1);
    const weightAt = (since: number): number => (since < 0 || since >= 2 * length ? 0 : since < length ? 1 : -1);
    return nudge(Array.from({ length: legs }, (_, leg) => weightAt(leg - first)));
  }

  function overwrite(legs: number): Variation {
    const stretch = someLegs(legs);
    const values = someChannels().map((isChosen, channel) =>
      isChosen ? [low[channel], high[channel], zero[channel]][below(3)] : undefined,
    );
    return {
      hasDirection: false,
      apply: (plan) =>
        plan.map((action, leg) => (stretch[leg] ? action.map((value, channel) => values[channel] ?? value) : action)),
    };
  }

  /** Leaves a leg out, so that what follows comes sooner. */
  function hurry(legs: number): Variation {
    const dropped = below(legs - 1);
    return { hasDirection: false, apply: (plan) => [...plan.toSpliced(dropped, 1), plan[legs - 1]] };
  }

  return (legs) => {
    const draw = random();
    if (draw < 0.5) return nudge(someLegs(legs));
    if (draw < 0.8) return overwrite(legs);
    return draw < 0.95 ? detour(legs) : hurry(legs);
  };
}
