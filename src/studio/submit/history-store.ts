import { create } from "zustand";
import { type EvaluatorClient, isUnanswered } from "../../wire/client.ts";
import type { Attempt } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { isFinal, watchAttempt } from "../../wire/submission.ts";

const PAGE_SIZE = 20;
/** An attempt is asked about each second. */
const SILENCE_MS = 4000;

interface HistoryState {
  /** Newest first. A submitter's own; everyone's for the harness. */
  attempts: Attempt[];
  /** Leads to older ones, if there are any. */
  olderToken: string;
  shownId?: string;
  /** By attempt, while the evaluator says nothing of it: when it last did. */
  lastHeard: Record<string, string | undefined>;
}

/** The connection that the history is of. */
export interface HistorySource {
  client: EvaluatorClient;
  /** Aborts when it is closed. */
  signal: AbortSignal;
  onCharge(): void;
  /** The evaluator answered, but would not say how an attempt goes. */
  onRefusal(error: unknown): void;
}

export const useHistory = create<HistoryState>(() => ({ attempts: [], olderToken: "", lastHeard: {} }));

let source: HistorySource | undefined;
let followed = new Set<string>();

/** Starts afresh, on another connection or on none. */
export function resetHistory(next?: HistorySource): void {
  source = next;
  followed = new Set();
  useHistory.setState(useHistory.getInitialState(), true);
}

export function findAttempt(id: string | undefined): Attempt | undefined {
  return useHistory.getState().attempts.find((attempt) => attempt.id === id);
}

function merge(news: Attempt[]): void {
  const byId = new Map(useHistory.getState().attempts.map((attempt) => [attempt.id, attempt]));
  for (const attempt of news) {
    const known = byId.get(attempt.id);
    // An answer may be overtaken by a later one.
    if (!known?.finishedAt || attempt.finishedAt) byId.set(attempt.id, attempt);
  }
  useHistory.setState({ attempts: [...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt)) });
}

function noteSilence(id: string, since: string | undefined): void {
  const { lastHeard } = useHistory.getState();
  if (lastHeard[id] !== since) useHistory.setState({ lastHeard: { ...lastHeard, [id]: since } });
}

/** Keeps an attempt current until it ends, through an outage of any length. */
async function follow({ client, signal, onCharge, onRefusal }: HistorySource, first: Attempt): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let last = first;
  function hear(attempt: Attempt): void {
    if (signal.aborted) return;
    const now = new Date().toISOString();
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || noteSilence(attempt.id, now), SILENCE_MS);
    noteSilence(attempt.id, undefined);
    merge([attempt]);
    if (attempt.challenge && (attempt.charged !== last.charged || isFinal(attempt.state))) onCharge();
    last = attempt;
  }
  hear(first);
  while (!isFinal(last.state) && !signal.aborted) {
    try {
      await watchAttempt(client, first.id, { signal, onProgress: hear });
    } catch (error) {
      if (!isUnanswered(error) && !signal.aborted) return onRefusal(error);
    }
  }
  clearTimeout(timer);
}

/** Adds attempts to the history, and follows those that have not ended. */
export function record(attempts: Attempt[]): void {
  if (!source) return;
  merge(attempts);
  for (const attempt of attempts) {
    if (isFinal(attempt.state) || followed.has(attempt.id)) continue;
    followed.add(attempt.id);
    const ids = followed;
    follow(source, attempt).then(() => ids.delete(attempt.id));
  }
}

async function readPages(pageToken: string, isEnough: (page: Attempt[]) => boolean): Promise<void> {
  if (!source) return;
  const { client, signal } = source;
  const { attempts, nextPageToken } = await client.listAttempts({ pageSize: PAGE_SIZE, pageToken }, { signal });
  if (signal.aborted) return;
  record(attempts);
  if (nextPageToken && !isEnough(attempts)) await readPages(nextPageToken, isEnough);
  else useHistory.setState({ olderToken: nextPageToken });
}

/** Reads what is new, and again all that is listed: a result may have been revealed, or an audit bundle opened. */
export function readHistory(): Promise<void> {
  const oldest = useHistory.getState().attempts.at(-1);
  return readPages("", (page) => !oldest || page.some(({ createdAt }) => createdAt <= oldest.createdAt));
}

export function readOlder(): Promise<void> {
  return readPages(useHistory.getState().olderToken, () => true);
}
