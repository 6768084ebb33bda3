// The library. Whatever is exported here must keep working in every later release.
export type { Action, Env, Observation } from "./benchmark/env.ts";
export { EnvAdapter, EvalResult } from "./benchmark/env-adapter.ts";
export type { Policy, PolicyContext } from "./benchmark/policy.ts";
export { BenchmarkProtocol, type SimEngine, StepInfo } from "./benchmark/protocol.ts";
export { makeEnv } from "./catalog/make-env.ts";
export { listBenchmarks, registerBenchmark, registerBenchmarkFromFile } from "./catalog/registry.ts";
export type { Diagnostic, Finding } from "./document/diagnostic.ts";
export type { ErrorReport } from "./document/error.ts";
export { BenchwrightError } from "./document/error.ts";
export type { EnvConfig, FieldSpec, Manifest } from "./manifest/manifest.ts";
export { resolveEnvConfig } from "./manifest/resolve.ts";
export { validateManifest } from "./manifest/validate.ts";
export type { Rng } from "./math/rng.ts";
export { type EvaluateOptions, evaluateBenchmark, PolicyRunner } from "./rollout/policy-runner.node.ts";
export type { PracticeResult } from "./rollout/practice-result.ts";
export { createEvaluatorClient, type EvaluatorClient } from "./wire/client.ts";
