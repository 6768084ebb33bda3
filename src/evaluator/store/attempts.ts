import { BenchwrightError } from "../../document/error.ts";
import type { EvalMode, Submission } from "../hosting/hosted.ts";
import { newId, now } from "../names.ts";
import type { Database } from "./database.ts";
import { packFiles, unpackFiles } from "./packed-files.ts";
import { withParsedTask } from "./pinned-task.ts";
import { type Subject, scopeOf } from "./seed-sets.ts";
import type { Storage } from "./storage.ts";

export type FinalState = "done" | "failed" | "cancelled";

/** An official env with its one session or batch. It is `running` from the moment that hidden episodes start. */
export interface StoredAttempt extends Subject {
  position: number;
  id: string;
  envId: string;
  submitter: string;
  state: "queued" | "running" | FinalState;
  mode?: EvalMode;
  /** Set once its session or batch has begun. */
  seedSet?: string;
  policyDigest?: string;
  /** Set where it is charged. */
  number?: number;
  /** Of the evaluator, since it last finished an episode. */
  restarts: number;
  reason?: string;
  receipt?: string;
  createdAt: string;
  finishedAt?: string;
}

const SELECT = `SELECT position, id, env_id AS envId, submitter, challenge, pinned, state, mode, seed_set AS seedSet,
  policy_digest AS policyDigest, number, restarts, reason, receipt, created_at AS createdAt, finished_at AS finishedAt
  FROM attempts`;

/** Allows for the receipt or the reason, which come later. A receipt also repeats the task. */
const ROW_BYTES = 20_000;

interface Ending {
  reason?: string;
  receipt?: string;
  refund?: boolean;
  /** The class of an error among hidden episodes. */
  failure?: string;
}

export class Attempts {
  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
  ) {}

  /** All that a `metered` one stores counts against its submitter's storage. */
  add(submitter: string, subject: Subject, mode: EvalMode | undefined, metered: boolean): StoredAttempt {
    const id = newId("attempt");
    const pinned = JSON.stringify(subject.pinned);
    this.database.transaction(() => {
      if (metered) this.storage.take(submitter, ROW_BYTES + 2 * pinned.length);
      this.database.run(
        `INSERT INTO attempts (id, env_id, submitter, challenge, scope, pinned, state, mode, metered, created_at)
         VALUES (?, ?, ?, ?, ?, ?, 'queued', ?, ?, ?)`,
        ...[id, newId("env"), submitter, subject.challenge, scopeOf(subject), pinned, mode, Number(metered), now()],
      );
    });
    return this.get(id);
  }

  get(id: string): StoredAttempt {
    const [attempt] = this.where("id = ?", id);
    if (!attempt) throw new BenchwrightError("not-found", `No session or batch has the id ${JSON.stringify(id)}.`);
    return attempt;
  }

  ofEnv(envId: string): StoredAttempt | undefined {
    return this.where("env_id = ?", envId)[0];
  }

  /** Oldest first. */
  unfinished(): StoredAttempt[] {
    return this.where("finished_at IS NULL ORDER BY position");
  }

  unusedSince(time: string): StoredAttempt[] {
    return this.where("finished_at IS NULL AND seed_set IS NULL AND created_at < ?", time);
  }

  /** Newest first. */
  page(filter: { submitter?: string; challenge?: string }, before: number, size: number): StoredAttempt[] {
    return this.where(
      "position < ?1 AND (?2 IS NULL OR submitter = ?2) AND (?3 IS NULL OR challenge = ?3) ORDER BY position DESC LIMIT ?4",
      ...[before, filter.submitter, filter.challenge, size],
    );
  }

  /** Oldest first. */
  chargedOn(seedSet: string, mode: EvalMode): StoredAttempt[] {
    return this.where("seed_set = ? AND mode = ? AND number IS NOT NULL ORDER BY position", seedSet, mode);
  }

  countCharged(submitter: string, subject: Subject): number {
    const sql = "SELECT count(number) FROM attempts WHERE submitter = ? AND scope = ?";
    return this.database.count(sql, submitter, scopeOf(subject));
  }

  /** Those that an error ended among their hidden episodes. */
  countFailures(submitter: string, subject: Subject): number {
    const sql = "SELECT count(failure) FROM attempts WHERE submitter = ? AND scope = ?";
    return this.database.count(sql, submitter, scopeOf(subject));
  }

  countUnfinished(submitter: string): number {
    return this.database.count("SELECT count(*) FROM attempts WHERE submitter = ? AND finished_at IS NULL", submitter);
  }

  begin(id: string, mode: EvalMode, seedSet: string): void {
    this.database.run("UPDATE attempts SET mode = ?, seed_set = ? WHERE id = ?", mode, seedSet, id);
  }

  charge(id: string, number: number): void {
    this.database.run("UPDATE attempts SET state = 'running', number = ? WHERE id = ?", number, id);
  }

  keepSubmission(id: string, submission: Submission, digest: string): void {
    this.database.run("INSERT INTO submissions VALUES (?, ?)", id, packFiles(submission));
    this.database.run("UPDATE attempts SET policy_digest = ? WHERE id = ?", digest, id);
  }

  submission(id: string): Submission {
    const [{ data }] = this.database.all<{ data: Uint8Array }>("SELECT data FROM submissions WHERE attempt_id = ?", id);
    return unpackFiles(data);
  }

  noteRestart(): void {
    this.database.run("UPDATE attempts SET restarts = restarts + 1 WHERE finished_at IS NULL");
  }

  /** The first ending stands; returns whether this was it. The submitted files are not kept beyond it. */
  finish(id: string, state: FinalState, ending: Ending): boolean {
    return this.database.transaction(() => {
      this.database.run("DELETE FROM submissions WHERE attempt_id = ?", id);
      const changed = this.database.run(
        `UPDATE attempts SET state = ?, reason = ?, receipt = ?, failure = ?, number = iif(?, NULL, number), finished_at = ?
         WHERE id = ? AND finished_at IS NULL`,
        ...[state, ending.reason, ending.receipt, ending.failure, ending.refund ? 1 : 0, now(), id],
      );
      return changed > 0;
    });
  }

  private where(condition: string, ...parameters: (string | number | undefined)[]): StoredAttempt[] {
    return this.database.all<StoredAttempt>(`${SELECT} WHERE ${condition}`, ...parameters).map(withParsedTask);
  }
}
