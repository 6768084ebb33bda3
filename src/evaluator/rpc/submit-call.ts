import type { MessageInitShape } from "@bufbuild/protobuf";
import { BenchwrightError } from "../../core/error.ts";
import { Mode, type SubmitRequest, type SubmitResponseSchema } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { digestRequest } from "../../wire/submission.ts";
import type { EvalMode } from "../hosting/hosted.ts";
import { isBaseline } from "../official/reference-policy.ts";
import { toFileMap } from "../official/submission.ts";
import { upgradeChallenge } from "../official/upgrade.ts";
import type { Services } from "../services.ts";
import type { Entry, StoredAttempt } from "../store/attempts.ts";
import type { Subject } from "../store/seed-sets.ts";
import type { Caller } from "../store/tokens.ts";
import { issueAgentToken } from "./access.ts";
import { toAttempt } from "./attempt-messages.ts";
import { pinRequestedTask } from "./benchmark-calls.ts";

type Reply = MessageInitShape<typeof SubmitResponseSchema>;

async function subjectOf(services: Services, caller: Caller, { subject }: SubmitRequest): Promise<Subject> {
  if (subject.case !== "challenge") return { pinned: await pinRequestedTask(services, caller, subject.value) };
  const { name, pinned } = await upgradeChallenge(services, services.store.challenges.get(subject.value));
  return { challenge: name, pinned };
}

function replyOf(services: Services, caller: Caller, attemptId: string): Reply {
  const stored = services.store.attempts.get(attemptId);
  const { mode, envId, finishedAt } = stored;
  const attempt = toAttempt(services, caller, stored);
  if (mode === "batch") return { attempt };
  return { attempt, envId, agentToken: finishedAt ? undefined : issueAgentToken(services, caller, envId, true) };
}

/** Opens an attempt, unless the same request has already opened one. */
export async function submit(services: Services, caller: Caller, request: SubmitRequest): Promise<Reply> {
  const { store, ledger, batches } = services;
  const { policy, requestId } = request;
  if (request.mode !== Mode.UNSPECIFIED && request.mode !== (policy ? Mode.BATCH : Mode.INTERACTIVE)) {
    throw new BenchwrightError("bad-policy", "A batch needs a policy, and a session takes none.");
  }
  const named = requestId ? { submitter: caller.name, id: requestId, digest: digestRequest(request) } : undefined;
  const earlier = named && store.requests.attemptOf(named);
  if (earlier) return replyOf(services, caller, earlier);
  const subject = await subjectOf(services, caller, request);
  // Its twin may have come in meanwhile. Nothing is awaited from here on.
  const twin = named && store.requests.attemptOf(named);
  if (twin) return replyOf(services, caller, twin);

  function open(entry: Entry, mode: EvalMode): StoredAttempt {
    const attempt = ledger.open(caller, entry, mode);
    if (named) store.requests.add(named, attempt.id);
    return attempt;
  }

  if (!policy) return store.database.transaction(() => replyOf(services, caller, open(subject, "interactive").id));
  const submission = { builtin: policy.builtin, entry: policy.entry, files: toFileMap(policy.files) };
  const { challenge } = subject;
  const unranked = challenge !== undefined && isBaseline(caller, store.challenges.get(challenge), submission);
  return replyOf(services, caller, batches.submit(submission, () => open({ ...subject, unranked }, "batch")).id);
}
