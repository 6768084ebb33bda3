import { decode, encode } from "@msgpack/msgpack";
import { digestActions, type LoggedEpisode, logEpisode } from "../../records/audit.ts";
import type { NumberedOutcome } from "../../scoring/episode.ts";
import type { Database } from "./database.ts";
import type { Storage } from "./storage.ts";

export interface StoredEpisode {
  scenario: number;
  outcome: NumberedOutcome;
  actionsDigest: string;
}

/** A row's keys, digest and index entry. */
const ROW_BYTES = 200;

/** Finished hidden episodes. */
export class Episodes {
  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
  ) {}

  /** Writing one twice changes nothing. Of a fault only the class is kept: its message could show the start. */
  add(attemptId: string, scenario: number, outcome: NumberedOutcome, actions: Float64Array = new Float64Array()): void {
    const kept = { ...outcome, fault: outcome.fault && { code: outcome.fault.code, message: "" } };
    const bytes = new Uint8Array(actions.buffer, actions.byteOffset, actions.byteLength);
    const packed = encode(kept, { ignoreUndefined: true });
    const row = [attemptId, scenario, outcome.episode, packed, digestActions(actions), bytes];
    this.database.transaction(() => {
      const isNew = this.database.run("INSERT OR IGNORE INTO episodes VALUES (?, ?, ?, ?, ?, ?)", ...row) > 0;
      const sql = "SELECT submitter FROM attempts WHERE id = ? AND metered";
      const metered = this.database.get<{ submitter: string }>(sql, attemptId);
      if (isNew && metered) this.storage.take(metered.submitter, ROW_BYTES + packed.length + bytes.length);
      this.database.run("UPDATE attempts SET restarts = 0 WHERE id = ? AND restarts > 0", attemptId);
    });
  }

  count(attemptId: string): number {
    return this.database.count("SELECT count(*) FROM episodes WHERE attempt_id = ?", attemptId);
  }

  /** In the order of play. */
  list(attemptId: string): StoredEpisode[] {
    const rows = this.database.all<{ scenario: number; outcome: Uint8Array; actionsDigest: string }>(
      "SELECT scenario, outcome, actions_digest AS actionsDigest FROM episodes WHERE attempt_id = ? ORDER BY scenario, episode",
      attemptId,
    );
    return rows.map((row) => ({ ...row, outcome: decode(row.outcome) as NumberedOutcome }));
  }

  /** As a receipt's `actions_digest` covers them. */
  log(attemptId: string): LoggedEpisode[] {
    return this.list(attemptId).map(({ scenario, outcome, actionsDigest }) =>
      logEpisode(scenario, outcome, actionsDigest),
    );
  }

  /** Flat, a row for each step. */
  actions(attemptId: string, scenario: number, episode: number): Float64Array {
    const sql = "SELECT actions FROM episodes WHERE attempt_id = ? AND scenario = ? AND episode = ?";
    return new Float64Array(
      this.database.all<{ actions: Uint8Array }>(sql, attemptId, scenario, episode)[0].actions.buffer,
    );
  }
}
