import { BenchwrightError, messageOf } from "../../document/error.ts";
import type { EpisodeJob } from "../../rollout/episode-job.ts";
import { type Measurement, measureRun } from "../../scoring/measurement.ts";
import { hiddenSeed } from "../../scoring/seeds.ts";
import type { Library } from "../hosting/library.ts";
import { totalEpisodes } from "../store/pinned-task.ts";
import type { Store } from "../store/store.ts";
import type { BatchPool, BatchSetup } from "./batch-pool.ts";
import type { BegunAttempt, Ledger } from "./ledger.ts";
import { policyOf } from "./submission.ts";

export interface BatchTools {
  store: Store;
  ledger: Ledger;
  library: Library;
  pool: BatchPool;
}

/** How a running batch is stopped and watched. */
export interface BatchControl {
  signal: AbortSignal;
  /** Set by the batch once it has episodes for the pool. */
  setup?: BatchSetup;
}

const LONGEST_REASON = 20_000;
/** No submission can cause these, so they do not count among its submitter's failed attempts. */
const OUTAGES = ["no-worker", "queue-lost"];

async function practise(pool: BatchPool, setup: BatchSetup, signal: AbortSignal): Promise<void> {
  const { fault } = (await pool.run(setup, { scenario: 0, episode: 0, seed: 0, hidden: false }, signal)).outcome;
  if (!fault) return;
  throw new BenchwrightError(fault.code, `The practice episode (seed 0) failed with ${fault.code}: ${fault.message}`);
}

/** Plays those that are not yet stored. */
async function playHidden(
  tools: BatchTools,
  attempt: BegunAttempt,
  setup: BatchSetup,
  signal: AbortSignal,
): Promise<void> {
  const { store, ledger, pool } = tools;
  const key = ledger.keyOf(attempt);
  const each = attempt.pinned.task.n_episodes;
  const stored = new Set(
    store.episodes.list(attempt.id).map(({ scenario, outcome }) => scenario * each + outcome.episode),
  );
  const left = Array.from({ length: totalEpisodes(attempt.pinned) }, (_, index) => index).filter(
    (index) => !stored.has(index),
  );
  const shared = left.values();

  async function lane(): Promise<void> {
    for (const index of shared) {
      const [scenario, episode] = [Math.floor(index / each), index % each];
      const job: EpisodeJob = {
        scenario,
        episode,
        seed: hiddenSeed(key, scenario, episode),
        hidden: true,
        keep: "actions",
      };
      const { outcome, trace } = await pool.run(setup, job, signal);
      signal.throwIfAborted();
      store.episodes.add(attempt.id, scenario, outcome, trace?.actions);
    }
  }
  await Promise.all(Array.from({ length: pool.lanes }, lane));
}

/** Does all that can fail in the open. Returns the hidden part. */
async function prepare(
  tools: BatchTools,
  attempt: BegunAttempt,
  control: BatchControl,
): Promise<() => Promise<Measurement>> {
  const { signal } = control;
  const { store, ledger, library, pool } = tools;
  const { task, digest, seedBits } = attempt.pinned;
  const submission = store.attempts.submission(attempt.id);
  const benchmark = await library.reopen(attempt.pinned);
  const selection = await benchmark.select(task.env_config);

  if (benchmark.bundle) {
    const setup = { bundle: benchmark.bundle, envConfig: task.env_config, policy: policyOf(submission), digest };
    control.setup = setup;
    if (attempt.state === "queued") await practise(pool, setup, signal);
    return async () => {
      await playHidden(tools, attempt, setup, signal);
      return measureRun(
        selection,
        store.episodes.list(attempt.id).map(({ outcome }) => outcome),
      );
    };
  }

  const { runBatch } = selection;
  if (!runBatch) throw new BenchwrightError("unsupported-mode", `${task.benchmark} has no batch mode.`);
  const key = ledger.keyOf(attempt);
  const seeds = Array.from({ length: task.n_episodes }, (_, episode) => hiddenSeed(key, 0, episode, seedBits));
  return () => runBatch(submission.files, seeds, signal);
}

/** Takes a batch from wherever it stands to its end. After its signal it writes nothing, so it can be resumed. */
export async function runBatch(tools: BatchTools, attempt: BegunAttempt, control: BatchControl): Promise<void> {
  const { ledger } = tools;
  const { signal } = control;
  let runHidden: () => Promise<Measurement>;
  try {
    runHidden = await prepare(tools, attempt, control);
    signal.throwIfAborted();
    if (attempt.state === "queued") ledger.charge(attempt);
  } catch (error) {
    if (!signal.aborted) ledger.fail(attempt, messageOf(error).slice(0, LONGEST_REASON));
    return;
  }
  try {
    await ledger.complete(attempt, await runHidden());
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof BenchwrightError && OUTAGES.includes(error.code)) ledger.fail(attempt, error.message);
    else ledger.failHidden(attempt, error);
  }
}
