import { availableParallelism } from "node:os";
import type { Benchmark } from "../env/benchmark.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { RunnablePolicy } from "./episode-runner.ts";
import type { EpisodePool } from "./pools/pool.ts";
import { createThreadPool } from "./pools/thread-pool.node.ts";
import { type PracticeOptions, type PracticeRun, runInThisThread, runPractice } from "./practice.ts";
import { selectRun, setUpRun } from "./run-setup.ts";

/**
 * A run on as many threads as suit the policy, unless `workers` says. A script or a model always gets the watchdog.
 * It closes `pool`, which its caller may have started early.
 */
export async function runOnThreads(
  benchmark: Benchmark,
  envConfig: EnvConfig,
  policy: RunnablePolicy,
  { workers, pool, ...options }: PracticeOptions & { workers?: number; pool?: EpisodePool },
): Promise<PracticeRun> {
  const { bundle } = benchmark;
  // Each thread would load its own copy of a Python model.
  const wanted = workers ?? (policy.kind === "python" ? 1 : availableParallelism());
  const size = Math.min(wanted, options.episodes * benchmark.select(envConfig).scenarios.length);
  // Episodes on this thread would hold up the timers and messages of a caller who may cancel.
  const needsNoThread = ["zero", "random", "python"].includes(policy.kind) && !options.signal;
  // A policy server answers from its whole history, so it gets the episodes in order.
  if (!bundle || policy.kind === "object" || policy.kind === "openpi" || (size === 1 && needsNoThread)) {
    await pool?.close();
    return runInThisThread(benchmark, envConfig, policy, options);
  }
  const setup = setUpRun(benchmark, await selectRun(benchmark, envConfig), { bundle, envConfig, policy });
  const threads = pool ?? createThreadPool({ size });
  return runPractice({ ...threads, size }, setup, options).finally(threads.close);
}
