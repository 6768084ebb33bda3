import type { SimulatedEnv } from "../benchmark/env.ts";
import type { Seed } from "../math/rng.ts";
import { breaksPhysics } from "../physics/divergence.ts";
import { zeroAction } from "../policy/baselines.ts";
import type { EpisodeFault } from "../scoring/episode.ts";

/**
 * Decides whose fault an error from the `steps`-th step is, and uses up the episode to do so. It is the policy's where
 * the physics broke down and the same start survives as many steps of zero actions. Otherwise this throws.
 */
export function blameStepError(error: unknown, env: SimulatedEnv, seed: Seed, steps: number): EpisodeFault {
  if (!breaksPhysics(error)) throw error;
  const zero = zeroAction(env.actionSpace);
  env.reset({ seed });
  for (let step = 0; step < steps; step++) {
    const { terminated, truncated } = env.step(zero);
    if (terminated || truncated) break;
  }
  return { code: "diverged", message: `The policy's actions broke the simulation. ${error.message}` };
}
