import { type Remote, wrap } from "comlink";

/** A worker crashed, or was ended for staying silent. */
export class WorkerLost extends Error {}

/** A worker behind Comlink whose calls always settle, even when it crashes or hangs. */
export class WorkerLink<Api> {
  private readonly api: Remote<Api>;
  private readonly life = new AbortController();

  constructor(private readonly worker: Worker) {
    this.api = wrap<Api>(worker);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.end(new WorkerLost(event.message ? `it crashed (${event.message})` : "its script did not load"));
    });
  }

  /** Aborts, with the reason, when the worker ends. */
  get ended(): AbortSignal {
    return this.life.signal;
  }

  /** `signal` ends the worker, since a call cannot be taken back. */
  async call<Result>(action: (api: Remote<Api>) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    this.ended.throwIfAborted();
    const settled = new AbortController();
    signal.addEventListener("abort", () => this.end(signal.reason), { signal: settled.signal });
    try {
      return await new Promise<Result>((resolve, reject) => {
        this.ended.addEventListener("abort", () => reject(this.ended.reason), { signal: settled.signal });
        action(this.api).then(resolve, reject);
      });
    } finally {
      settled.abort();
    }
  }

  end(reason?: unknown): void {
    this.worker.terminate();
    this.life.abort(reason);
  }
}
