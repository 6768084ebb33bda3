import { measureRun } from "../../records/measurement.ts";
import type { Services } from "../services.ts";
import { totalEpisodes } from "../store/pinned-task.ts";
import { type BegunAttempt, hasBegun, INTERRUPTED } from "./ledger.ts";

/** A batch that finishes no episode in so many lives of the evaluator may be what ends them. */
const MOST_RESTARTS = 50;

async function scoreStored({ store, library, ledger }: Services, attempt: BegunAttempt): Promise<void> {
  const { id, pinned, submitter } = attempt;
  const benchmark = await library.reopen(pinned, submitter);
  const selection = await benchmark.select(pinned.task.env_config, submitter);
  const outcomes = store.episodes.list(id).map(({ outcome }) => outcome);
  await ledger.complete(attempt, measureRun(selection, outcomes));
}

/** Signs the sessions that lack only their receipt. An adapter measures its own, from what is not stored. */
export async function scorePlayedSessions(services: Services): Promise<void> {
  const { store, telemetry } = services;
  for (const attempt of store.attempts.unfinished().filter(hasBegun)) {
    const { id, mode, pinned } = attempt;
    if (mode !== "interactive" || !pinned.bundleId || store.episodes.count(id) < totalEpisodes(pinned)) continue;
    await scoreStored(services, attempt).catch((error) =>
      telemetry.log.error({ err: error, attempt: id }, "a session that was played could not be scored"),
    );
  }
}

/** Takes up what the last run left: batches resume, and sessions end, since their simulators are gone. */
export function recover({ store, ledger, batches, telemetry }: Services): void {
  store.database.onFailure = ({ message }) =>
    telemetry.log.error({ reason: message }, "the database cannot be written");
  for (const attempt of store.attempts.unfinished().filter(hasBegun)) {
    if (attempt.mode === "interactive") ledger.fail(attempt, INTERRUPTED);
    else if (attempt.restarts < MOST_RESTARTS) batches.enqueue(attempt);
    else ledger.fail(attempt, `The evaluator restarted ${MOST_RESTARTS} times without finishing one of its episodes.`);
  }
  // One that only waits for its turn cannot be the cause.
  store.attempts.noteRestart(batches.runningIds());
}

function forgetUnused({ store, ledger, limits }: Services): void {
  const deadline = new Date(Date.now() - limits.start_seconds * 1000).toISOString();
  for (const attempt of store.attempts.unusedSince(deadline)) {
    ledger.cancel(attempt, `It began no session or batch within ${limits.start_seconds} s.`);
  }
  store.tokens.forgetEndedAgents();
}

/** Takes up what a full disk held back, and ends what has waited too long. Called every second. */
export async function sweep(services: Services): Promise<void> {
  const { store, batches, envs, telemetry } = services;
  if (store.database.failure && store.database.retry()) {
    telemetry.log.info("the database can be written again");
    batches.startWaiting();
  }
  if (!store.database.failure) forgetUnused(services);
  await envs.closeExpired();
}
