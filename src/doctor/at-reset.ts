import type { Clause } from "../env/clause.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { breaksPhysics } from "../physics/engine/divergence.ts";
import { zeroAction } from "../policy/baselines.ts";
import type { ClauseNode } from "../policy/planner/clause-tree.ts";
import {
  describeHeld,
  type HeldAtReset,
  heldAtReset,
  isEscapable,
  stepsToWait,
  type Verdict,
} from "../runs/at-reset.ts";
import { findingAt, share } from "./finding.ts";
import type { StartCheck } from "./start-check.ts";

/** On how many starts a long wait is sat out. */
const MOST_WAITS = 3;

function succeedsByWaiting(env: SimulatedEnv, goal: ClauseNode): boolean {
  const restore = env.checkpoint();
  const idle = zeroAction(env.actionSpace);
  try {
    while (stepsToWait(goal) < Infinity) {
      const { info, terminated, truncated } = env.step(idle);
      if (info.success || terminated || truncated) return info.success;
    }
  } catch (error) {
    // The idle episodes report it.
    if (!breaksPhysics(error)) throw error;
  } finally {
    restore();
  }
  return false;
}

/** Finds the starts on which the episode is already decided, looking through `hold` and `sequence`. */
export function atResetCheck(env: SimulatedEnv, verdict: Verdict): StartCheck {
  const found = new Map<Clause | undefined, { held: HeldAtReset; seeds: number[] }>();
  let waits = 0;
  let isWaitingEnough = false;

  return {
    look({ info }, seed) {
      const { held, root, culprit } = heldAtReset(env, info, verdict) ?? {};
      if (!held) return;
      if (held.wait === "long" && root) {
        if (!isWaitingEnough && waits++ < MOST_WAITS) isWaitingEnough = succeedsByWaiting(env, root);
        if (!isWaitingEnough) return;
      }
      const entry = found.get(culprit?.clause) ?? { held, seeds: [] };
      found.set(culprit?.clause, entry);
      entry.seeds.push(seed);
    },
    findings: (starts) =>
      [...found].map(([clause, { held, seeds }]) =>
        findingAt(
          clause?.path ?? [verdict],
          isEscapable(held) ? "warning" : "error",
          `${verdict}-at-reset`,
          describeHeld(held, `on ${share(seeds.length, starts)} sampled starts, such as seed ${seeds[0]}`),
        ),
      ),
  };
}
