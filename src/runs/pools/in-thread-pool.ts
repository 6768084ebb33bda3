import type { Benchmark } from "../../env/benchmark.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { EpisodeRunner, type RunnablePolicy } from "../episode-runner.ts";
import type { EpisodePool } from "./pool.ts";

/** Plays one run in order, without workers and so without the watchdog. */
export function inThreadPool(
  benchmark: Benchmark,
  { envConfig, policy }: { envConfig: EnvConfig; policy: RunnablePolicy },
): EpisodePool<unknown> {
  const runner = new EpisodeRunner(benchmark, envConfig, policy);
  return {
    size: 1,
    run: (_, job, signal) => runner.run(job, () => signal?.throwIfAborted()),
    close: () => runner.close(),
  };
}
