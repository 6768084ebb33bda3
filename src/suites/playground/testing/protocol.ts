// The protocols of the shared data's `reference.json`, played on our specs with the trained policies.
import { readFileSync } from "node:fs";
import { resolveConfig } from "../../../catalog/env-config.ts";
import { openBenchmark } from "../../../catalog/open.ts";
import { type FileSource, layeredSource } from "../../../files/file-source.ts";
import { folderSource } from "../../../files/folder-source.node.ts";
import type { EnvConfig } from "../../../manifest/manifest.ts";
import { createPolicy } from "../../../policy/create-policy.ts";
import { readPolicy } from "../../../policy/read-policy.ts";
import { Episode } from "../../../runs/episode.ts";

const POLICIES = "@playground/mujoco_playground/experimental/sim2sim/onnx";

/** By their folders in the shared data's `robots/`. */
export const TRAINED = {
  go1: { benchmark: "playground/go1-joystick", policy: `${POLICIES}/go1_policy.onnx` },
  g1: { benchmark: "playground/g1-joystick", policy: `${POLICIES}/g1_policy.onnx` },
  "h1-unitree": { benchmark: "h1-walk.yaml", policy: "h1_policy.onnx" },
  leap: { benchmark: "playground/leap-reorient", policy: `${POLICIES}/leap_reorient_policy.onnx` },
};

export type Trained = keyof typeof TRAINED;

export const FILES: FileSource = layeredSource(
  folderSource("examples/h1"),
  folderSource("../shared/robots/h1-unitree"),
);

export function referenceOf(robot: Trained) {
  return JSON.parse(readFileSync(`../shared/robots/${robot}/reference.json`, "utf8"));
}

export function trainedPolicy(robot: Trained) {
  return readPolicy(TRAINED[robot].policy, FILES);
}

/** The outcomes of seeds 0 to `count` − 1. */
export async function playSeeds(robot: Trained, count: number, envConfig: EnvConfig = {}, isIdle = false) {
  const benchmark = await openBenchmark(TRAINED[robot].benchmark, FILES);
  const env = await benchmark.select(resolveConfig(benchmark, { envConfig })).scenarios[0].createEnv();
  const policy = await createPolicy(isIdle ? { kind: "zero" } : await trainedPolicy(robot), { env });
  const outcomes = [];
  for (let seed = 0; seed < count; seed++) {
    const episode = new Episode(env, policy, { episode: seed, seed, hidden: false });
    while (!episode.done) await episode.step();
    const { outcome } = episode.result();
    if (outcome.fault) throw new Error(`Seed ${seed}: ${JSON.stringify(outcome.fault)}`);
    outcomes.push(outcome);
  }
  await policy.close?.();
  env.close();
  return outcomes;
}

export function meanOf(outcomes: { metrics: Record<string, number> }[], metric: string): number {
  return outcomes.reduce((sum, { metrics }) => sum + metrics[metric], 0) / outcomes.length;
}

/** How many standard errors two rates are apart, with their variance pooled. Under 3 is their joint 99.7% interval. */
export function deviations(a: { count: number; of: number }, b: { count: number; of: number }): number {
  const pooled = (a.count + b.count) / (a.of + b.of);
  const gap = Math.abs(a.count / a.of - b.count / b.of);
  return gap && gap / Math.sqrt(pooled * (1 - pooled) * (1 / a.of + 1 / b.of));
}
