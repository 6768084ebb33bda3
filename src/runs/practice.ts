import { BenchwrightError } from "../core/error.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { HeldAtReset } from "./at-reset.ts";
import type { EpisodeJob, EpisodeResult, EpisodeTrace, RunPlan } from "./episode-job.ts";
import type { RunnablePolicy } from "./episode-runner.ts";
import { reusable, type StoredRun } from "./episode-store.ts";
import { MOST_EPISODES } from "./limits.ts";
import { inThreadPool } from "./pools/in-thread-pool.ts";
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
  /** Whether it came from the store. */
  reused: boolean;
}

export interface PracticeOptions {
  /** For each member of a suite. */
  episodes: number;
  /** Episode k uses `seed + k`. */
  seed: number;
  keep?: EpisodeJob["keep"];
  /** Gives the episodes that need no playing, and takes each other one as it ends, with its trace. */
  stored?: StoredRun;
  /** Rejects the run with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: PracticeProgress) => void;
}

export interface PracticeRun {
  result: PracticeResult;
  /** In the order of the result's episodes; empty without `keep`, and with `stored`. */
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
  const { episodes: count, seed, keep, stored, signal, onProgress } = options;
  const total = count * plan.scenarios.length;
  const episodes = plan.scenarios.map((): PracticeEpisode[] => []);
  const held = plan.scenarios.map((): HeldAtReset[] => []);
  const traces: EpisodeTrace[] = [];
  const infos: EpisodeResult["info"][] = [];
  let finished = 0;

  function take(
    scenario: number,
    index: number,
    { outcome, cause, heldAtReset, info, logs = [] }: EpisodeResult,
    reused: boolean,
  ): void {
    const member = plan.isSuite && { benchmark: plan.scenarios[scenario].name };
    const episode = Object.assign({ ...member, episode: index, seed: seed + index }, outcome, cause && { cause });
    episodes[scenario][index] = episode;
    if (info) infos[index] = info;
    if (heldAtReset) held[scenario][index] = heldAtReset;
    onProgress?.({ finished: ++finished, total, episode, logs, reused });
  }

  const done = stored ? reusable(stored, setup.policy, options) : [];
  for (const { scenario, episode, result } of done)
    if (!episodes[scenario][episode]) take(scenario, episode, result, true);
  await scheduleEpisodes(pool, setup, {
    episodes: count,
    seedOf: (_, episode) => seed + episode,
    hidden: false,
    keep,
    signal,
    done,
    async sink({ scenario, episode }, result) {
      const { logs: _, ...kept } = result;
      if (stored) await stored.add({ scenario, episode, seed: seed + episode, result: kept });
      else if (result.trace) traces[scenario * count + episode] = result.trace;
      take(scenario, episode, result, false);
    },
  });
  const warnings = [...warnOfStandIns(plan), ...warnOfStarts(plan, held, options)];
  const own = await pool.measure?.(
    setup,
    episodes[0].map((episode, index) => ({ ...episode, info: infos[index] })),
  );
  return { result: toPracticeResult(plan, setup, episodes, warnings, own), traces };
}

/** The same without workers, and so without the watchdog: for benchmarks and policies that are objects. */
export async function runInThisThread(
  benchmark: Benchmark,
  envConfig: EnvConfig,
  policy: RunnablePolicy,
  options: PracticeOptions,
): Promise<PracticeRun> {
  const plan = planRun(benchmark, await selectRun(benchmark, envConfig));
  const pool = inThreadPool(benchmark, { envConfig, policy });
  return runPractice(pool, { plan, envConfig, policy }, options).finally(pool.close);
}
