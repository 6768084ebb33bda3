import { availableParallelism } from "node:os";
import { parseAdapterReference } from "../catalog/adapter-reference.ts";
import { withDataset } from "../catalog/dataset-config.ts";
import { idleKeys, resolveConfig } from "../catalog/env-config.ts";
import { openChosen } from "../catalog/with-robot.ts";
import { printable } from "../core/format-diagnostic.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { defaultPolicyName, readPolicy, withRecipeConfig } from "../policy/read-policy.ts";
import type { EpisodePool } from "../runs/pools/pool.ts";
import { requireScore, resultToCsv } from "../runs/practice-result.ts";
import { openAdapter } from "./adapters.ts";
import { printSavedResult } from "./output.ts";
import { describeRun } from "./run-report.ts";
import { playResumably } from "./run-resumable.ts";
import { inputFiles, prepareOutputs, writeOutputs } from "./user-files.ts";

export interface RunFlags {
  policy?: string;
  policyConfig?: string;
  episodes: number;
  seed: number;
  envConfig?: EnvConfig;
  robot?: string;
  workers?: number;
  resume?: boolean;
  record?: string;
  output?: string;
  csv?: string;
  json?: boolean;
}

/** About as many control steps as take the time that a thread needs to start. */
const SHORT_RUN_STEPS = 1000;

/** `stopped` ends the processes of an adapter. */
export async function run(nameOrPath: string, given: RunFlags, pool: EpisodePool, stopped: AbortSignal): Promise<void> {
  const benchmark = await (parseAdapterReference(nameOrPath)
    ? openAdapter(nameOrPath, stopped)
    : openChosen(nameOrPath, inputFiles, given));
  await runOpened(benchmark, given, pool);
}

export async function runOpened(benchmark: Benchmark, given: RunFlags, pool: EpisodePool): Promise<void> {
  const flags = await withDataset(benchmark, given);
  const name = flags.policy ?? defaultPolicyName(benchmark, resolveConfig(benchmark, flags));
  const policy = await readPolicy(name, inputFiles, flags.policyConfig);
  const envConfig = resolveConfig(benchmark, {
    ...flags,
    envConfig: withRecipeConfig(benchmark, policy, flags.envConfig),
  });
  for (const [, warning] of idleKeys(benchmark, envConfig)) console.error(`warning: ${printable(warning)}`);
  await prepareOutputs([flags.output, "result"], [flags.csv, "table of episodes"], [flags.record, "recording"]);

  let { episodes, seed, workers } = flags;
  const steps = episodes * benchmark.summary.max_steps * benchmark.select(envConfig).scenarios.length;
  if (steps < SHORT_RUN_STEPS && policy.kind !== "python" && benchmark.bundle)
    workers ??= availableParallelism() - 1 || 1;
  const keep = flags.record === undefined ? undefined : "states";
  const { resume } = flags;
  const { result, recording, finish } = await playResumably(benchmark, envConfig, policy, {
    episodes,
    seed,
    workers,
    pool,
    keep,
    resume,
  });
  // A run in which every episode faulted is no result, but its recording shows what happened.
  const hasScore = result.n_faults < result.n_episodes;
  const unsaved = await writeOutputs(
    [hasScore ? flags.output : undefined, () => `${JSON.stringify(result, null, 2)}\n`],
    [flags.csv, () => resultToCsv(result)],
    [flags.record, recording],
  );
  if (!unsaved) finish();
  if (unsaved && !hasScore) console.error(`error: ${unsaved.message}`);
  requireScore(result);
  printSavedResult(result, flags.json, describeRun, unsaved);
}
