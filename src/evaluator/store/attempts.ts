import { BenchwrightError } from "../../core/error.ts";
import type { EvalMode, Submission } from "../hosting/hosted.ts";
import { newId, now } from "../names.ts";
import type { Database } from "./database.ts";
import { packFiles, unpackFiles } from "./packed-files.ts";
import { type PinnedTask, totalEpisodes, withParsedTask } from "./pinned-task.ts";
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
  policyName?: string;
  /** Which of its submitter's tries at the benchmark it is. Set for good once hidden episodes start. */
  number?: number;
  /** Whether it counts against a quota. */
  charged: boolean;
  /** It is a batch that has reached hidden episodes, of a challenge that still withholds results. */
  sealed: boolean;
  /** It is the reference policy, which its challenge shows as a baseline. */
  unranked: boolean;
  /** Of the evaluator, at which it got a turn, since it last finished an episode. */
  restarts: number;
  reason?: string;
  receipt?: string;
  createdAt: string;
  finishedAt?: string;
}

/** Nothing that a submitter is shown may depend on what has become of such a batch. */
const SEALED = `(mode IS 'batch' AND number IS NOT NULL AND EXISTS (SELECT 1 FROM challenges
  WHERE name = challenge AND withhold_results AND closes_at > strftime('%Y-%m-%dT%H:%M:%fZ')))`;

const SELECT = `SELECT position, id, env_id AS envId, submitter, challenge, pinned, state, mode, seed_set AS seedSet,
  policy_digest AS policyDigest, number, restarts, reason, receipt, created_at AS createdAt, finished_at AS finishedAt,
  policy_name AS policyName, charged, ${SEALED} AS sealed, unranked FROM attempts`;

/** Allows for the receipt or the reason, which come later. A receipt also repeats the task. */
const ROW_BYTES = 20_000;
/** What an episode of a sealed batch counts for, whatever it takes: 500 steps of 4 numbers. */
const SEALED_EPISODE_BYTES = 16_000;
const LONGEST_POLICY_NAME = 200;

/**
 * Whose turns, time and memory it uses. A sealed batch has its own, since its submitter's would show when it ends, and
 * so would their batches in a challenge that closes sooner.
 */
export function accountOf({ submitter, sealed, challenge }: StoredAttempt): string {
  return sealed ? `${submitter} (sealed in ${challenge})` : submitter;
}

function fromRow(row: StoredAttempt): StoredAttempt {
  const { charged, sealed, unranked } = row;
  return { ...withParsedTask(row), charged: Boolean(charged), sealed: Boolean(sealed), unranked: Boolean(unranked) };
}

/** What an attempt is opened on. */
export interface Entry extends Subject {
  unranked?: boolean;
}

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
  add(submitter: string, subject: Entry, mode: EvalMode | undefined, metered: boolean): StoredAttempt {
    const id = newId("attempt");
    const pinned = JSON.stringify(subject.pinned);
    this.database.transaction(() => {
      if (metered) this.storage.take(submitter, ROW_BYTES + 2 * pinned.length);
      this.database.run(
        `INSERT INTO attempts (id, env_id, submitter, challenge, scope, pinned, state, mode, metered, created_at,
           benchmark, unranked)
         VALUES (?, ?, ?, ?, ?, ?, 'queued', ?, ?, ?, ?, ?)`,
        ...[id, newId("env"), submitter, subject.challenge, scopeOf(subject), pinned, mode, Number(metered), now()],
        ...[subject.pinned.task.benchmark, subject.unranked ? 1 : 0],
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
    return this.where("seed_set = ? AND mode = ? AND charged ORDER BY position", seedSet, mode);
  }

  countResults(seedSet: string, mode: EvalMode): number {
    return this.database.count("SELECT count(receipt) FROM attempts WHERE seed_set = ? AND mode = ?", seedSet, mode);
  }

  batchesOf(challenge: string): StoredAttempt[] {
    return this.where("challenge = ? AND policy_digest IS NOT NULL", challenge);
  }

  countCharged(submitter: string, subject: Subject): number {
    const sql = `SELECT count(*) FROM attempts WHERE submitter = ? AND scope = ? AND (charged OR ${SEALED})`;
    return this.database.count(sql, submitter, scopeOf(subject));
  }

  /** Those that an error ended among their hidden episodes. */
  countFailures(submitter: string, subject: Subject): number {
    const sql = `SELECT count(failure) FROM attempts WHERE submitter = ? AND scope = ? AND NOT ${SEALED}`;
    return this.database.count(sql, submitter, scopeOf(subject));
  }

  countUnfinished(submitter: string): number {
    const sql = `SELECT count(*) FROM attempts WHERE submitter = ? AND finished_at IS NULL AND NOT ${SEALED}`;
    return this.database.count(sql, submitter);
  }

  begin(id: string, mode: EvalMode, seedSet: string): void {
    this.database.run("UPDATE attempts SET mode = ?, seed_set = ? WHERE id = ?", mode, seedSet, id);
  }

  /** Gives it its number, as hidden episodes start. */
  charge({ id, submitter, pinned }: StoredAttempt): void {
    this.database.transaction(() => {
      const number = this.countTries(submitter, pinned.task.benchmark) + 1;
      this.database.run("UPDATE attempts SET state = 'running', charged = 1, number = ? WHERE id = ?", number, id);
      // The room left would show how long its episodes were, so a sealed batch pays a fixed price in advance.
      if (this.database.run(`UPDATE attempts SET metered = 0 WHERE id = ? AND metered AND ${SEALED}`, id) === 0) return;
      const policyBytes = this.database.count("SELECT length(data) FROM submissions WHERE attempt_id = ?", id);
      this.storage.take(submitter, policyBytes + SEALED_EPISODE_BYTES * totalEpisodes(pinned));
    });
  }

  unrank(id: string): void {
    this.database.run("UPDATE attempts SET unranked = 1 WHERE id = ?", id);
  }

  repin(id: string, pinned: PinnedTask): void {
    this.database.run("UPDATE attempts SET pinned = ? WHERE id = ?", JSON.stringify(pinned), id);
  }

  keepSubmission(id: string, submission: Submission, digest: string): void {
    this.database.run("INSERT INTO submissions VALUES (?, ?)", id, packFiles(submission));
    const name = (submission.builtin || submission.entry)?.slice(-LONGEST_POLICY_NAME);
    this.database.run("UPDATE attempts SET policy_digest = ?, policy_name = ? WHERE id = ?", digest, name, id);
  }

  submission(id: string): Submission {
    const [{ data }] = this.database.all<{ data: Uint8Array }>("SELECT data FROM submissions WHERE attempt_id = ?", id);
    return unpackFiles(data);
  }

  noteRestart(ids: readonly string[]): void {
    const sql = "UPDATE attempts SET restarts = restarts + 1 WHERE id IN (SELECT value FROM json_each(?))";
    this.database.run(sql, JSON.stringify(ids));
  }

  /** The first ending stands; returns whether this was it. The submitted files are not kept beyond it. */
  finish(id: string, state: FinalState, ending: Ending): boolean {
    return this.database.transaction(() => {
      this.database.run("DELETE FROM submissions WHERE attempt_id = ?", id);
      const changed = this.database.run(
        `UPDATE attempts SET state = ?, reason = ?, receipt = ?, failure = ?, charged = charged AND NOT ?, finished_at = ?
         WHERE id = ? AND finished_at IS NULL`,
        ...[state, ending.reason, ending.receipt, ending.failure, ending.refund ? 1 : 0, now(), id],
      );
      return changed > 0;
    });
  }

  /**
   * A benchmark is its name here, since a submitter can vary all else at will: a digest, an env_config, a length.
   * A member's tries count for its suite, and a suite's for each member that it played.
   */
  private countTries(submitter: string, benchmark: string): number {
    // The greatest number keeps clear of those that the first release signed.
    const sql = `SELECT max(count(*), ifnull(max(iif(benchmark = ?2, number, 0)), 0)) FROM attempts
      WHERE submitter = ?1 AND number IS NOT NULL AND (benchmark = ?2 OR instr(benchmark, ?2 || '/') = 1
        OR (instr(?2, benchmark || '/') = 1 AND ?2 IN (SELECT value FROM json_each(pinned, '$.scenarios'))))`;
    return this.database.count(sql, submitter, benchmark);
  }

  private where(condition: string, ...parameters: (string | number | undefined)[]): StoredAttempt[] {
    return this.database.all<StoredAttempt>(`${SELECT} WHERE ${condition}`, ...parameters).map(fromRow);
  }
}
