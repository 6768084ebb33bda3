import { setTimeout as delay } from "node:timers/promises";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { type Measurement, measureRun } from "../../records/measurement.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { type RunSetup, setUpRun } from "../../runs/run-setup.ts";
import { scheduleEpisodes } from "../../runs/scheduler.ts";
import { hiddenSeed } from "../../scoring/seeds.ts";
import type { Library } from "../hosting/library.ts";
import type { Limits } from "../limits.ts";
import { accountOf } from "../store/attempts.ts";
import { isWriteFailure } from "../store/database.ts";
import type { Store } from "../store/store.ts";
import type { BegunAttempt, Ledger } from "./ledger.ts";
import { policyOf } from "./submission.ts";

export interface BatchTools {
  store: Store;
  ledger: Ledger;
  library: Library;
  pool: EpisodePool;
  limits: Limits;
}

/** How a running batch is stopped and watched. */
export interface BatchControl {
  signal: AbortSignal;
  /** Set by the batch once it has episodes for the pool. */
  setup?: RunSetup;
}

const ROOM_RETRY_MS = 2000;
const LONGEST_REASON = 20_000;
/** No submission can cause these, so they do not count among its submitter's failed attempts. */
const OUTAGES = ["no-worker", "queue-lost"];

/** A batch has been acknowledged, so it waits for memory where a call would be refused. */
async function whenThereIsRoom<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof BenchwrightError) || error.code !== "memory-full") throw error;
      await delay(ROOM_RETRY_MS, undefined, { signal });
    }
  }
}

/** Does all that can fail in the open. Returns the hidden part. */
async function prepare(
  tools: BatchTools,
  attempt: BegunAttempt,
  control: BatchControl,
): Promise<() => Promise<Measurement>> {
  const { signal } = control;
  const { store, ledger, library, pool, limits } = tools;
  const { task, seedBits } = attempt.pinned;
  const submission = store.attempts.submission(attempt.id);
  const account = accountOf(attempt);
  const benchmark = await whenThereIsRoom(() => library.reopen(attempt.pinned, account), signal);
  const selection = await whenThereIsRoom(() => benchmark.select(task.env_config, account), signal);
  const key = ledger.keyOf(attempt);
  const seedOf = (scenario: number, episode: number): bigint => hiddenSeed(key, scenario, episode, seedBits);

  if (benchmark.bundle) {
    const choices = { bundle: benchmark.bundle, envConfig: task.env_config, policy: policyOf(submission) };
    const setup = { ...setUpRun(benchmark, selection, choices), episodeSeconds: limits.episode_seconds, account };
    control.setup = setup;
    if (attempt.state === "queued") {
      const { fault } = (await pool.run(setup, { scenario: 0, episode: 0, seed: 0, hidden: false }, signal)).outcome;
      if (fault)
        throw new BenchwrightError(
          fault.code,
          `The practice episode (seed 0) failed with ${fault.code}: ${fault.message}`,
        );
    }
    return async () => {
      await scheduleEpisodes(pool, setup, {
        episodes: task.n_episodes,
        seedOf,
        hidden: true,
        keep: "actions",
        done: store.episodes.list(attempt.id).map(({ scenario, outcome }) => ({ scenario, episode: outcome.episode })),
        sink: ({ scenario }, { outcome, trace }) => store.episodes.add(attempt.id, scenario, outcome, trace?.actions),
        signal,
      });
      return measureRun(
        selection,
        store.episodes.list(attempt.id).map(({ outcome }) => outcome),
      );
    };
  }

  const { runBatch } = selection;
  if (!runBatch) throw new BenchwrightError("unsupported-mode", `${task.benchmark} has no batch mode.`);
  const seeds = Array.from({ length: task.n_episodes }, (_, episode) => seedOf(0, episode));
  return () => runBatch(submission.files, seeds, signal);
}

/**
 * Takes a batch from wherever it stands to its end. It can be resumed after its signal, and after a write that failed.
 * Returns true where it has just been sealed, and is to go on under its other account.
 */
export async function runBatch(tools: BatchTools, attempt: BegunAttempt, control: BatchControl): Promise<boolean> {
  const { store, ledger } = tools;
  const { signal } = control;
  let runHidden: () => Promise<Measurement>;
  try {
    runHidden = await prepare(tools, attempt, control);
    signal.throwIfAborted();
    if (attempt.state === "queued") ledger.charge(attempt);
    if (!attempt.sealed && store.attempts.get(attempt.id).sealed) return true;
  } catch (error) {
    if (isWriteFailure(error)) throw error;
    if (!signal.aborted) ledger.fail(attempt, messageOf(error).slice(0, LONGEST_REASON));
    return false;
  }
  try {
    await ledger.complete(attempt, await runHidden());
  } catch (error) {
    if (signal.aborted) return false;
    if (isWriteFailure(error)) throw error;
    if (error instanceof BenchwrightError && OUTAGES.includes(error.code)) ledger.fail(attempt, error.message);
    else ledger.failHidden(attempt, error);
  }
  return false;
}
