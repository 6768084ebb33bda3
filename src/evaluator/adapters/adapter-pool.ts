import { isDeepStrictEqual } from "node:util";
import { BenchwrightError } from "../../core/error.ts";
import { createPolicy } from "../../policy/create-policy.ts";
import type { LoadedPolicy } from "../../policy/loaded-policy.ts";
import type { RunnablePolicy } from "../../runs/episode-runner.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import type { RunSetup } from "../../runs/run-setup.ts";
import type { HostedBenchmark, HostedEnv, HostedOutcome } from "../hosting/hosted.ts";
import { measureAlone, playOnAdapter } from "./adapter-episode.ts";

type Setup = Pick<RunSetup, "envConfig"> & { policy: RunnablePolicy };
export type AdapterPool = EpisodePool<Setup>;

/** One instance of the adapter, with a policy of its own. */
interface Lane {
  env: HostedEnv;
  policy?: LoadedPolicy;
  played: number;
  logs: string[];
}

/** An adapter that counts by itself, beside the episodes that it is given, knows nothing of those that it did not play. */
async function requireStateless(name: string, env: HostedEnv, outcomes: readonly HostedOutcome[]): Promise<void> {
  for (const outcome of outcomes) {
    if (isDeepStrictEqual(await measureAlone(env, outcome), outcome.metrics)) continue;
    const cause = `The metrics of ${name} depend on more than the episodes that they are given`;
    const remedy =
      "so episodes that were stored or played by another instance would be scored wrongly. Put what it counts in each step's info, or play every episode in one go, with one worker and none stored.";
    throw new BenchwrightError("adapter-error", `${cause}, ${remedy}`);
  }
}

/** Plays one run. Its policy runs on this thread, and each instance of the adapter in a process. */
export function createAdapterPool(hosted: HostedBenchmark, size: number): AdapterPool {
  const { name } = hosted.summary;
  const lanes: Lane[] = [];
  const idle: Lane[] = [];

  async function openLane({ envConfig }: Setup): Promise<Lane> {
    const env = await (await hosted.select(envConfig)).openEnv(0, { hidden: false });
    const lane = { env, played: 0, logs: [] };
    lanes.push(lane);
    return lane;
  }

  async function load({ policy }: Setup, lane: Lane): Promise<LoadedPolicy> {
    if (policy.kind === "object") return policy.policy;
    if (policy.kind === "planner")
      throw new BenchwrightError(
        "privileged-policy",
        `The planner reads our own simulator, so it cannot play ${name}.`,
      );
    return createPolicy(policy, { env: lane.env.spec, scenario: { name }, log: (line) => lane.logs.push(line) });
  }

  return {
    size,
    async run(setup, job, signal) {
      if (BigInt(job.seed) >> BigInt(hosted.seedBits) > 0n)
        throw new BenchwrightError("bad-seed", `${name} takes seeds below 2^${hosted.seedBits}, not ${job.seed}.`);
      const lane = idle.pop() ?? (await openLane(setup));
      lane.policy ??= await load(setup, lane);
      lane.logs = [];
      const result = await playOnAdapter(lane.env, lane.policy, job, signal);
      lane.played++;
      idle.push(lane);
      return { ...result, logs: lane.logs };
    },
    async measure(setup, outcomes) {
      const { env, played } = lanes[0] ?? (await openLane(setup));
      if (played < outcomes.length) await requireStateless(name, env, outcomes);
      return env.measure?.([...outcomes]);
    },
    async close() {
      for (const { env, policy } of lanes.splice(0)) await Promise.all([env.close(), policy?.close?.()]);
    },
  };
}
