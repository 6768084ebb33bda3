// What `run` and `study` need of an adapter. The evaluator is loaded only where there is one.
import { parseAdapterReference } from "../catalog/adapter-reference.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { AdapterPool } from "../evaluator/adapters/adapter-pool.ts";
import type { AdapterBenchmark } from "../evaluator/adapters/adapter-practice.ts";
import type { RunnablePolicy } from "../runs/episode-runner.ts";
import { inputFiles } from "./user-files.ts";

/** Its processes end once `stopped`. */
export async function openAdapter(reference: string, stopped: AbortSignal): Promise<AdapterBenchmark> {
  const { file } = parseAdapterReference(reference) ?? {};
  if (file) await inputFiles.read(file);
  return (await import("../evaluator/adapters/adapter-practice.ts")).openAdapter(reference, stopped);
}

/** Nothing for any other benchmark. A policy server answers from its whole history, so it gets the episodes in order. */
export function adapterPoolFor(benchmark: Benchmark, policy: RunnablePolicy, workers = 1): AdapterPool | undefined {
  return (benchmark as Partial<AdapterBenchmark>).createPool?.(policy.kind === "openpi" ? 1 : workers);
}
