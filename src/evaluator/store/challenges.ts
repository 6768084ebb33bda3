import { BenchwrightError } from "../../document/error.ts";
import type { Database } from "./database.ts";
import { type PinnedTask, withParsedTask } from "./pinned-task.ts";

export interface StoredChallenge {
  name: string;
  pinned: PinnedTask;
  /** 0 is no limit. */
  quota: number;
  opensAt?: string;
  closesAt?: string;
  withholdResults: boolean;
}

const SELECT = `SELECT name, pinned, quota, opens_at AS opensAt, closes_at AS closesAt,
  withhold_results AS withholdResults FROM challenges`;

function fromRow(row: StoredChallenge): StoredChallenge {
  return { ...withParsedTask(row), withholdResults: Boolean(row.withholdResults) };
}

export class Challenges {
  constructor(private readonly database: Database) {}

  add({ name, pinned, quota, opensAt, closesAt, withholdResults }: StoredChallenge): void {
    const values = [name, JSON.stringify(pinned), quota, opensAt, closesAt, Number(withholdResults)];
    if (this.database.run("INSERT OR IGNORE INTO challenges VALUES (?, ?, ?, ?, ?, ?)", ...values) === 0) {
      throw new BenchwrightError("name-taken", `There is already a challenge named ${name}.`);
    }
  }

  get(name: string): StoredChallenge {
    const row = this.database.get<StoredChallenge>(`${SELECT} WHERE name = ?`, name);
    if (!row) throw new BenchwrightError("not-found", `No challenge is named ${JSON.stringify(name)}.`);
    return fromRow(row);
  }

  list(): StoredChallenge[] {
    return this.database.all<StoredChallenge>(`${SELECT} ORDER BY rowid`).map(fromRow);
  }
}
