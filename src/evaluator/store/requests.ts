import { BenchwrightError } from "../../core/error.ts";
import type { Database } from "./database.ts";

const LONGEST_ID = 128;

/** A `Submit` that may come again. */
export interface NamedRequest {
  submitter: string;
  id: string;
  /** Of all that it asks for. */
  digest: string;
}

/** Which attempt each request made, so that a repeat makes none. */
export class Requests {
  constructor(private readonly database: Database) {}

  attemptOf({ submitter, id, digest }: NamedRequest): string | undefined {
    if (id.length > LONGEST_ID)
      throw new BenchwrightError("bad-request-id", `A request's id has at most ${LONGEST_ID} characters.`);
    const sql = "SELECT digest, attempt_id AS attemptId FROM requests WHERE submitter = ? AND id = ?";
    const earlier = this.database.get<{ digest: string; attemptId: string }>(sql, submitter, id);
    if (!earlier || earlier.digest === digest) return earlier?.attemptId;
    const message = `The request id ${JSON.stringify(id)} made ${earlier.attemptId}, with another task or policy.`;
    throw new BenchwrightError("request-id-used", `${message} Give a new id.`);
  }

  /** Belongs in the transaction that opens the attempt. */
  add({ submitter, id, digest }: NamedRequest, attemptId: string): void {
    this.database.run("INSERT INTO requests VALUES (?, ?, ?, ?)", submitter, id, digest, attemptId);
  }
}
