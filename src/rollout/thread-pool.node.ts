import { availableParallelism } from "node:os";
import type { TransferListItem } from "node:worker_threads";
import { Piscina } from "piscina";
import type { WorkerPool } from "./episode-job.ts";
import { createWatchedPool } from "./watched-pool.ts";

interface ThreadPoolOptions {
  /** One for each core by default. */
  size?: number;
  /** The built worker, for code that does not itself run from `dist/node/`. */
  workerFile?: string;
}

const BUILT_WORKER = "./episode-worker.js";

export function createThreadPool(options: ThreadPoolOptions = {}): WorkerPool {
  const { size = availableParallelism(), workerFile = new URL(BUILT_WORKER, import.meta.url).href } = options;
  // A thread stays for good, since the engine's first steps are slow. It must see its event loop to hear its port.
  const threads = new Piscina({
    filename: workerFile,
    minThreads: size,
    maxThreads: size,
    atomics: "disabled",
    // The caller's own flags, such as --input-type, would keep a thread from starting.
    execArgv: [],
  });
  // A thread that dies with a task rejects that task. One that dies idle is replaced, and is no one's concern.
  threads.on("error", () => {});
  return createWatchedPool({
    size,
    send: (task, signal) => threads.run(task, { signal, transferList: [task.port as unknown as TransferListItem] }),
    close: () => threads.destroy(),
  });
}
