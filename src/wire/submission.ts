import { create } from "@bufbuild/protobuf";
import { BenchwrightError } from "../core/error.ts";
import type { BenchmarkBundle } from "../env/benchmark.ts";
import { digestBytes, digestFiles } from "../files/digest.ts";
import { encodeText } from "../files/file-source.ts";
import type { PolicyChoice } from "../policy/policy-choice.ts";
import { canonicalJson } from "../records/receipt.ts";
import { type EvaluatorClient, retryUnanswered } from "./client.ts";
import { EvalState } from "./gen/ale/v1/ale_env_pb.ts";
import {
  type Attempt,
  type BenchmarkFiles,
  BenchmarkFilesSchema,
  type SubmitRequest,
  type SubmittedPolicy,
  SubmittedPolicySchema,
} from "./gen/ale/v1/evaluator_pb.ts";

const POLL_MS = { first: 50, longest: 1000 };

export function toBenchmarkFiles({ entry, files }: BenchmarkBundle): BenchmarkFiles {
  return create(BenchmarkFilesSchema, { entry, files: Object.fromEntries(files) });
}

/** A policy for a batch. Throws for those that an evaluator does not run. */
export function toSubmittedPolicy(policy: PolicyChoice): SubmittedPolicy {
  if ("files" in policy) {
    return create(SubmittedPolicySchema, { entry: policy.entry, files: Object.fromEntries(policy.files) });
  }
  if (policy.kind === "python") {
    throw new BenchwrightError("bad-policy", "An evaluator never runs submitted Python. Use the interactive mode.");
  }
  if ("url" in policy) {
    throw new BenchwrightError("bad-policy", `${policy.url} runs on your side, so it needs the interactive mode.`);
  }
  return create(SubmittedPolicySchema, { builtin: policy.kind });
}

/** The same for two requests that ask for the same attempt. Evaluators store it, so it must not change. */
export function digestRequest({ subject, policy, localPolicy }: SubmitRequest): string {
  const digest = (files: Record<string, Uint8Array>): string => digestFiles(new Map(Object.entries(files)));
  const task = subject.case === "task" ? subject.value : undefined;
  const own = task?.benchmarkFiles;
  const asked = [
    task ? [task.benchmark, task.envConfig ?? {}, task.nEpisodes, `${task.target} ${task.baseline}`] : [subject.value],
    own ? [own.entry, digest(own.files)] : [],
    policy ? [policy.builtin, policy.entry, digest(policy.files)] : [],
    ...(localPolicy ? [localPolicy] : []),
  ];
  return digestBytes(encodeText(canonicalJson(asked)));
}

export function isFinal(state: EvalState): boolean {
  return state === EvalState.DONE || state === EvalState.FAILED || state === EvalState.CANCELLED;
}

/** Resolves with the attempt once it is done, failed or cancelled. `signal` stops the watching, not the attempt. */
export async function watchAttempt(
  client: EvaluatorClient,
  attemptId: string,
  { onProgress, signal }: { onProgress?: (attempt: Attempt) => void; signal?: AbortSignal } = {},
): Promise<Attempt> {
  for (let pause = POLL_MS.first; ; pause = Math.min(pause * 1.3, POLL_MS.longest)) {
    // A batch outlives a restart of its evaluator, so the watcher waits one out.
    const { attempt } = await retryUnanswered(() => client.getAttempt({ attemptId }, { signal }));
    if (attempt) onProgress?.(attempt);
    if (attempt && isFinal(attempt.state)) return attempt;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** The text of an attempt's audit bundle. Its seed set must be retired. */
export async function fetchAuditBundle(client: EvaluatorClient, attemptId: string): Promise<string> {
  let bundle = "";
  for await (const { text } of client.getAuditBundle({ attemptId })) bundle += text;
  return bundle;
}
