import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { create as createStore } from "zustand";
import { requireActions } from "../../policy/create-policy.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import { type EvaluatorClient, explainCallFailure } from "../../wire/client.ts";
import { SubmitRequestSchema, type SubmitResponse } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { playAttempt } from "../../wire/play-session.ts";
import { digestRequest, isFinal, toSubmittedPolicy } from "../../wire/submission.ts";
import { advise } from "./evaluator-store.ts";
import { findAttempt, record, useHistory } from "./history-store.ts";

/** Kept for the tab, so that it outlives a reload. */
const LAST_SENT = "benchwright.1.submitted";

export type SubjectMessage = MessageInitShape<typeof SubmitRequestSchema>["subject"];
type Server = Extract<PolicyChoice, { kind: "openpi" }>;

interface Sent {
  digest: string;
  requestId: string;
  /** Absent until the evaluator's answer arrives. */
  attemptId?: string;
}

/** An interactive session that this page plays or has played. */
interface Session {
  url: string;
  isPlaying: boolean;
  /** What last went wrong on this side. The evaluator knows only that an episode was abandoned. */
  trouble?: string;
}

/** By attempt. */
export const useSessions = createStore<Record<string, Session | undefined>>(() => ({}));

export function playsAny(sessions: Record<string, Session | undefined>): boolean {
  return Object.values(sessions).some((session) => session?.isPlaying);
}

addEventListener("beforeunload", (event) => playsAny(useSessions.getState()) && event.preventDefault());

async function play(client: EvaluatorClient, entered: SubmitResponse, id: string, server: Server): Promise<void> {
  let session: Session = { url: server.url, isPlaying: true };
  function note(news: Partial<Session>): void {
    session = { ...session, ...news };
    useSessions.setState({ [id]: session });
  }
  note({});
  const ended = new AbortController();
  const unsubscribe = useHistory.subscribe(() => findAttempt(id)?.finishedAt && ended.abort());
  try {
    await playAttempt(client, entered, {
      signal: ended.signal,
      async loadPolicy(env) {
        requireActions({ env });
        return (await import("../../policy/openpi/openpi-policy.ts")).openpiPolicy(server.url, server.settings, env);
      },
      onEpisode: (done, _, fault) => fault && note({ trouble: `Episode ${done} was abandoned: ${fault.message}` }),
    });
  } catch (error) {
    // The attempt itself says why it was cancelled or expired.
    if (explainCallFailure(error).code !== "attempt-over") note({ trouble: advise(error) });
  }
  unsubscribe();
  note({ isPlaying: false });
}

/** The last request again, while its answer is missing or its attempt is under way. Otherwise a new one. */
function nameRequest(digest: string): Sent {
  const last: Sent | null = JSON.parse(sessionStorage.getItem(LAST_SENT) ?? "null");
  const attempt = findAttempt(last?.attemptId);
  const isOpen = !last?.attemptId || (attempt && !isFinal(attempt.state));
  return last?.digest === digest && isOpen ? last : { digest, requestId: bytesToHex(randomBytes(16)) };
}

/** Submits a batch, or begins a session for a policy server. Returns false where it had been submitted already. */
export async function sendAttempt(
  client: EvaluatorClient,
  subject: SubjectMessage,
  policy: PolicyChoice,
): Promise<boolean> {
  const server = policy.kind === "openpi" ? policy : undefined;
  const request = create(SubmitRequestSchema, { subject, policy: server ? undefined : toSubmittedPolicy(policy) });
  const sent = nameRequest(`${digestRequest(request)} ${server?.url}`);
  sessionStorage.setItem(LAST_SENT, JSON.stringify(sent));
  const listed = new Set(useHistory.getState().attempts.map(({ id }) => id));
  const entered = await client.submit({ ...request, requestId: sent.requestId });
  const { attempt } = entered;
  if (!attempt) return true;
  sessionStorage.setItem(LAST_SENT, JSON.stringify({ ...sent, attemptId: attempt.id }));
  record([attempt]);
  useHistory.setState({ shownId: attempt.id });
  if (server && !useSessions.getState()[attempt.id]?.isPlaying) play(client, entered, attempt.id, server);
  return !listed.has(attempt.id);
}
