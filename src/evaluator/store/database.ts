import { closeSync, mkdirSync, openSync, statfsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { MIGRATIONS } from "./migrations.ts";

/** No booleans: libsql aborts the process on one. */
type Parameter = string | number | Uint8Array | null | undefined;

/** A disk with less room than this counts as full. */
const LEAST_ROOM_BYTES = 1024 * 1024;

/** Whether the write was sound, and the disk or another process kept SQLite from making it. */
function isRefusal(error: unknown): error is Error & { code: string } {
  return /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY)/.test(Object(error).code);
}

/** Whether the same write may succeed later. Nothing of it was kept. */
export function isWriteFailure(error: unknown): error is BenchwrightError {
  return error instanceof BenchwrightError && error.code === "cannot-write";
}

/** Opens a file that only its owner can read, since the data folder holds the seeds' secret and the signing key. */
function openPrivate(folder: string, name: string): Sqlite.Database {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(join(folder, name), "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  return new Sqlite(join(folder, name));
}

function unusable(folder: string | undefined, error: unknown): BenchwrightError {
  return new BenchwrightError("bad-data-folder", `Cannot keep data in ${folder}: ${messageOf(error)}.`);
}

/** Keeps a second evaluator out of `folder` until the result is called or the process ends, however it ends. */
export function lockFolder(folder: string): () => void {
  try {
    const lock = openPrivate(folder, "evaluator.lock");
    lock.exec("BEGIN EXCLUSIVE");
    return () => {
      // libsql may keep the file open, and so locked, after `close`.
      lock.exec("ROLLBACK");
      lock.close();
    };
  } catch (error) {
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw unusable(folder, error);
    throw new BenchwrightError("data-in-use", `Another evaluator is using ${folder}. Stop it, or pass another --data.`);
  }
}

/** SQLite, with libsql's traps kept in one place. Without a folder it lives in memory. */
export class Database {
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();
  /** Oldest first. */
  private readonly owed: (() => void)[] = [];
  private closed = false;
  /** Set from a write that failed until `retry` finds room. */
  failure: BenchwrightError | undefined;
  onFailure: (failure: BenchwrightError) => void = () => {};

  constructor(private readonly folder?: string) {
    try {
      this.sqlite = folder === undefined ? new Sqlite(":memory:") : openPrivate(folder, "evaluator.db");
      this.sqlite.exec("PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
      this.sqlite.exec("PRAGMA foreign_keys = ON");
      this.commit(() => this.migrate());
    } catch (error) {
      throw unusable(folder, error);
    }
  }

  /** Rows as objects, without the columns that are NULL. */
  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    const rows = this.prepare(sql).all(bind(parameters)) as Record<string, unknown>[];
    return rows.map((row) => {
      const columns = Object.entries(row).filter(([, value]) => value !== null);
      return Object.fromEntries(
        columns.map(([name, value]) => [name, value instanceof ArrayBuffer ? new Uint8Array(value) : value]),
      ) as Row;
    });
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.all<Row>(sql, ...parameters)[0];
  }

  /** For a query of one number. */
  count(sql: string, ...parameters: Parameter[]): number {
    return Object.values(this.all<Record<string, number>>(sql, ...parameters)[0])[0];
  }

  /** Returns how many rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.transaction(() => this.prepare(sql).run(bind(parameters)).changes);
  }

  /** All or nothing. One inside another joins it. */
  transaction<T>(work: () => T): T {
    this.checkOpen();
    if (this.sqlite.inTransaction) return work();
    try {
      this.writeOwed();
      return this.commit(work);
    } catch (error) {
      throw isRefusal(error) ? this.noteFailure(`${error.message} (${error.code})`) : error;
    }
  }

  /** A transaction that must not be refused: on a full disk it is made later, ahead of all others. A restart forgets it. */
  eventually<T>(write: () => T, onCommitted: (result: T) => void = () => {}): void {
    try {
      onCommitted(this.transaction(write));
    } catch (error) {
      if (!isWriteFailure(error)) throw error;
      this.owed.push(() => onCommitted(this.commit(write)));
    }
  }

  /** After a failure, makes the writes that are owed and tries a large one. Returns whether all went through. */
  retry(): boolean {
    try {
      this.run(`CREATE TABLE IF NOT EXISTS probe AS SELECT zeroblob(${LEAST_ROOM_BYTES})`);
      this.run("DROP TABLE probe");
      this.failure = undefined;
    } catch (error) {
      if (!isWriteFailure(error)) throw error;
    }
    return !this.failure;
  }

  /** What keeps it from writing, or is about to. */
  describeTrouble(): string | undefined {
    if (this.failure || this.folder === undefined) return this.failure?.message;
    const { blocks, bavail, bsize } = statfsSync(this.folder);
    // Some network file systems report no size.
    return blocks > 0 && bavail * bsize < LEAST_ROOM_BYTES ? "The evaluator's disk is full." : undefined;
  }

  close(): void {
    this.closed = true;
    this.sqlite.close();
  }

  /** A call that outlasts the shutdown must not reach libsql, which may abort the process. */
  private checkOpen(): void {
    if (this.closed) throw new BenchwrightError("shutting-down", "The evaluator is shutting down.");
  }

  /** On a full disk SQLite rolls back by itself. libsql's `transaction` then fails to, and reports only that. */
  private commit<T>(work: () => T): T {
    this.sqlite.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.sqlite.exec("COMMIT");
      return result;
    } finally {
      if (this.sqlite.inTransaction) this.sqlite.exec("ROLLBACK");
    }
  }

  private writeOwed(): void {
    for (let write = this.owed.shift(); write; write = this.owed.shift()) {
      try {
        write();
      } catch (error) {
        if (isRefusal(error)) this.owed.unshift(write);
        throw error;
      }
    }
  }

  private noteFailure(cause: string): BenchwrightError {
    const failure = new BenchwrightError("cannot-write", `The evaluator cannot write to its disk: ${cause}.`);
    if (!this.failure) this.onFailure(failure);
    this.failure = failure;
    return failure;
  }

  private prepare(sql: string): Sqlite.Statement {
    this.checkOpen();
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private migrate(): void {
    const version = this.count("PRAGMA user_version");
    if (version > MIGRATIONS.length) {
      const found = `its database has version ${version}, from a newer release`;
      throw new Error(`${found}, and this one reads up to ${MIGRATIONS.length}. Update Benchwright`);
    }
    for (const migration of MIGRATIONS.slice(version)) this.sqlite.exec(migration);
    this.sqlite.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  }
}

function bind(parameters: Parameter[]): unknown[] {
  return parameters.map((value) =>
    value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : (value ?? null),
  );
}
