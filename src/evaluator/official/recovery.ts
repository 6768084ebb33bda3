import type { Services } from "../services.ts";
import { hasBegun, INTERRUPTED } from "./ledger.ts";

/** A batch that finishes no episode in so many lives of the evaluator may be what ends them. */
const MOST_RESTARTS = 50;

/** Takes up what the last run left: batches resume, and sessions end, since their simulators are gone. */
export function recover({ store, ledger, batches }: Services): void {
  store.attempts.noteRestart();
  for (const attempt of store.attempts.unfinished().filter(hasBegun)) {
    if (attempt.mode === "interactive") ledger.fail(attempt, INTERRUPTED);
    else if (attempt.restarts <= MOST_RESTARTS) batches.enqueue(attempt);
    else ledger.fail(attempt, `The evaluator restarted ${MOST_RESTARTS} times without finishing one of its episodes.`);
  }
}

/** Ends what has waited too long. Called every second. */
export async function sweep({ store, ledger, envs, limits }: Services): Promise<void> {
  const deadline = new Date(Date.now() - limits.start_seconds * 1000).toISOString();
  for (const attempt of store.attempts.unusedSince(deadline)) {
    ledger.cancel(attempt, `It began no session or batch within ${limits.start_seconds} s.`);
  }
  store.tokens.forgetEndedAgents();
  await envs.closeExpired();
}
