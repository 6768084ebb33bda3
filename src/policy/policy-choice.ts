import type { PolicyFiles } from "../env/benchmark.ts";
import type { Recipe } from "./recipes/schema.ts";

/** It names a file on the user's own disk, so no evaluator ever makes one. */
export interface PythonChoice {
  kind: "python";
  file: string;
  className: string;
  /** With it, `file` is the folder of a checkpoint, and `settings` replace keys of its config. */
  library?: "lerobot";
  /** The keywords of its constructor. */
  settings?: Record<string, unknown>;
  /** What it is given in place of the observation's own terms. */
  recipe?: Recipe;
}

/** A policy as data that crosses threads. */
export type PolicyChoice =
  | { kind: "zero" | "random" | "reference" | "planner" }
  | ({ kind: "script" | "onnx" } & PolicyFiles)
  | PythonChoice
  | { kind: "openpi"; url: string; settings?: Record<string, unknown> };

/** As `--policy` takes it. */
export function referenceOf({ library, file, className }: PythonChoice): string {
  return library ? `${library}:${file}` : `${file}:${className}`;
}

export function fileChoice({ entry, files }: PolicyFiles): PolicyChoice {
  return { kind: /\.onnx$/i.test(entry) ? "onnx" : "script", entry, files };
}

/** Whether it reads the simulator itself, so that its results say nothing of what a policy can do from observations. */
export function isPrivileged(choice: PolicyChoice): boolean {
  return choice.kind === "planner";
}
