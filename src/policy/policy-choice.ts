import type { PolicyFiles } from "../benchmark/benchmark.ts";

/** A policy as data that crosses threads. */
export type PolicyChoice =
  | { kind: "zero" | "random" | "reference" | "planner" }
  | ({ kind: "script" | "onnx" } & PolicyFiles)
  | { kind: "openpi"; url: string; settings?: Record<string, unknown> };
