import { wrap } from "comlink";
import { BenchwrightError, fromErrorReport } from "../../core/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import type { LanguageApi, LanguageHost } from "./language-host.ts";

type Ask = <Name extends keyof LanguageApi>(
  method: Name,
  ...parameters: Parameters<LanguageApi[Name]>
) => Promise<Awaited<ReturnType<LanguageApi[Name]>>>;

export class LanguageWorker {
  isStopped = false;
  readonly #worker = new Worker(new URL("../../../workers/language.ts", import.meta.url), {
    type: "module",
    name: "language",
  });
  readonly #host = wrap<LanguageHost>(this.#worker);
  readonly #waiting = new Set<(error: Error) => void>();
  #sent: FileMap = new Map();

  constructor() {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.stop(event.message ?? "Its script did not load.");
    };
  }

  /** Asks about `files`. The worker is sent what changed with the question, so an answer is never about other text. */
  about(files: FileMap): Ask {
    return (method, ...parameters) => {
      const changes = [...new Set([...files.keys(), ...this.#sent.keys()])]
        .filter((path) => files.get(path) !== this.#sent.get(path))
        .map((path) => [path, files.get(path)] as const);
      this.#sent = files;
      return new Promise((resolve, reject) => {
        this.#waiting.add(reject);
        this.#host
          .call(changes, method, ...parameters)
          .then(
            (reply) => ("error" in reply ? reject(fromErrorReport(reply.error)) : resolve(reply.value as never)),
            reject,
          )
          .finally(() => this.#waiting.delete(reject));
      });
    };
  }

  /** What it was working on rejects with `worker-lost`. */
  stop(cause: string): void {
    this.isStopped = true;
    this.#worker.terminate();
    for (const reject of this.#waiting)
      reject(new BenchwrightError("worker-lost", `The language worker stopped. ${cause}`));
  }
}

/** A worker that the browser kills says nothing, so a long silence counts as a crash. */
const PATIENCE_MS = 120_000;
let shared: LanguageWorker | undefined;

const askOnce: Ask = (method, ...parameters) => {
  if (!shared || shared.isStopped) shared = new LanguageWorker();
  const worker = shared;
  const watchdog = setTimeout(() => worker.stop("It gave no answer."), PATIENCE_MS);
  return worker
    .about(useWorkspace.getState().files)(method, ...parameters)
    .finally(() => clearTimeout(watchdog));
};

/** Asks about the workspace as it is now. If the worker crashes, a new one is asked, once. */
export const ask: Ask = (method, ...parameters) =>
  askOnce(method, ...parameters).catch((error) => {
    if (error.code !== "worker-lost") throw error;
    return askOnce(method, ...parameters);
  });
