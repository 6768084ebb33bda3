import { printable } from "../../core/format-diagnostic.ts";
import { countFindings } from "../../doctor/describe.ts";
import { manifestChanges, NO_MANIFEST } from "../../manifest/changes.ts";
import type { GetProposalResponse, Proposal } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { describeTask, listProposals, titleOf } from "../../wire/proposal.ts";
import { describeChange, fileChanges } from "../../wire/proposal-files.ts";
import { taskOf } from "../../wire/terms.ts";
import { formatTable, printResult } from "../output.ts";
import { type ConnectionFlags, withEvaluator } from "./connection.ts";
import { formatRecords, printRecords, type Row } from "./records.ts";

function toRow({ id, kind, name, submitter, state, createdAt }: Proposal): Row {
  return { id, kind, name, submitter, state, created_at: createdAt };
}

/** Indented, so that no line of a user's text passes for one of ours. */
function quoted(lines: string[]): string {
  return lines.map((line) => `  ${printable(line.replaceAll("\t", "  "))}`).join("\n");
}

export function printReview(review: GetProposalResponse, json: boolean | undefined): void {
  const proposal = review.proposal as Proposal;
  const { id, state, submitter, description, comment, decidedBy, task, quota } = proposal;
  const base = review.baseManifestJson ? JSON.parse(review.baseManifestJson) : NO_MANIFEST;
  const result = {
    ...toRow(proposal),
    description,
    comment: comment || undefined,
    decided_by: decidedBy || undefined,
    benchmark_digest: proposal.benchmarkDigest,
    ...(task && { task: taskOf(task), quota }),
    manifest_changes: manifestChanges(base, JSON.parse(review.manifestJson)),
    file_changes: review.files && fileChanges(review),
    findings: review.findings.map(({ $typeName: _, ...finding }) => finding),
    trials: review.trials.map(({ benchmark, policy, nEpisodes, nSuccess }) => ({
      ...{ benchmark, policy, n_episodes: nEpisodes, n_success: nSuccess },
    })),
    obstacle: review.obstacle || undefined,
    effects: review.effects,
  };
  printResult(result, json, ({ manifest_changes: changes, file_changes: files = [], findings, trials }) => {
    const changeRows = changes.map(({ path, before, after }) => ({ manifest: path, before, after }));
    const found = findings.map(({ file, line, severity, message, code }) =>
      [file && (line ? `${file}:${line}` : file), severity, `${message} [${code}]`].filter(Boolean).join(": "),
    );
    const parts = [
      `${printable(`${titleOf(proposal)}, by ${submitter}: ${state}`)}\n${id}\n${quoted(description.split(/\r?\n/))}`,
      task && formatTable(describeTask(proposal).map((row) => row.map(printable))),
      ...files.map((file) => `${printable(file.path)}: ${describeChange(file)}\n${quoted(file.lines ?? [])}`.trimEnd()),
      changes.length > 0 && formatRecords("changes", changeRows),
      trials.length > 0 && formatRecords("trials", trials),
      found.length + trials.length > 0 && `Pre-check: ${countFindings(findings)}.\n${quoted(found)}`.trimEnd(),
      (review.obstacle ? [review.obstacle] : review.effects).map(printable).join("\n"),
      comment && `${printable(decidedBy)} wrote:\n${quoted(comment.split(/\r?\n/))}`,
    ];
    return parts.filter(Boolean).join("\n\n");
  });
}

export async function list({ evaluator, json }: ConnectionFlags): Promise<void> {
  printRecords("proposals", (await withEvaluator(evaluator, (client) => listProposals(client, true))).map(toRow), json);
}

export async function show(proposalId: string, { evaluator, json }: ConnectionFlags): Promise<void> {
  const review = await withEvaluator(evaluator, async (client) =>
    client.getProposal({ proposalId, withFiles: (await client.getInfo({})).role === "harness" }),
  );
  printReview(review, json);
}

export async function decide(
  method: "acceptProposal" | "returnProposal" | "withdrawProposal",
  proposalId: string,
  { evaluator, json, message }: ConnectionFlags & { message?: string },
): Promise<void> {
  const { proposal } = await withEvaluator<{ proposal?: Proposal }>(evaluator, (client) =>
    client[method]({ proposalId, comment: message }),
  );
  printRecords("proposals", proposal ? [toRow(proposal)] : [], json);
}
