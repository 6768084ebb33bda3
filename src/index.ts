// The library. Whatever is exported here must keep working in every later release.

export { makeEnv, makeVectorEnv } from "./catalog/make-env.ts";
export { listRobots, type RobotSummary, registerRobot } from "./catalog/own-robots.ts";
export { listBenchmarks, registerBenchmark, registerBenchmarkFromFile } from "./catalog/registry.ts";
export type { FlatArray } from "./core/array.ts";
export type { Diagnostic, Finding } from "./core/diagnostic.ts";
export type { ErrorReport } from "./core/error.ts";
export { BenchwrightError } from "./core/error.ts";
export type { Action, Env, Observation } from "./env/env.ts";
export { EnvAdapter, EvalResult } from "./env/env-adapter.ts";
export type { Policy, PolicyContext } from "./env/policy.ts";
export { BenchmarkProtocol, type SimEngine, StepInfo } from "./env/protocol.ts";
export type { VectorEnv } from "./env/vector-env.ts";
export type { EnvConfig, FieldSpec, Manifest } from "./manifest/manifest.ts";
export { resolveEnvConfig } from "./manifest/resolve.ts";
export { validateManifest } from "./manifest/validate.ts";
export type { Rng } from "./math/rng.ts";
export type { Picture, PictureRequest } from "./render/picture.ts";
export { type EvaluateOptions, evaluateBenchmark, PolicyRunner } from "./runs/policy-runner.node.ts";
export type { PracticeResult } from "./runs/practice-result.ts";
export { createEvaluatorClient, type EvaluatorClient } from "./wire/client.ts";
