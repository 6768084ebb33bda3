const LONGEST_WAIT_SECONDS = 15 * 60;
/** For each refusal in a row that names no time. A page may not read `Retry-After` unless the server exposes it. */
const BLIND_WAITS_SECONDS = [1, 5, 20, 60, 60, 120];
const SHORTEST_WAIT_SECONDS = 0.1;

/** A server's request to come back later. */
export class Throttled extends Error {
  constructor(
    status: number,
    readonly seconds?: number,
  ) {
    const asked = seconds === undefined ? "" : `, and asks for a wait of ${Math.ceil(seconds)} s`;
    super(`the server limits its rate (status ${status})${asked}`);
  }
}

/** `Retry-After` is a number of seconds or a date, which counts by the server's own clock. */
export function throttlingOf({ ok, status, headers }: Response): Throttled | undefined {
  const after = headers.get("retry-after") ?? "";
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  const seconds = /^\d+(\.\d+)?$/.test(after) ? Number(after) : (Date.parse(after) - now) / 1000;
  if (Number.isNaN(seconds)) return status === 429 ? new Throttled(status) : undefined;
  return ok ? undefined : new Throttled(status, Math.max(seconds, 0));
}

export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(end, milliseconds);
    signal.addEventListener("abort", end);
    function end(): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      if (signal.aborted) reject(signal.reason);
      else resolve();
    }
  });
}

/** Holds back all requests to one server while it asks for a wait. */
export class RateLimit {
  #resumesAt = 0;
  /** Since the last answer. */
  #waits = 0;

  /** Throws `Throttled` where the wait is too long, or waiting does not help. */
  async send<T>(request: () => Promise<T>, signal: AbortSignal, onWait?: (seconds: number) => void): Promise<T> {
    for (;;) {
      while (Date.now() < this.#resumesAt) await pause(this.#resumesAt - Date.now(), signal);
      const resumedAt = this.#resumesAt;
      try {
        const answer = await request();
        this.#waits = 0;
        return answer;
      } catch (error) {
        if (!(error instanceof Throttled) || (error.seconds ?? 0) > LONGEST_WAIT_SECONDS) throw error;
        // Requests that were under way together are refused together, and share one wait.
        const isFirst = this.#resumesAt === resumedAt;
        if (isFirst && this.#waits === BLIND_WAITS_SECONDS.length) throw error;
        const blind = isFirst ? BLIND_WAITS_SECONDS[this.#waits++] : 0;
        const seconds = Math.max(error.seconds ?? blind, SHORTEST_WAIT_SECONDS);
        this.#resumesAt = Math.max(this.#resumesAt, Date.now() + seconds * 1000);
        if (isFirst) onWait?.(seconds);
      }
    }
  }
}
