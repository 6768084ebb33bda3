import type { Benchmark } from "../benchmark/benchmark.ts";
import { BenchwrightError } from "../document/error.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { EpisodeJob, EpisodeResult, EpisodeTrace, RunPlan, RunSetup, WorkerPool } from "./episode-job.ts";
import { EpisodeRunner, type RunnablePolicy } from "./episode-runner.ts";
import { MOST_EPISODES } from "./limits.ts";
import { type PracticeEpisode, type PracticeResult, toPracticeResult } from "./practice-result.ts";

export interface PracticeProgress {
  finished: number;
  total: number;
  /** The one that just ended; they end in any order. */
  episode: PracticeEpisode;
  /** Its place in the result's `episodes`. */
  index: number;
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

/** Somewhere to run a plan's episodes, `size` at a time. */
interface PlanRunner {
  plan: RunPlan;
  size: number;
  run(job: EpisodeJob, signal: AbortSignal): Promise<EpisodeResult>;
}

export function checkPracticeOptions({ episodes, seed }: PracticeOptions): void {
  if (!Number.isInteger(episodes) || episodes < 1 || episodes > MOST_EPISODES)
    throw new BenchwrightError("usage", `The number of episodes must be a whole number from 1 to ${MOST_EPISODES}.`);
  if (!Number.isInteger(seed) || seed < 0 || seed > Number.MAX_SAFE_INTEGER - (episodes - 1))
    throw new BenchwrightError("usage", "The seed of every episode must be a whole number from 0 to 2^53 − 1.");
}

async function runPlan(
  runner: PlanRunner,
  facts: Parameters<typeof toPracticeResult>[1],
  options: PracticeOptions,
): Promise<PracticeRun> {
  checkPracticeOptions(options);
  const { plan } = runner;
  const { episodes: count, keep, signal, onProgress } = options;
  const total = count * plan.scenarios.length;
  const episodes = plan.scenarios.map((): PracticeEpisode[] => []);
  const traces: EpisodeTrace[] = [];
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  let started = 0;
  let finished = 0;

  async function work(): Promise<void> {
    while (started < total && !stop.aborted) {
      const index = started++;
      const scenario = Math.floor(index / count);
      const seed = options.seed + (index % count);
      const job = { scenario, episode: index % count, seed, hidden: false, keep };
      // A signal of its own, since many listeners on one draw a warning.
      const { outcome, trace, logs = [] } = await runner.run(job, AbortSignal.any([stop]));
      const member = plan.isSuite && { benchmark: plan.scenarios[scenario].name };
      const episode = Object.assign({ ...member, episode: job.episode, seed }, outcome);
      episodes[scenario][job.episode] = episode;
      if (trace) traces[index] = trace;
      onProgress?.({ finished: ++finished, total, episode, index, logs });
    }
  }

  await Promise.all(Array.from({ length: runner.size }, () => work().catch((error) => failure.abort(error))));
  stop.throwIfAborted();
  return { result: toPracticeResult(plan, facts, episodes), traces };
}

/** A whole practice run over a pool. The result does not depend on the pool's size. */
export async function runPractice(pool: WorkerPool, setup: RunSetup, options: PracticeOptions): Promise<PracticeRun> {
  const plan = await pool.plan(setup, options.signal);
  return runPlan({ plan, size: pool.size, run: (job, signal) => pool.run(setup, job, signal) }, setup, options);
}

/** The same without workers, and so without the watchdog: for benchmarks and policies that are objects. */
export async function runInThisThread(
  benchmark: Benchmark,
  envConfig: EnvConfig,
  policy: RunnablePolicy,
  options: PracticeOptions,
): Promise<PracticeRun> {
  const runner = new EpisodeRunner(benchmark, envConfig, policy);
  const run: PlanRunner["run"] = (job, signal) => runner.run(job, () => signal.throwIfAborted());
  try {
    return await runPlan({ plan: runner.plan, size: 1, run }, { envConfig, policy }, options);
  } finally {
    await runner.close();
  }
}
