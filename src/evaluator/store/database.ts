import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { BenchwrightError, messageOf } from "../../document/error.ts";
import { MIGRATIONS } from "./migrations.ts";

/** No booleans: libsql aborts the process on one. */
type Parameter = string | number | Uint8Array | null | undefined;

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
  private closed = false;

  constructor(folder?: string) {
    try {
      this.sqlite = folder === undefined ? new Sqlite(":memory:") : openPrivate(folder, "evaluator.db");
      this.sqlite.exec("PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
      this.sqlite.exec("PRAGMA foreign_keys = ON");
      this.transaction(() => this.migrate());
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
    return this.prepare(sql).run(bind(parameters)).changes;
  }

  /** All or nothing. One inside another joins it. */
  transaction<T>(work: () => T): T {
    this.checkOpen();
    return this.sqlite.inTransaction ? work() : this.sqlite.transaction(work).immediate();
  }

  close(): void {
    this.closed = true;
    this.sqlite.close();
  }

  /** A call that outlasts the shutdown must not reach libsql, which may abort the process. */
  private checkOpen(): void {
    if (this.closed) throw new BenchwrightError("shutting-down", "The evaluator is shutting down.");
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
