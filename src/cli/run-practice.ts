import { availableParallelism } from "node:os";
import { idleKeys, resolveConfig } from "../catalog/env-config.ts";
import { openBenchmark } from "../catalog/open.ts";
import { BenchwrightError } from "../core/error.ts";
import { printable } from "../core/format-diagnostic.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { defaultPolicyName, readPolicy, withRecipeConfig } from "../policy/read-policy.ts";
import type { EpisodePool } from "../runs/pools/pool.ts";
import type { PracticeProgress, PracticeRun } from "../runs/practice.ts";
import { requireScore, resultToCsv } from "../runs/practice-result.ts";
import { runOnThreads } from "../runs/practice-threads.node.ts";
import { printSavedResult } from "./output.ts";
import { describeRun } from "./run-report.ts";
import { inputFiles, prepareOutputs, writeOutputs } from "./user-files.ts";

export interface RunFlags {
  policy?: string;
  policyConfig?: string;
  episodes: number;
  seed: number;
  envConfig?: EnvConfig;
  robot?: string;
  workers?: number;
  record?: string;
  output?: string;
  csv?: string;
  json?: boolean;
}

const CLEAR_LINE = process.stderr.isTTY ? "\r\x1b[K" : "";

/** About as many control steps as take the time that a thread needs to start. */
const SHORT_RUN_STEPS = 1000;

function showProgress({ finished, total, episode, logs }: PracticeProgress): void {
  const lines = logs.flatMap((log) => log.split("\n")).map((line) => `[seed ${episode.seed}] ${printable(line)}\n`);
  const counter = process.stderr.isTTY && finished < total ? `${finished}/${total} episodes` : "";
  process.stderr.write(CLEAR_LINE + lines.join("") + counter);
}

async function toRecording(benchmark: Benchmark, run: PracticeRun): Promise<Uint8Array> {
  const bundle = (await benchmark.wholeBundle?.(run.result.env_config)) ?? benchmark.bundle;
  if (!bundle)
    throw new BenchwrightError("not-recordable", `${benchmark.summary.name} is code, which a recording cannot hold.`);
  const { encodeRecording } = await import("../records/recording.ts");
  return encodeRecording({ bundle, ...run });
}

export async function run(nameOrPath: string, flags: RunFlags, pool: EpisodePool): Promise<void> {
  const files = inputFiles;
  const benchmark = await openBenchmark(nameOrPath, files);
  const name = flags.policy ?? defaultPolicyName(benchmark, resolveConfig(benchmark, flags));
  const policy = await readPolicy(name, files, flags.policyConfig);
  const envConfig = resolveConfig(benchmark, {
    ...flags,
    envConfig: withRecipeConfig(benchmark, policy, flags.envConfig),
  });
  for (const [, warning] of idleKeys(benchmark, envConfig)) console.error(`warning: ${printable(warning)}`);
  await prepareOutputs([flags.output, "result"], [flags.csv, "table of episodes"], [flags.record, "recording"]);

  let { episodes, seed, workers } = flags;
  const steps = episodes * benchmark.summary.max_steps * benchmark.select(envConfig).scenarios.length;
  if (steps < SHORT_RUN_STEPS && policy.kind !== "python") workers ??= availableParallelism() - 1 || 1;
  const keep = flags.record === undefined ? undefined : "states";
  const options = { episodes, seed, workers, pool, keep, onProgress: showProgress } as const;
  const practice = await runOnThreads(benchmark, envConfig, policy, options).finally(() =>
    process.stderr.write(CLEAR_LINE),
  );
  const { result } = practice;
  // A run in which every episode faulted is no result, but its recording shows what happened.
  const hasScore = result.n_faults < result.n_episodes;
  const unsaved = await writeOutputs(
    [hasScore ? flags.output : undefined, () => `${JSON.stringify(result, null, 2)}\n`],
    [flags.csv, () => resultToCsv(result)],
    [flags.record, () => toRecording(benchmark, practice)],
  );
  if (unsaved && !hasScore) console.error(`error: ${unsaved.message}`);
  requireScore(result);
  printSavedResult(result, flags.json, describeRun, unsaved);
}
