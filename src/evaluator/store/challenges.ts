import { BenchwrightError } from "../../core/error.ts";
import type { ReferenceDigests } from "../../policy/reference-files.ts";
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
  /** Of its benchmark's reference policies. Absent in one of the first release, until it is upgraded. */
  references?: ReferenceDigests[];
}

const SELECT = `SELECT name, pinned, quota, opens_at AS opensAt, closes_at AS closesAt,
  withhold_results AS withholdResults, reference_digests AS "references" FROM challenges`;

function fromRow(row: StoredChallenge): StoredChallenge {
  const references = row.references && JSON.parse(String(row.references));
  return { ...withParsedTask(row), withholdResults: Boolean(row.withholdResults), references };
}

export class Challenges {
  constructor(private readonly database: Database) {}

  add({ name, pinned, quota, opensAt, closesAt, withholdResults, references }: StoredChallenge): void {
    const values = [
      name,
      JSON.stringify(pinned),
      quota,
      opensAt,
      closesAt,
      Number(withholdResults),
      JSON.stringify(references),
    ];
    if (this.database.run("INSERT OR IGNORE INTO challenges VALUES (?, ?, ?, ?, ?, ?, ?)", ...values) === 0) {
      throw new BenchwrightError("name-taken", `There is already a challenge named ${name}.`);
    }
  }

  complete(name: string, pinned: PinnedTask, references: ReferenceDigests[]): void {
    const sql = "UPDATE challenges SET pinned = ?, reference_digests = ? WHERE name = ?";
    this.database.run(sql, JSON.stringify(pinned), JSON.stringify(references), name);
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
