import { setTimeout as delay } from "node:timers/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { noSuchFile, readAuthoredFile } from "../../catalog/authored-file.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { invalidBenchmark } from "../../catalog/spec-benchmark.ts";
import { hasErrors } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { type EvaluatorClient, retryUnanswered } from "../../wire/client.ts";
import type { GetProposalResponse, ProposeRequestSchema } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { CHECKLISTS, type ProposalKind } from "../../wire/proposal.ts";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import { inputFiles } from "../user-files.ts";
import { type ConnectionFlags, withEvaluator } from "./connection.ts";
import { printReview } from "./review.ts";
import { readTaskFile } from "./task-file.ts";

const POLL_MS = 250;

interface ProposeFlags extends ConnectionFlags {
  message: string;
  confirm?: boolean;
  wait: boolean;
  quota?: number;
}

type Content = MessageInitShape<typeof ProposeRequestSchema>["content"];

function checkConfirmed(kind: ProposalKind, { confirm }: ProposeFlags): void {
  if (confirm) return;
  const items = CHECKLISTS[kind].filter(({ isChecked }) => !isChecked).map(({ text }) => `[ ] ${text}`);
  throw new BenchwrightError("bad-proposal", ["Go through this checklist, then add --confirm:", ...items].join("\n"));
}

async function send(client: EvaluatorClient, content: Content, flags: ProposeFlags): Promise<void> {
  const { proposal } = await client.propose({ content, description: flags.message, checklistConfirmed: true });
  const read = (): Promise<GetProposalResponse> =>
    retryUnanswered(() => client.getProposal({ proposalId: proposal?.id }));
  if (flags.wait) console.error(`Proposed as ${proposal?.id}. Waiting for the pre-check.`);
  let review = await read();
  while (flags.wait && review.proposal?.state === "checking") review = await delay(POLL_MS).then(read);
  printReview(review, flags.json);
  if (review.proposal?.state === "failed") process.exitCode = 1;
}

export async function proposeFiles(kind: "benchmark" | "extension", path: string, flags: ProposeFlags): Promise<void> {
  if (/\.(py|m?[jt]s)(:\w+)?$/i.test(path))
    throw new BenchwrightError("bad-proposal", `${path} is code. Only an evaluator's operator can serve an adapter.`);
  const { bundle } = await openBenchmark(path, inputFiles);
  if (bundle?.provider !== "spec") throw new BenchwrightError("bad-proposal", `${path} is not a spec or a suite file.`);
  checkConfirmed(kind, flags);
  await withEvaluator(flags.evaluator, (client) =>
    send(client, { case: kind, value: toBenchmarkFiles(bundle) }, flags),
  );
}

export async function proposeManifest(benchmark: string, path: string, flags: ProposeFlags): Promise<void> {
  const { document } = (await readAuthoredFile(inputFiles, path)) ?? {};
  if (!document) throw noSuchFile(path);
  if (hasErrors(document.diagnostics)) throw invalidBenchmark(path, document.diagnostics);
  checkConfirmed("extension", flags);
  const value = { benchmark, manifestJson: JSON.stringify(document.value ?? null) };
  await withEvaluator(flags.evaluator, (client) => send(client, { case: "manifest", value }, flags));
}

export async function proposeTask(name: string, path: string, flags: ProposeFlags): Promise<void> {
  const { task, ownBenchmark } = await readTaskFile(path);
  checkConfirmed("task", flags);
  await withEvaluator(flags.evaluator, async (client) => {
    const benchmark = ownBenchmark?.summary.name ?? task.benchmark;
    const [served] = (await client.listBenchmarks({ name: benchmark })).benchmarks;
    if (ownBenchmark && served.digest !== ownBenchmark.digest) {
      const message = `${path} is on your own ${benchmark}, which differs from the one that is served. Propose that first.`;
      throw new BenchwrightError("benchmark-differs", message);
    }
    const { envConfig, nEpisodes, target, baseline } = task;
    const value = { name, quota: flags.quota, task: { benchmark, envConfig, nEpisodes, target, baseline } };
    await send(client, { case: "task", value }, flags);
  });
}
