// The library. Whatever is exported here must keep working in every later release.
export type { Action, Env, Observation } from "./benchmark/env.ts";
export { EnvAdapter, EvalResult } from "./benchmark/env-adapter.ts";
export type { Policy, PolicyContext } from "./benchmark/policy.ts";
export { BenchwrightError } from "./document/error.ts";
export { createEvaluatorClient, type EvaluatorClient } from "./wire/client.ts";
