import { localFiles } from "#local-files";
import type { Benchmark } from "../benchmark/benchmark.ts";
import { idleKeys, resolveConfig } from "../catalog/env-config.ts";
import { openBenchmark } from "../catalog/open.ts";
import { BenchwrightError } from "../document/error.ts";
import { printable } from "../document/format-diagnostic.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { defaultPolicyName, readPolicy } from "../policy/read-policy.ts";
import type { PracticeProgress, PracticeRun } from "../rollout/practice.ts";
import { requireScore, resultToCsv } from "../rollout/practice-result.ts";
import { practise } from "../rollout/practice-threads.node.ts";
import { printResult } from "./output.ts";
import { describeRun } from "./run-report.ts";
import { prepareOutput, writeOutput } from "./user-files.ts";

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

function showProgress({ finished, total, episode, logs }: PracticeProgress): void {
  const lines = logs.flatMap((log) => log.split("\n")).map((line) => `[seed ${episode.seed}] ${printable(line)}\n`);
  const counter = process.stderr.isTTY && finished < total ? `${finished}/${total} episodes` : "";
  process.stderr.write(CLEAR_LINE + lines.join("") + counter);
}

async function saveRecording(path: string, benchmark: Benchmark, run: PracticeRun): Promise<void> {
  const bundle = (await benchmark.wholeBundle?.(run.result.env_config)) ?? benchmark.bundle;
  if (!bundle)
    throw new BenchwrightError("not-recordable", `${benchmark.summary.name} is code, which a recording cannot hold.`);
  const { encodeRecording } = await import("../rollout/recording.ts");
  await writeOutput(path, encodeRecording({ bundle, ...run }));
}

export async function run(nameOrPath: string, flags: RunFlags): Promise<void> {
  const files = localFiles();
  const benchmark = await openBenchmark(nameOrPath, files);
  const envConfig = resolveConfig(benchmark, flags);
  for (const [, warning] of idleKeys(benchmark, envConfig)) console.error(`warning: ${printable(warning)}`);
  const policy = await readPolicy(flags.policy ?? defaultPolicyName(benchmark, envConfig), files, flags.policyConfig);
  for (const path of [flags.record, flags.output, flags.csv]) if (path !== undefined) await prepareOutput(path);

  const { episodes, seed, workers } = flags;
  const keep = flags.record === undefined ? undefined : "states";
  const options = { episodes, seed, workers, keep, onProgress: showProgress } as const;
  const practice = await practise(benchmark, envConfig, policy, options).finally(() =>
    process.stderr.write(CLEAR_LINE),
  );
  const { result } = practice;
  // A run in which every episode faulted is no result, but its recording shows what happened.
  if (flags.csv !== undefined) await writeOutput(flags.csv, resultToCsv(result));
  if (flags.output !== undefined && result.n_faults < result.n_episodes)
    await writeOutput(flags.output, `${JSON.stringify(result, null, 2)}\n`);
  if (flags.record !== undefined) await saveRecording(flags.record, benchmark, practice);
  requireScore(result);
  printResult(result, flags.json, describeRun);
}
