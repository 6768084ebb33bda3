import type { SimulatedEnv } from "../env/env.ts";
import type { Seed } from "../math/rng.ts";
import { breaksPhysics } from "../physics/engine/divergence.ts";
import { zeroAction } from "../policy/baselines.ts";
import type { EpisodeFault } from "../scoring/episode.ts";
import { resimulate } from "./resimulate.ts";

/**
 * Decides whose fault an error from the `steps`-th step is, and uses up the episode to do so. It is the policy's where
 * the physics broke down and the same start survives as many steps of zero actions. Otherwise this throws.
 */
export function blameStepError(error: unknown, env: SimulatedEnv, seed: Seed, steps: number): EpisodeFault {
  if (!breaksPhysics(error)) throw error;
  env.reset({ seed });
  resimulate(env, new Array(steps).fill(zeroAction(env.actionSpace)));
  return { code: "diverged", message: `The policy's actions broke the simulation. ${error.message}` };
}
