import { resolveConfig } from "../catalog/env-config.ts";
import { openBundle } from "../catalog/open.ts";
import { BenchwrightError } from "../core/error.ts";
import type { BenchmarkBundle } from "../env/benchmark.ts";
import { runDigest } from "../env/renderer-facts.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { ENGINE } from "../physics/engine/engine-version.ts";
import { rowsOf } from "../policy/observation-layout.ts";
import type { EpisodeTrace } from "../runs/episode-job.ts";
import { resimulate } from "../runs/resimulate.ts";
import { selectRun } from "../runs/run-setup.ts";
import { StateLog } from "../runs/trace.ts";
import type { HandResult } from "./by-hand.ts";

/** An episode that a hand drove to its end. */
export interface DrivenEpisode {
  scenario: number;
  seed: number;
  steps: number;
  /** A row for each step. */
  actions: Float64Array;
  /** Of what the user saw. */
  stateHash: string;
}

/** Simulates it again from its actions alone, as an export will, and refuses it if that gives another episode. */
export async function recordByHand(
  bundle: BenchmarkBundle,
  chosen: EnvConfig,
  { scenario, seed, steps, actions, stateHash }: DrivenEpisode,
): Promise<{ result: HandResult; trace: EpisodeTrace }> {
  const benchmark = await openBundle(bundle);
  const envConfig = resolveConfig(benchmark, { envConfig: chosen });
  const { isSuite, scenarios, renderer } = await selectRun(benchmark, envConfig);
  const env = await benchmark.select(envConfig).scenarios[scenario].createEnv();
  try {
    env.reset({ seed });
    const log = new StateLog(env);
    const ended = resimulate(env, rowsOf(actions, steps), ({ reward }) => log.add(reward), log.judge);
    const outcome = env.summary();
    if (!ended || outcome.state_hash !== stateHash)
      throw new BenchwrightError("replay-differs", "Its actions alone do not give this episode, so it cannot be kept.");
    const result: HandResult = {
      format: 1,
      benchmark: benchmark.summary.name,
      engine: ENGINE,
      digest: runDigest(benchmark.digest, renderer),
      revision: benchmark.revision,
      ...(renderer && { renderer }),
      env_config: envConfig,
      policy: { kind: "hand", name: "by hand", privileged: true, reproducible: false },
      ...(isSuite && { benchmarks: scenarios.map(({ name }) => ({ benchmark: name })) }),
      episodes: [{ ...(isSuite && { benchmark: scenarios[scenario].name }), episode: 0, seed, ...outcome }],
    };
    return { result, trace: { actions, states: log.finish() } };
  } finally {
    env.close();
  }
}
