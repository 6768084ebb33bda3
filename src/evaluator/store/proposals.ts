import { BenchwrightError } from "../../core/error.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { ProposalFinding, ProposalTrial } from "../../wire/gen/ale/v1/proposals_pb.ts";
import type { ProposalKind, ProposalState } from "../../wire/proposal.ts";
import { now } from "../names.ts";
import type { Database } from "./database.ts";
import type { PinnedTask } from "./pinned-task.ts";
import type { Storage } from "./storage.ts";

/** What a proposal proposes, once it is known to be valid. It is stored as JSON. */
export interface ProposalContent {
  kind: ProposalKind;
  name: string;
  digest: string;
  manifest: Manifest;
  /** Absent for a task on an adapter. */
  bundleId?: string;
  /** The served benchmark that an extension replaces, or that a task is on. */
  base?: { name: string; version: string; manifest: Manifest; bundleId?: string };
  pinned?: PinnedTask;
  quota?: number;
}

export interface Precheck {
  findings: Omit<ProposalFinding, "$typeName">[];
  trials: Omit<ProposalTrial, "$typeName">[];
}

export interface StoredProposal {
  id: string;
  submitter: string;
  /** Of the request, by which a repeat of it is known. */
  requestDigest: string;
  description: string;
  content: ProposalContent;
  state: ProposalState;
  precheck?: Precheck;
  comment?: string;
  decidedBy?: string;
  createdAt: string;
  decidedAt?: string;
}

const SELECT = `SELECT id, submitter, request_digest AS requestDigest, description, content, state, precheck, comment,
  decided_by AS decidedBy, created_at AS createdAt, decided_at AS decidedAt FROM proposals`;
const IS_UNDECIDED = "state IN ('checking', 'open')";

export class Proposals {
  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
  ) {}

  /** It counts against the storage of `payer`. */
  add({ id, submitter, requestDigest, description, content, state, createdAt }: StoredProposal, payer?: string): void {
    const json = JSON.stringify(content);
    const sql = `INSERT INTO proposals (id, submitter, request_digest, description, content, state, created_at)
      VALUES (?, ?, ?, ?, ?, ?, ?)`;
    this.database.transaction(() => {
      if (payer !== undefined) this.storage.take(payer, Buffer.byteLength(json + description));
      this.database.run(sql, id, submitter, requestDigest, description, json, state, createdAt);
    });
  }

  get(id: string): StoredProposal {
    const [proposal] = this.select("WHERE id = ?", id);
    if (!proposal) throw new BenchwrightError("not-found", `No proposal has the id ${JSON.stringify(id)}.`);
    return proposal;
  }

  stateOf(id: string): ProposalState | undefined {
    return this.database.get<Pick<StoredProposal, "state">>("SELECT state FROM proposals WHERE id = ?", id)?.state;
  }

  /** Everyone's, without `submitter`. */
  list(submitter: string | undefined, offset: number, most: number): StoredProposal[] {
    const order = `ORDER BY ${IS_UNDECIDED} DESC, position DESC LIMIT ? OFFSET ?`;
    return this.select(`WHERE submitter = ifnull(?, submitter) ${order}`, submitter, most, offset);
  }

  undecided(submitter: string): StoredProposal[] {
    return this.select(`WHERE submitter = ? AND ${IS_UNDECIDED}`, submitter);
  }

  beingChecked(): StoredProposal[] {
    return this.select("WHERE state = 'checking' ORDER BY position");
  }

  latestOfRequest(submitter: string, requestDigest: string): StoredProposal | undefined {
    const where = "WHERE submitter = ? AND request_digest = ? ORDER BY position DESC LIMIT 1";
    return this.select(where, submitter, requestDigest)[0];
  }

  countSince(submitter: string, time: string): number {
    return this.database.count(
      "SELECT count(*) FROM proposals WHERE submitter = ? AND created_at > ?",
      submitter,
      time,
    );
  }

  /** A decision that came meanwhile stands. */
  finishCheck(id: string, state: "open" | "failed", precheck: Precheck): void {
    const sql = "UPDATE proposals SET state = iif(state = 'checking', ?, state), precheck = ? WHERE id = ?";
    this.database.run(sql, state, JSON.stringify(precheck), id);
  }

  /** Throws where it has been decided already. */
  decide(id: string, state: ProposalState, by: string, comment: string): void {
    const sql = `UPDATE proposals SET state = ?, decided_by = ?, comment = ?, decided_at = ?
      WHERE id = ? AND ${IS_UNDECIDED}`;
    if (this.database.run(sql, state, by, comment, now(), id) === 0) throw alreadyDecided(this.get(id));
  }

  private select(clauses: string, ...parameters: (string | number | undefined)[]): StoredProposal[] {
    return this.database.all<StoredProposal>(`${SELECT} ${clauses}`, ...parameters).map((row) => ({
      ...row,
      content: JSON.parse(String(row.content)),
      precheck: row.precheck && JSON.parse(String(row.precheck)),
    }));
  }
}

export function alreadyDecided({ state, decidedBy }: StoredProposal): BenchwrightError {
  const what = state === "failed" ? "has failed its pre-check" : `was already ${state} by ${decidedBy}`;
  return new BenchwrightError("proposal-closed", `That proposal ${what}.`);
}
