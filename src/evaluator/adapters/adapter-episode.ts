// A practice episode on an adapter. It follows runs/episode.ts, but waits for each step.
import { createHash } from "node:crypto";
import { DTYPES } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Observation } from "../../env/env.ts";
import type { LoadedPolicy } from "../../policy/loaded-policy.ts";
import { drivePolicy } from "../../policy/policy-driver.ts";
import { faultOf, PolicyFault } from "../../policy/policy-fault.ts";
import type { EpisodeJob, EpisodeResult } from "../../runs/episode-job.ts";
import { table } from "../../runs/trace.ts";
import type { EpisodeFault } from "../../scoring/episode.ts";
import { describeIllegal } from "../envs/actions.ts";
import type { HostedEnv, HostedOutcome, Observed } from "../hosting/hosted.ts";

const NONE = new Float64Array();

/** An adapter may refuse to measure a single episode. */
export async function measureAlone(env: HostedEnv, outcome: HostedOutcome): Promise<Record<string, number>> {
  if (outcome.fault) return {};
  const measured = await env.measure?.([outcome]).catch((error) => {
    if (!(error instanceof BenchwrightError) || error.code !== "adapter-error") throw error;
  });
  return measured?.metrics ?? {};
}

/** We see no state of an adapter's, so the hash covers its observations and rewards. */
export async function playOnAdapter(
  env: HostedEnv,
  policy: LoadedPolicy,
  job: EpisodeJob,
  signal?: AbortSignal,
): Promise<EpisodeResult> {
  const { observationSpaces, actionSpace } = env.spec;
  const hash = createHash("sha256");
  function see({ observation }: Observed): Observation {
    const terms = observationSpaces.map(
      ({ name, dtype }) => [name, new DTYPES[dtype].array(observation[name])] as const,
    );
    for (const [, values] of terms) hash.update(values);
    return Object.fromEntries(terms) as Observation;
  }

  let observation = see(await env.reset(BigInt(job.seed), {}));
  const nextAction = drivePolicy(policy, env.spec, job.episode, job.seed);
  const actions: Float64Array[] = [];
  const rewards = [0];
  let fault: EpisodeFault | undefined;
  for (let isOver = false; !isOver; ) {
    signal?.throwIfAborted();
    let action: Float64Array;
    try {
      action = await nextAction(observation);
      const message = describeIllegal(action, actionSpace);
      if (message) throw new PolicyFault({ code: "bad-action", message });
    } catch (error) {
      fault = faultOf(error);
      break;
    }
    const step = await env.step([action]);
    fault = step.fault;
    if (fault) break;
    actions.push(action);
    rewards.push(step.rewards[0]);
    hash.update(Float64Array.from(step.rewards));
    observation = see(step);
    isOver = step.terminated || step.truncated;
  }

  const { info, ...ended } = await env.outcome();
  const outcome = {
    episode: job.episode,
    ...ended,
    state_hash: hash.digest("hex"),
    ...(fault && { success: false, fault }),
  };
  const states = { qpos: NONE, mocap: NONE, rewards: Float64Array.from(rewards), clauses: NONE, columns: [] };
  return {
    outcome: { ...outcome, metrics: await measureAlone(env, { ...outcome, info }) },
    info,
    trace: job.keep && { actions: table(actions), ...(job.keep === "states" && { states }) },
  };
}
