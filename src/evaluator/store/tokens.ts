import { createHash, randomBytes } from "node:crypto";
import { BenchwrightError } from "../../core/error.ts";
import { checkName, now } from "../names.ts";
import type { Database } from "./database.ts";

export type Role = "harness" | "submitter" | "agent";

/** Whom a token stands for. */
export interface Caller {
  role: Role;
  /** An agent bears the name of the token that it descends from, and is revoked with it. */
  name: string;
  /** What its practice envs and its calls count against. */
  account: string;
  /** The env that an agent's token was made for. */
  envId?: string;
}

export interface TokenEntry {
  name: string;
  role: Role;
  createdAt: string;
  revokedAt?: string;
}

/** The name of the token in BENCHWRIGHT_HARNESS_TOKEN. */
export const HARNESS_NAME = "harness";
/** Long enough for an agent to learn how its env ended. */
const AGENT_GRACE_MS = 24 * 3600 * 1000;

function hashOf(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}

/** Tokens, of which only hashes are kept. */
export class Tokens {
  constructor(private readonly database: Database) {}

  identify(token: string): Caller | undefined {
    return this.database.get(
      "SELECT role, name, account, env_id AS envId FROM tokens WHERE hash = ? AND revoked_at IS NULL",
      hashOf(token),
    );
  }

  /** A `transient` token ends when the evaluator next starts. */
  issue(caller: Caller, { transient = false, token = `bw_${randomBytes(24).toString("hex")}` } = {}): string {
    this.database.run(
      "INSERT OR IGNORE INTO tokens (hash, name, role, account, env_id, transient, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
      ...[hashOf(token), caller.name, caller.role, caller.account, caller.envId, Number(transient), now()],
    );
    return token;
  }

  /** A name that was revoked may be given again, and keeps its history and the quota that it has spent. */
  create(name: string, role: string): string {
    checkName("token", name);
    if (role !== "harness" && role !== "submitter") {
      throw new BenchwrightError("bad-role", `A token's role is submitter or harness, not ${JSON.stringify(role)}.`);
    }
    return this.database.transaction(() => {
      if (name === HARNESS_NAME || this.list().some((token) => token.name === name && !token.revokedAt)) {
        throw new BenchwrightError(
          "name-taken",
          `The token name ${name} is taken. Choose another, or revoke it first.`,
        );
      }
      return this.issue({ role, name, account: name });
    });
  }

  list(): TokenEntry[] {
    return this.database.all(
      "SELECT name, role, created_at AS createdAt, revoked_at AS revokedAt FROM tokens WHERE env_id IS NULL ORDER BY rowid",
    );
  }

  revoke(name: string): void {
    if (
      this.database.run("UPDATE tokens SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL", now(), name) === 0
    ) {
      throw new BenchwrightError("not-found", `No token in use is named ${JSON.stringify(name)}.`);
    }
  }

  forgetTransient(): void {
    this.database.run("DELETE FROM tokens WHERE transient");
  }

  /** Its agent's token ends a day later. */
  noteEnvClosed(envId: string): void {
    const sql = "UPDATE tokens SET env_closed_at = ? WHERE env_id = ?";
    this.database.eventually(() => this.database.run(sql, now(), envId));
  }

  forgetEndedAgents(): void {
    this.database.run(
      "DELETE FROM tokens WHERE env_closed_at < ?",
      new Date(Date.now() - AGENT_GRACE_MS).toISOString(),
    );
  }
}
