import type { PolicyFiles } from "../benchmark/benchmark.ts";

/** A policy as data that crosses threads. */
export type PolicyChoice =
  | { kind: "zero" | "random" | "reference" | "planner" }
  | ({ kind: "script" | "onnx" } & PolicyFiles)
  | { kind: "openpi"; url: string; settings?: Record<string, unknown> };

export function fileChoice({ entry, files }: PolicyFiles): PolicyChoice {
  return { kind: /\.onnx$/i.test(entry) ? "onnx" : "script", entry, files };
}

/** Whether it reads the simulator itself, so that its results say nothing of what a policy can do from observations. */
export function isPrivileged(choice: PolicyChoice): boolean {
  return choice.kind === "planner";
}
