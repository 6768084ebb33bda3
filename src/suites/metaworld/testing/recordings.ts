import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { resolveConfig } from "../../../catalog/env-config.ts";
import { openBenchmark } from "../../../catalog/open.ts";
import { memorySource } from "../../../files/file-source.ts";
import { SHARED } from "../../../files/packs/testing/shared-packs.ts";
import { benchmarkName, type TaskName, versioned } from "../names.ts";

/** The original's episodes of one task. ../shared/metaworld/FORMAT.md describes them. */
export function recordingOf(task: TaskName) {
  const bytes = readFileSync(join(SHARED, "metaworld/recordings", `${versioned(task)}.json.gz`));
  return JSON.parse(gunzipSync(bytes).toString());
}

export async function scenarioOf(task: TaskName, envConfig = {}) {
  const benchmark = await openBenchmark(benchmarkName(task), memorySource(new Map()));
  return benchmark.select(resolveConfig(benchmark, { envConfig })).scenarios[0];
}

export async function envOf(task: TaskName, envConfig = {}) {
  return (await scenarioOf(task, envConfig)).createEnv();
}

export function largestGap(ours: ArrayLike<number>, theirs: ArrayLike<number>) {
  if (ours.length !== theirs.length) return Infinity;
  return Math.max(...Array.from(ours, (value, at) => Math.abs(value - theirs[at])));
}
