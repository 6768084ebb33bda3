import type { Submission } from "../hosting/hosted.ts";
import { accountOf, type StoredAttempt } from "../store/attempts.ts";
import { isWriteFailure } from "../store/database.ts";
import { type BatchControl, type BatchTools, runBatch } from "./batch.ts";
import type { BegunAttempt } from "./ledger.ts";
import { checkFolderFiles, digestSubmission, policyOf } from "./submission.ts";

/** So that one submitter's batches cannot crowd out another's. */
const RUNNING_PER_ACCOUNT = 4;

/** The batches that have not ended. */
export class Batches {
  private readonly waiting = new Map<string, BegunAttempt>();
  private readonly running = new Map<string, { account: string; stop: AbortController; control: BatchControl }>();
  private isStopped = false;

  constructor(
    private readonly tools: BatchTools,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Once this returns, the batch survives anything. `open` gives its attempt, in the same transaction. */
  submit(submission: Submission, open: () => StoredAttempt): StoredAttempt {
    const { store, ledger } = this.tools;
    const attempt = store.database.transaction(() => {
      const begun = ledger.begin(open(), "batch");
      (begun.pinned.bundleId ? policyOf : checkFolderFiles)(submission);
      store.attempts.keepSubmission(begun.id, submission, digestSubmission(submission, begun.pinned.bundleId));
      return begun;
    });
    this.enqueue(attempt);
    return attempt;
  }

  enqueue(attempt: BegunAttempt): void {
    this.waiting.set(attempt.id, attempt);
    this.startWaiting();
  }

  runningIds(): string[] {
    return [...this.running.keys()];
  }

  /** What a batch that has not reached its hidden episodes is doing. */
  describeWait(id: string): string {
    return this.waiting.has(id) ? "Waiting for your earlier batches." : "Running a practice episode first.";
  }

  /** Why a batch gets no further, if that is so. */
  describeHoldUp(id: string): string | undefined {
    const { failure } = this.tools.store.database;
    if (failure && this.waiting.has(id)) return `Waiting for disk space. ${failure.message}`;
    const setup = this.running.get(id)?.control.setup;
    const holdUp = setup && this.tools.pool.describeHoldUp?.(setup);
    return holdUp && `Waiting for a worker. ${holdUp}`;
  }

  stop(id: string): void {
    this.waiting.delete(id);
    this.running.get(id)?.stop.abort();
  }

  /** They resume at the next start, as do any that are submitted from here on. */
  stopAll(): void {
    this.isStopped = true;
    for (const { stop } of this.running.values()) stop.abort();
  }

  /** None starts while the database cannot be written. */
  startWaiting(): void {
    const { database, attempts } = this.tools.store;
    if (this.isStopped || database.failure) return;
    for (const attempt of this.waiting.values()) {
      const { id } = attempt;
      const account = accountOf(attempt);
      if ([...this.running.values()].filter((batch) => batch.account === account).length >= RUNNING_PER_ACCOUNT)
        continue;
      const stop = new AbortController();
      this.waiting.delete(id);
      const control = { signal: stop.signal };
      this.running.set(id, { account, stop, control });
      runBatch(this.tools, attempt, control)
        .catch((error) => {
          if (!isWriteFailure(error)) this.onError(error);
          return isWriteFailure(error);
        })
        .then((isPaused) => {
          this.running.delete(id);
          // It may have been charged since it was read.
          if (isPaused && !stop.signal.aborted) this.waiting.set(id, { ...attempt, ...attempts.get(id) });
          this.startWaiting();
        });
    }
  }
}
