import { BenchwrightError } from "../core/error.ts";
import type { SimulatedEnv } from "../env/env.ts";
import type { Seed } from "../math/rng.ts";
import { breaksPhysics } from "../physics/engine/divergence.ts";
import { zeroAction } from "../policy/baselines.ts";
import type { EpisodeFault } from "../scoring/episode.ts";
import { resimulate } from "./resimulate.ts";

function lacksValue(error: unknown): error is BenchwrightError {
  return error instanceof BenchwrightError && ["not-finite", "bad-reward"].includes(error.code);
}

/**
 * Decides whose fault an error from the `steps`-th step is, and uses up the episode to do so. It is the policy's where
 * the physics broke down and the same start survives as many steps of zero actions. Otherwise this throws.
 *
 * In a `hidden` episode the same goes for a formula without a finite value: a failed attempt costs no quota, so a policy
 * that was losing could leave by an enormous action. In practice it is the author who must hear of it.
 */
export function blameStepError(
  error: unknown,
  env: SimulatedEnv,
  { seed, hidden = false }: { seed: Seed; hidden?: boolean },
  steps: number,
): EpisodeFault {
  const isOverflow = hidden && lacksValue(error);
  if (!isOverflow && !breaksPhysics(error)) throw error;
  env.reset({ seed });
  resimulate(env, new Array(steps).fill(zeroAction(env.actionSpace)));
  if (isOverflow) return { code: "not-finite", message: error.message };
  return { code: "diverged", message: `The policy's actions broke the simulation. ${error.message}` };
}
