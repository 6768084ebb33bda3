import { availableParallelism } from "node:os";
import type { Benchmark } from "../benchmark/benchmark.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { EpisodeRunner, type RunnablePolicy } from "./episode-runner.ts";
import {
  checkPracticeOptions,
  type PracticeOptions,
  type PracticeRun,
  runInThisThread,
  runPractice,
} from "./practice.ts";

/** A run on as many threads as suit the policy, unless `workers` says. A script or a model always gets the watchdog. */
export async function practise(
  benchmark: Benchmark,
  envConfig: EnvConfig,
  policy: RunnablePolicy,
  { workers, ...options }: PracticeOptions & { workers?: number },
): Promise<PracticeRun> {
  checkPracticeOptions(options);
  const { bundle } = benchmark;
  const { plan } = new EpisodeRunner(benchmark, envConfig, policy);
  // Each thread would load its own copy of a Python model.
  const wanted = workers ?? (policy.kind === "python" ? 1 : availableParallelism());
  const size = Math.min(wanted, options.episodes * plan.scenarios.length);
  const needsNoWatchdog = ["zero", "random", "python"].includes(policy.kind);
  // A policy server answers from its whole history, so it gets the episodes in order.
  if (!bundle || policy.kind === "object" || policy.kind === "openpi" || (size === 1 && needsNoWatchdog))
    return runInThisThread(benchmark, envConfig, policy, options);
  const pool = (await import("./thread-pool.node.ts")).createThreadPool({ size });
  try {
    // The plan is made here, because a bundle does not know the name that its file was registered under.
    return await runPractice({ ...pool, plan: async () => plan }, { bundle, envConfig, policy }, options);
  } finally {
    await pool.close();
  }
}
