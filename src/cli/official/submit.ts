import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { openBenchmark } from "../../catalog/open.ts";
import { BenchwrightError } from "../../core/error.ts";
import { printable } from "../../core/format-diagnostic.ts";
import type { Benchmark } from "../../env/benchmark.ts";
import { createPolicy } from "../../policy/create-policy.ts";
import { isPrivileged, type PolicyChoice } from "../../policy/policy-choice.ts";
import { readPolicy } from "../../policy/read-policy.ts";
import { findReference, refuseReference } from "../../policy/reference-files.ts";
import { policyKey } from "../../runs/episode-store.ts";
import { type EvaluatorClient, retryUnanswered } from "../../wire/client.ts";
import {
  type Attempt,
  type Challenge,
  Mode,
  type SubmitRequestSchema,
  type SubmitResponse,
} from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { playAttempt } from "../../wire/play-session.ts";
import { toSubmittedPolicy, watchAttempt } from "../../wire/submission.ts";
import { inputFiles, prepareOutputs } from "../user-files.ts";
import { checkNotFailed, printAttempt } from "./attempt-report.ts";
import { type ConnectionFlags, withEvaluator } from "./connection.ts";
import { isFolder, readFolder } from "./read-folder.ts";
import { readTaskFile } from "./task-file.ts";

export interface SubmitFlags extends ConnectionFlags {
  policy: string;
  policyConfig?: string;
  mode?: "batch" | "interactive";
  receipt?: string;
  requestId?: string;
  wait: boolean;
}

interface Entry {
  subject: MessageInitShape<typeof SubmitRequestSchema>["subject"];
  modes: Mode[];
  ownBenchmark?: Benchmark;
  challenge?: Challenge;
}

async function findEntry(client: EvaluatorClient, taskOrChallenge: string): Promise<Entry> {
  const isFile = statSync(taskOrChallenge, { throwIfNoEntry: false })?.isFile();
  if (isFile || /\.(ya?ml|json)$/i.test(taskOrChallenge)) {
    const { task, ownBenchmark } = await readTaskFile(taskOrChallenge);
    const modes = ownBenchmark
      ? [Mode.BATCH]
      : (await client.listBenchmarks({ name: task.benchmark })).benchmarks[0].modes;
    return { subject: { case: "task", value: task }, modes, ownBenchmark };
  }
  const challenge = (await client.listChallenges({})).challenges.find(({ name }) => name === taskOrChallenge);
  if (challenge) return { subject: { case: "challenge", value: challenge.name }, modes: challenge.modes, challenge };
  const message = `"${taskOrChallenge}" is neither a task file nor a challenge. See: benchwright challenge list`;
  throw new BenchwrightError("not-found", message);
}

function showProgress(done: number, total: number): void {
  if (process.stderr.isTTY) process.stderr.write(done < total ? `${done}/${total} hidden episodes\r` : "\x1b[K");
}

/** In a session the evaluator sees only actions, so it cannot make this check itself. */
function checkNotReference({ name, references }: Challenge, choice: PolicyChoice): void {
  const copy = "files" in choice ? findReference(choice.files, references) : undefined;
  if (copy !== undefined || choice.kind === "reference") throw refuseReference(name, copy);
}

/** With an id, a request whose answer was lost is safe to send again. */
function send(
  client: EvaluatorClient,
  request: MessageInitShape<typeof SubmitRequestSchema>,
  requestId: string = randomUUID(),
): Promise<SubmitResponse> {
  return retryUnanswered(() => client.submit({ ...request, requestId }));
}

async function playLocally(
  client: EvaluatorClient,
  entry: Entry,
  choice: PolicyChoice,
  requestId?: string,
): Promise<Attempt | undefined> {
  if (entry.challenge) checkNotReference(entry.challenge, choice);
  const isShared = requestId !== undefined;
  const localPolicy = isShared ? await policyKey(choice, inputFiles) : undefined;
  const entered = await send(client, { subject: entry.subject, mode: Mode.INTERACTIVE, localPolicy }, requestId);
  const { benchmark = "", envConfig = {} } = entered.attempt?.task ?? {};
  let local: Benchmark | undefined;
  await playAttempt(client, entered, {
    isShared,
    async loadPolicy(env) {
      if (choice.kind === "reference") local ??= entry.ownBenchmark ?? (await openBenchmark(benchmark, inputFiles));
      const scenario = local?.select(envConfig).scenarios.find(({ name }) => name === env.name);
      return createPolicy(choice, { env, scenario });
    },
    onEpisode(done, total, fault) {
      if (fault) console.error(`Episode ${done} of ${total} is abandoned: ${printable(fault.message)}`);
      showProgress(done, total);
    },
  });
  return entered.attempt;
}

async function enter(client: EvaluatorClient, entry: Entry, flags: SubmitFlags): Promise<Attempt | undefined> {
  const { subject, modes } = entry;
  const isName = ["zero", "random", "reference"].includes(flags.policy);
  if (!isName && isFolder(flags.policy)) {
    const mode = flags.mode === "interactive" ? Mode.INTERACTIVE : Mode.BATCH;
    const files = await readFolder(flags.policy);
    await prepareOutputs([flags.receipt, "receipt"]);
    return (await send(client, { subject, mode, policy: { files } }, flags.requestId)).attempt;
  }
  const choice = await readPolicy(flags.policy, inputFiles, flags.policyConfig);
  await prepareOutputs([flags.receipt, "receipt"]);
  if (isPrivileged(choice)) {
    throw new BenchwrightError(
      "privileged-policy",
      `${flags.policy} reads the simulator, so it is not available officially.`,
    );
  }
  const runsHere = choice.kind === "openpi" || choice.kind === "python";
  const mode = flags.mode ?? (!runsHere && modes.includes(Mode.BATCH) ? "batch" : "interactive");
  if (mode === "interactive") return playLocally(client, entry, choice, flags.requestId);
  return (await send(client, { subject, policy: toSubmittedPolicy(choice) }, flags.requestId)).attempt;
}

export async function submit(taskOrChallenge: string, flags: SubmitFlags): Promise<void> {
  // Before any connection, and again once the inputs are known.
  await prepareOutputs([flags.receipt, "receipt"]);
  await withEvaluator(flags.evaluator, async (client) => {
    const entered = await enter(client, await findEntry(client, taskOrChallenge), flags);
    if (!entered) throw new BenchwrightError("internal", "The evaluator's answer names no attempt.");
    if (!flags.wait && entered.mode === Mode.BATCH) return printAttempt(entered, flags);
    console.error(`Submitted as ${entered.id}.`);
    let told = entered.reason;
    const onProgress = ({ episodesDone, episodesTotal, reason, finishedAt, resultWithheld }: Attempt): void => {
      if (reason && reason !== told && !finishedAt) console.error(printable(reason));
      told = reason;
      showProgress(resultWithheld ? episodesTotal : episodesDone, episodesTotal);
    };
    const attempt = await watchAttempt(client, entered.id, { onProgress });
    checkNotFailed(attempt);
    await printAttempt(attempt, flags);
  });
}
