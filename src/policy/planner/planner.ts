import { BenchwrightError } from "../../core/error.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { jointPosition } from "../../env/scene/placement.ts";
import { clamp } from "../../math/portable.ts";
import { findId } from "../../physics/scene-index.ts";
import { zeroAction } from "../baselines.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { closenessToGoal } from "./goal.ts";
import { type Forecast, isBetter, Lookahead } from "./lookahead.ts";
import { type Plan, type Variation, variationsOf } from "./variations.ts";

const LEGS = 8;
/** A leg lasts at least this long. */
const LEG = { steps: 5, seconds: 0.1 };
/** Legs that are simulated before each one that is played. A scene with few degrees of freedom gets more. */
const EFFORT = { least: 120, most: 600, timesDegreesOfFreedom: 1200 };
/** The first search has no earlier plan to start from. */
const FIRST_EFFORT = 3;

function isSimulated(env: PolicySpaces): env is SimulatedEnv {
  return "checkpoint" in env;
}

/** Actions that may keep the robot where it is: zeros where they are rates, its own pose where they are targets. */
function restingActions({ actionSpace, physics }: SimulatedEnv): number[][] {
  const zero = zeroAction(actionSpace);
  const { low, high, labels = [] } = actionSpace;
  const joints = labels.map((label) => findId(physics.index, "joints", label));
  const pose = joints.map((joint) => (joint === undefined ? undefined : jointPosition(physics, joint)));
  const guesses = [pose, [...physics.data.ctrl]].filter(
    (guess) => guess.length <= zero.length && guess.some((value) => value !== undefined),
  );
  return [zero, ...guesses.map((guess) => zero.map((rest, at) => clamp(guess[at] ?? rest, low[at], high[at])))];
}

function isWon({ end }: Forecast): boolean {
  return end.standing === "succeeded" && end.isOver;
}

/** Keeps each sampled change that makes the plan better, until the effort is spent or the plan wins the episode. */
function improve(lookahead: Lookahead, start: Forecast, vary: () => Variation, effort: number): Forecast {
  let best = start;
  function adopt(variation: Variation, strength: number): boolean {
    const rival = lookahead.forecast(variation.apply(best.plan, strength), best);
    if (!isBetter(rival, best)) return false;
    best = rival;
    return true;
  }
  // A change that alters nothing costs nothing, so the tries are counted too.
  for (let tries = 0; tries < effort && lookahead.spent < effort && !isWon(best); tries++) {
    const variation = vary();
    if (!variation.hasDirection) adopt(variation, 1);
    else {
      let strength = [1, -1].find((sign) => adopt(variation, sign)) ?? 0;
      while (strength !== 0 && lookahead.spent < effort && adopt(variation, strength)) strength *= 2;
    }
  }
  return best;
}

/** Sampling model-predictive control. It looks ahead in the env that it plays, and leaves that as it found it. */
export function plannerPolicy(env: PolicySpaces): LoadedPolicy {
  if (!isSimulated(env)) {
    const message = "The planner looks ahead in the simulator itself, so it runs only in local practice.";
    throw new BenchwrightError("privileged-policy", message);
  }
  const stepsPerLeg = Math.max(LEG.steps, Math.round(LEG.seconds / env.controlPeriod));
  const effort = clamp(EFFORT.timesDegreesOfFreedom / env.physics.index.nv, EFFORT.least, EFFORT.most);
  let episode: { closeness: () => number; plan: Plan } | undefined;

  return {
    followsSeed: true,
    reset() {
      episode = undefined;
    },
    act(_, { random }) {
      const closeness = episode?.closeness ?? closenessToGoal(env.clauses);
      const starts = episode ? [episode.plan] : restingActions(env).map((action) => Array(LEGS).fill(action));
      const variations = variationsOf(env.actionSpace, random);
      const lookahead = new Lookahead(env, stepsPerLeg, closeness);
      try {
        const start = starts.map((plan) => lookahead.forecast(plan)).reduce((a, b) => (isBetter(b, a) ? b : a));
        const { plan } = improve(lookahead, start, () => variations(LEGS), episode ? effort : FIRST_EFFORT * effort);
        episode = { closeness, plan: [...plan.slice(1), plan[LEGS - 1]] };
        return Array(stepsPerLeg).fill(plan[0]);
      } finally {
        lookahead.finish();
      }
    },
  };
}
