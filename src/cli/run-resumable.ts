import { bundleOf } from "../catalog/adapter-reference.ts";
import { counted } from "../core/counted.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { digestBytes } from "../files/digest.ts";
import { encodeText } from "../files/file-source.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { PolicyChoice } from "../policy/policy-choice.ts";
import { isOpaque, reusable, storeKey } from "../runs/episode-store.ts";
import type { EpisodePool } from "../runs/pools/pool.ts";
import { type PracticeProgress, runPractice } from "../runs/practice.ts";
import type { PracticeResult } from "../runs/practice-result.ts";
import { runOnThreads } from "../runs/practice-threads.node.ts";
import { planRun, selectRun } from "../runs/run-setup.ts";
import { openUnfinishedRun } from "../runs/unfinished-runs.node.ts";
import { adapterPoolFor } from "./adapters.ts";
import { createProgress, printNote } from "./progress.ts";
import { inputFiles } from "./user-files.ts";

interface ResumableOptions {
  episodes: number;
  seed: number;
  workers?: number;
  keep?: "states";
  /** Reuses the episodes of a server or a Python class too. */
  resume?: boolean;
  pool: EpisodePool;
}

interface PlayedRun {
  result: PracticeResult;
  /** It needs `keep`. */
  recording(): Promise<AsyncIterable<Uint8Array>>;
  /** Until this is called, the same command finds the episodes again. */
  finish(): void;
}

/** Plays what an earlier run of the same command has not. */
export async function playResumably(
  benchmark: Benchmark,
  envConfig: EnvConfig,
  policy: PolicyChoice,
  { resume, ...options }: ResumableOptions,
): Promise<PlayedRun> {
  const { episodes, seed, keep, workers } = options;
  const setup = { plan: planRun(benchmark, await selectRun(benchmark, envConfig)), envConfig, policy };
  const key = digestBytes(encodeText(`${await storeKey(benchmark, setup, inputFiles)} ${episodes} ${seed} ${keep}`));
  const stored = await openUnfinishedRun(key, {
    resumes: resume || !isOpaque(policy),
    warn: (message) => printNote(`warning: ${message}`),
  });
  const reused = reusable(stored, policy, options).length;
  if (reused > 0) printNote(`Resuming after ${counted(reused, "episode")}.`);
  if (stored.isPassedOver)
    printNote("An earlier run was stopped. If the policy's weights are the same, --resume goes on with it.");

  const progress = createProgress();
  let isPlayed = false;
  function onProgress(each: PracticeProgress): void {
    isPlayed = each.finished === each.total;
    progress.show(each);
  }
  const all = { ...options, stored, onProgress };
  const own = adapterPoolFor(benchmark, policy, workers);
  if (own) await options.pool.close();
  const played = own
    ? runPractice(own, setup, all).finally(own.close)
    : runOnThreads(benchmark, envConfig, policy, all);
  const { result } = await played.finally(progress.stop).catch((error) => {
    // Every episode had ended, so going on from them would only fail in the same way.
    if (isPlayed) stored.finish();
    throw error;
  });

  async function recording(): Promise<AsyncIterable<Uint8Array>> {
    const bundle = (await benchmark.wholeBundle?.(envConfig)) ?? bundleOf(benchmark);
    const { streamRecording } = await import("../records/recording-stream.node.ts");
    return streamRecording({
      bundle,
      result,
      traceAt: (index) => stored.traceAt({ ...result.episodes[index], scenario: Math.floor(index / episodes) }),
    });
  }
  return { result, recording, finish: stored.finish };
}
