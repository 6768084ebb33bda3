import { BenchwrightError } from "../core/error.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { HeldAtReset } from "./at-reset.ts";
import type { EpisodeJob, EpisodeTrace, RunPlan } from "./episode-job.ts";
import { EpisodeRunner, type RunnablePolicy } from "./episode-runner.ts";
import { MOST_EPISODES } from "./limits.ts";
import type { EpisodePool } from "./pools/pool.ts";
import { type PracticeEpisode, type PracticeResult, toPracticeResult } from "./practice-result.ts";
import { planRun, selectRun } from "./run-setup.ts";
import { warnOfStandIns, warnOfStarts } from "./run-warnings.ts";
import { scheduleEpisodes } from "./scheduler.ts";

export interface PracticeProgress {
  finished: number;
  total: number;
  /** The one that just ended; they end in any order. */
  episode: PracticeEpisode;
  logs: readonly string[];
}

export interface PracticeOptions {
  /** For each member of a suite. */
  episodes: number;
  /** Episode k uses `seed + k`. */
  seed: number;
  keep?: EpisodeJob["keep"];
  /** Rejects the run with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: PracticeProgress) => void;
}

export interface PracticeRun {
  result: PracticeResult;
  /** In the order of the result's episodes; empty without `keep`. */
  traces: EpisodeTrace[];
}

function checkPracticeOptions({ episodes, seed }: PracticeOptions): void {
  if (!Number.isInteger(episodes) || episodes < 1 || episodes > MOST_EPISODES)
    throw new BenchwrightError("usage", `The number of episodes must be a whole number from 1 to ${MOST_EPISODES}.`);
  if (!Number.isInteger(seed) || seed < 0 || seed > Number.MAX_SAFE_INTEGER - (episodes - 1))
    throw new BenchwrightError("usage", "The seed of every episode must be a whole number from 0 to 2^53 − 1.");
}

/** A whole practice run over a pool. The result does not depend on the pool's size. */
export async function runPractice<Setup extends { plan: RunPlan; envConfig: EnvConfig; policy: RunnablePolicy }>(
  pool: EpisodePool<Setup>,
  setup: Setup,
  options: PracticeOptions,
): Promise<PracticeRun> {
  checkPracticeOptions(options);
  const { plan } = setup;
  const { episodes: count, seed, keep, signal, onProgress } = options;
  const total = count * plan.scenarios.length;
  const episodes = plan.scenarios.map((): PracticeEpisode[] => []);
  const held = plan.scenarios.map((): HeldAtReset[] => []);
  const traces: EpisodeTrace[] = [];
  let finished = 0;
  await scheduleEpisodes(pool, setup, {
    episodes: count,
    seedOf: (_, episode) => seed + episode,
    hidden: false,
    keep,
    signal,
    sink(job, { outcome, trace, cause, heldAtReset, logs = [] }) {
      const member = plan.isSuite && { benchmark: plan.scenarios[job.scenario].name };
      const episode = Object.assign(
        { ...member, episode: job.episode, seed: Number(job.seed) },
        outcome,
        cause && { cause },
      );
      episodes[job.scenario][job.episode] = episode;
      if (heldAtReset) held[job.scenario][job.episode] = heldAtReset;
      if (trace) traces[job.scenario * count + job.episode] = trace;
      onProgress?.({ finished: ++finished, total, episode, logs });
    },
  });
  const warnings = [...warnOfStandIns(plan), ...warnOfStarts(plan, held, options)];
  return { result: toPracticeResult(plan, setup, episodes, warnings), traces };
}

/** The same without workers, and so without the watchdog: for benchmarks and policies that are objects. */
export async function runInThisThread(
  benchmark: Benchmark,
  envConfig: EnvConfig,
  policy: RunnablePolicy,
  options: PracticeOptions,
): Promise<PracticeRun> {
  const plan = planRun(benchmark, await selectRun(benchmark, envConfig));
  const runner = new EpisodeRunner(benchmark, envConfig, policy);
  const pool: EpisodePool<unknown> = {
    size: 1,
    run: (_, job, signal) => runner.run(job, () => signal?.throwIfAborted()),
    close: () => runner.close(),
  };
  return runPractice(pool, { plan, envConfig, policy }, options).finally(pool.close);
}
