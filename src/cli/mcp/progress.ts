import type { ServerContext } from "@modelcontextprotocol/server";

/** Well inside the 60 s after which clients give up. */
const INTERVAL_MS = 1000;

export interface CallProgress {
  /** `done` never falls. */
  report(message: string, done?: number, total?: number): void;
  end(): void;
}

/** Tells a client that asked for it how far its call is, and keeps telling while one episode takes long. */
export function followCall({ _meta, notify }: ServerContext["mcpReq"]): CallProgress {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { report() {}, end() {} };
  let state: { message?: string; done: number; total?: number } = { done: 0 };
  let repeats = 0;
  let sentAt = Number.NEGATIVE_INFINITY;

  function send(): void {
    const { message, done, total } = state;
    // The protocol wants each figure above the last, so one that stands still creeps towards the next.
    const progress = done + repeats / (repeats + 100);
    if (progress > (total ?? progress)) return;
    repeats++;
    sentAt = Date.now();
    const params = { progressToken, progress, total, message };
    // A client that has gone needs no word of it.
    notify({ method: "notifications/progress", params }).catch(() => undefined);
    timer.refresh();
  }

  const timer = setInterval(send, INTERVAL_MS);
  return {
    report(message, done = state.done, total) {
      if (done > state.done) repeats = 0;
      const learnsTotal = total !== state.total;
      state = { message, done, total };
      // Work on this thread holds the timer up.
      if (learnsTotal || Date.now() - sentAt >= INTERVAL_MS) send();
    },
    end: () => clearInterval(timer),
  };
}
