import { resolveConfig } from "../../catalog/env-config.ts";
import type { Benchmark, BenchmarkBundle } from "../../env/benchmark.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import { type RunSetup, setUpRun } from "../run-setup.ts";

export function setupFor(benchmark: Benchmark, policy: PolicyChoice, envConfig = resolveConfig(benchmark)): RunSetup {
  const bundle = benchmark.bundle as BenchmarkBundle;
  return setUpRun(benchmark, benchmark.select(envConfig), { bundle, envConfig, policy });
}
