import { BenchwrightError, type ErrorReport, toErrorReport } from "../../core/error.ts";
import { digestLog } from "../../records/audit.ts";
import type { Measurement } from "../../records/measurement.ts";
import { RECEIPT_FORMAT, signReceipt } from "../../records/receipt.ts";
import { scoreMetrics } from "../../scoring/score.ts";
import { seedCommitment, seedKey } from "../../scoring/seeds.ts";
import type { EvalMode } from "../hosting/hosted.ts";
import type { Limits } from "../limits.ts";
import { now } from "../names.ts";
import type { Attempts, Entry, FinalState, StoredAttempt } from "../store/attempts.ts";
import type { Subject } from "../store/seed-sets.ts";
import type { Store } from "../store/store.ts";
import type { Caller } from "../store/tokens.ts";
import type { Telemetry } from "../telemetry.ts";
import { checkOpen } from "./challenge-rules.ts";

/** An attempt whose session or batch has begun. */
export type BegunAttempt = StoredAttempt & Required<Pick<StoredAttempt, "mode" | "seedSet">>;

export const INTERRUPTED = "The evaluator stopped during the session. It costs no quota; start a new one.";

/** Of the database's disk, and of the one to which an adapter's submission is copied. */
const DISK_ERRORS = ["cannot-write", "ENOSPC", "EDQUOT"];
const NO_DISK = "The evaluator could not write to its disk, which may be full. It costs no quota.";

export function hasBegun(attempt: StoredAttempt): attempt is BegunAttempt {
  return attempt.seedSet !== undefined;
}

function checkMode({ pinned }: Subject, mode: EvalMode): void {
  if (pinned.modes.includes(mode)) return;
  throw new BenchwrightError("unsupported-mode", `${pinned.task.benchmark} has no ${mode} mode.`);
}

export function attemptOver({ state, reason }: StoredAttempt): BenchwrightError {
  return new BenchwrightError(
    "attempt-over",
    `The attempt is ${state === "done" ? "over" : state}. ${reason ?? ""}`.trim(),
  );
}

/** What can be said of an error among hidden episodes. Only an adapter's `public_cause` is known to hold no seed. */
function publicCauseOf({ code, message, public_cause }: ErrorReport): string {
  if (code === "storage-limit") return message;
  if (code === "bad-policy") return "The policy did not load for one of the benchmarks (bad-policy). `run` shows why.";
  const detail = typeof public_cause === "string" ? ` ${public_cause}.` : "";
  return `The evaluator failed during the hidden episodes (${code}).${detail}`;
}

/** The life of an attempt in either mode: opened, begun on a seed set, charged, and ended exactly once. */
export class Ledger {
  private isStopping = false;
  /** By attempt, what to say of an ending that waits for disk space. */
  private readonly unwritten = new Map<string, string>();

  constructor(
    private readonly store: Store,
    private readonly limits: Limits,
    private readonly telemetry: Telemetry,
  ) {}

  /** Without a `mode`, its agent chooses one. */
  open(caller: Caller, subject: Entry, mode?: EvalMode): StoredAttempt {
    if (mode) checkMode(subject, mode);
    this.checkEntry(caller.name, subject);
    const most = this.limits.open_attempts;
    if (caller.role !== "harness" && this.store.attempts.countUnfinished(caller.name) >= most) {
      throw new BenchwrightError(
        "attempt-limit",
        `You have ${most} attempts that have not ended. Wait, or cancel one.`,
      );
    }
    // A quota already bounds what its attempts store, and a full allowance must not be a way out of one.
    const metered = caller.role !== "harness" && this.quotaOf(subject) === 0;
    return this.store.attempts.add(caller.name, subject, mode, metered);
  }

  /** Throws unless the attempt is unused and may take this mode. */
  checkUnused(id: string, mode: EvalMode): void {
    const attempt = this.store.attempts.get(id);
    if (hasBegun(attempt) || (attempt.mode ?? mode) !== mode) {
      const taken = attempt.mode === "batch" ? "a batch" : "a session";
      throw new BenchwrightError(
        "env-used",
        `An official env has one session or one batch, and this one has ${taken}.`,
      );
    }
    if (attempt.finishedAt) throw attemptOver(attempt);
    checkMode(attempt, mode);
    this.checkEntry(attempt.submitter, attempt);
  }

  begin(attempt: StoredAttempt, mode: EvalMode): BegunAttempt {
    this.checkUnused(attempt.id, mode);
    const seedSet = this.store.seedSets.current(attempt);
    this.store.attempts.begin(attempt.id, mode, seedSet);
    return { ...attempt, mode, seedSet };
  }

  /** Called just before the first hidden episode. The quota is checked again, since attempts may overlap. */
  charge(attempt: BegunAttempt): void {
    this.checkQuota(attempt.submitter, attempt);
    this.store.attempts.charge(attempt);
  }

  keyOf({ id, mode, seedSet }: BegunAttempt): string {
    return seedKey(this.store.seedSecret, seedSet, mode === "interactive" ? id : undefined);
  }

  /** Scores and signs. */
  async complete(begun: BegunAttempt, measurement: Measurement, reason?: string): Promise<void> {
    const { id, number = 0, submitter, challenge, pinned, policyDigest } = this.store.attempts.get(begun.id);
    const receipt = await signReceipt(
      {
        format: RECEIPT_FORMAT,
        kind: "receipt",
        attempt: { id, number },
        submitter,
        challenge,
        mode: begun.mode,
        time: now(),
        task: pinned.task,
        origin: pinned.origin,
        benchmark_digest: pinned.digest,
        engine: pinned.engine,
        revision: pinned.revision,
        renderer: pinned.renderer,
        policy_digest: policyDigest,
        seed_set: begun.seedSet,
        seed_commitment: seedCommitment(this.keyOf(begun)),
        seed_bits: pinned.seedBits,
        replayable: pinned.bundleId !== undefined,
        actions_digest: digestLog(this.store.episodes.log(id)),
        ...pinned.rule,
        ...measurement,
        ...scoreMetrics(pinned.rule, pinned.task, measurement.metrics),
      },
      this.store.signingKey,
    );
    this.end(begun, "done", { reason, receipt: JSON.stringify(receipt, null, 2) });
  }

  /** The quota that it was charged stays spent. */
  cancel(attempt: StoredAttempt, reason: string): void {
    this.end(attempt, "cancelled", { reason });
  }

  /** An error is not a score, and costs no quota. */
  fail(attempt: StoredAttempt, reason: string): void {
    this.end(attempt, "failed", { reason, refund: true });
  }

  /** From here on, a session's error is put down to the stop, and is not held against its submitter. */
  noteStopping(): void {
    this.isStopping = true;
  }

  /** For an error during hidden episodes, whose text could hold a seed or a start. Returns the reason that it gave. */
  failHidden(attempt: StoredAttempt, error: unknown): string {
    if (this.isStopping || DISK_ERRORS.includes(Object(error).code)) {
      const outage = this.isStopping ? INTERRUPTED : NO_DISK;
      this.fail(attempt, outage);
      return outage;
    }
    const report = toErrorReport(error);
    const { code } = report;
    const reason = `${publicCauseOf(report)} It costs no quota.`;
    this.end(attempt, "failed", { reason, refund: true, failure: code });
    return reason;
  }

  /** Why an attempt that is over does not read so yet. */
  describeUnwritten(id: string): string | undefined {
    return this.unwritten.get(id);
  }

  private end(attempt: StoredAttempt, state: FinalState, ending: Parameters<Attempts["finish"]>[2]): void {
    const { database, attempts, tokens } = this.store;
    function write(): boolean {
      const isFirst = attempts.finish(attempt.id, state, ending);
      if (isFirst) tokens.noteEnvClosed(attempt.envId);
      return isFirst;
    }
    const report = (isFirst: boolean): void => {
      this.unwritten.delete(attempt.id);
      if (isFirst) this.telemetry.attemptEnded(attempt, state, ending.reason);
    };
    // Whoever cancels can be refused and try again. Nobody would repeat another ending.
    if (state === "cancelled") report(database.transaction(write));
    else database.eventually(write, report);
    if (this.unwritten.has(attempt.id) || attempts.get(attempt.id).finishedAt) return;
    const what = state === "done" ? "result." : `failure: ${ending.reason}`;
    this.unwritten.set(attempt.id, `Waiting for disk space to store its ${what}`);
  }

  /** A baseline competes with nobody, so it may be entered at any time and needs no quota. */
  private checkEntry(submitter: string, subject: Entry): void {
    if (subject.challenge && !subject.unranked) checkOpen(this.store.challenges.get(subject.challenge));
    this.checkQuota(submitter, subject);
  }

  /** 0 is no limit. */
  private quotaOf({ challenge }: Subject): number {
    return challenge ? this.store.challenges.get(challenge).quota : 0;
  }

  private checkQuota(submitter: string, subject: Entry): void {
    const quota = this.quotaOf(subject);
    if (quota === 0 || subject.unranked) return;
    if (this.store.attempts.countCharged(submitter, subject) >= quota) {
      throw new BenchwrightError("quota-spent", `You have used your ${quota} attempts at ${subject.challenge}.`);
    }
    // Whoever finds an action that breaks the simulator could otherwise void every attempt that is going badly.
    const failures = this.store.attempts.countFailures(submitter, subject);
    if (failures < this.limits.failed_attempts) return;
    const message = `An error has ended ${failures} of your attempts at ${subject.challenge}, at no cost.`;
    throw new BenchwrightError(
      "failure-limit",
      `${message} Ask the operator to look into it and raise failed_attempts.`,
    );
  }
}
