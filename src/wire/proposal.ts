// What the evaluator, the studio and the command line agree on about proposals.
import { BenchwrightError } from "../core/error.ts";
import { describeTerms } from "../records/terms.ts";
import type { EvaluatorClient } from "./client.ts";
import type { Proposal } from "./gen/ale/v1/proposals_pb.ts";
import { taskOf } from "./terms.ts";

export type ProposalKind = "benchmark" | "extension" | "task";
export type ProposalState = "checking" | "open" | "failed" | "accepted" | "returned" | "withdrawn";

/** In characters, of a description or a comment. */
export const LONGEST_REMARK = 4000;

export interface ChecklistItem {
  text: string;
  /** The validator proves it, so nobody is asked to vouch for it. */
  isChecked?: boolean;
}

const MANIFEST_CHECKLIST: ChecklistItem[] = [
  { text: "Every platform, robot and scenario that a task may select has a manifest key." },
  { text: "Each field has a desc, each enum or multi has values, and each range holds its default.", isChecked: true },
  {
    text: "Numbers have a range. Choices that depend on others use when, and per-parent values where the menu varies.",
  },
  { text: "The metric menu lists every metric that a task may be scored on, each with its direction." },
  { text: "The live check shows no error.", isChecked: true },
];

export const CHECKLISTS: Record<ProposalKind, ChecklistItem[]> = {
  benchmark: MANIFEST_CHECKLIST,
  extension: MANIFEST_CHECKLIST,
  task: [
    { text: "The env_config selects the scenario and the metric that the description speaks of." },
    { text: "A good policy can reach the target, and there are enough episodes to tell policies apart." },
    { text: "The live check shows no error.", isChecked: true },
  ],
};

export function isUndecided({ state }: { state: string }): boolean {
  return state === "checking" || state === "open";
}

/** Gives it trimmed. */
export function checkRemark(what: "description" | "comment", text: string): string {
  const remark = text.trim();
  if (remark === "") throw new BenchwrightError("bad-proposal", `A ${what} is needed, for the person who reads this.`);
  if (remark.length <= LONGEST_REMARK) return remark;
  throw new BenchwrightError("size-limit", `A ${what} has at most ${LONGEST_REMARK} characters.`);
}

const TITLES: Record<string, string> = { benchmark: "New benchmark", extension: "Extension of", task: "Task" };

export function titleOf({ kind, name }: Proposal): string {
  return `${TITLES[kind] ?? kind} ${name}`;
}

/** Labelled lines of a proposed task. */
export function describeTask({ name, task, quota, benchmarkDigest }: Proposal): [label: string, text: string][] {
  const terms = { task: taskOf(task), origin: "served", challenge: name, benchmark_digest: benchmarkDigest };
  return [...describeTerms(terms), ["quota", quota > 0 ? `${quota} for each submitter` : "none"]];
}

/** Every undecided one that the caller may see, and the latest others. With `all`, every one. */
export async function listProposals(client: EvaluatorClient, all = false): Promise<Proposal[]> {
  const found = new Map<string, Proposal>();
  for (let pageToken = ""; ; ) {
    const { proposals, nextPageToken } = await client.listProposals({ pageToken });
    for (const proposal of proposals) found.set(proposal.id, proposal);
    if (nextPageToken === "" || !(all || proposals.every(isUndecided))) return [...found.values()];
    pageToken = nextPageToken;
  }
}
