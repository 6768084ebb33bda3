import type { Env, Observation } from "../env/env.ts";
import type { PolicyContext } from "../env/policy.ts";
import { createRng, type Seed } from "../math/rng.ts";
import { toActions } from "./actions.ts";
import type { LoadedPolicy } from "./loaded-policy.ts";

/** Gives the next action of an episode. Errors are the policy's: `faultOf` says what they mean. */
export type PolicyDriver = (observation: Observation) => Promise<Float64Array>;

/**
 * The policy's side of one episode, against a local env or a remote one: its reset, its context and its chunks.
 * `practiceSeed` is left out on hidden episodes.
 */
export function drivePolicy(
  policy: LoadedPolicy,
  env: Pick<Env, "instruction" | "actionSpace">,
  episode: number,
  practiceSeed?: Seed,
): PolicyDriver {
  const followsSeed = policy.followsSeed && practiceSeed !== undefined;
  const { random } = followsSeed ? createRng(practiceSeed, "built-in-policy") : createRng(episode, "policy");
  const { actionSpace } = env;
  const contextAt = (step: number): PolicyContext => ({
    episode,
    step,
    instruction: env.instruction,
    actionSpace,
    random,
  });
  let step = 0;
  let chunk: Float64Array[] = [];
  let played = 0;

  return async (observation) => {
    if (step === 0) await policy.reset?.(contextAt(0));
    if (played === chunk.length) {
      chunk = toActions(await policy.act(observation, contextAt(step)), actionSpace.low.length);
      played = 0;
    }
    step++;
    return chunk[played++];
  };
}
