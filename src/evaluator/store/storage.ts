import { BenchwrightError } from "../../core/error.ts";
import type { Database } from "./database.ts";

const MIB = 1024 * 1024;

/** The bytes that each submitter has made the evaluator keep for good. */
export class Storage {
  constructor(
    private readonly database: Database,
    private readonly mostMib: number,
  ) {}

  /** Call it in the transaction that stores them, which it undoes where they do not fit. */
  take(submitter: string, bytes: number): void {
    const used = this.database.count("SELECT total(bytes) FROM storage WHERE submitter = ?", submitter);
    if (used + bytes > this.mostMib * MIB) {
      const message = `Your benchmarks and episodes fill the ${this.mostMib} MiB that this evaluator keeps for each submitter.`;
      throw new BenchwrightError("storage-limit", `${message} Its operator can raise the limit stored_mib.`);
    }
    this.database.run("INSERT OR REPLACE INTO storage VALUES (?, ?)", submitter, used + bytes);
  }
}
