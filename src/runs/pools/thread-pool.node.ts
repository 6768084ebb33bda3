import { availableParallelism } from "node:os";
import type { TransferListItem } from "node:worker_threads";
import { Piscina } from "piscina";
import type { EpisodePool } from "./pool.ts";
import { runWatched, type Send } from "./port-worker.ts";
import type { CpuClock } from "./watchdog.ts";

interface ThreadPoolOptions {
  /** One for each core by default. */
  size?: number;
  /** So many start now, and the others as episodes need them. Without it, the first episode starts them all. */
  early?: number;
  /** The built worker, for code that does not itself run from `dist/node/`. */
  workerFile?: string;
}

const BUILT_WORKER = "./episode-worker.js";

/** Node 20 has no clock for one thread. The system shares cores evenly, so each that is busy has had as much. */
function threadClock(countBusy: () => number): CpuClock {
  let [total, each] = [0, 0];
  return () => {
    const { user, system } = process.cpuUsage();
    const now = (user + system) / 1e6;
    each += (now - total) / Math.max(1, countBusy());
    total = now;
    return each;
  };
}

export function createThreadPool(options: ThreadPoolOptions = {}): EpisodePool {
  const { size = availableParallelism(), early, workerFile = new URL(BUILT_WORKER, import.meta.url).href } = options;
  let threads: Piscina | undefined;

  function start(): Piscina {
    // A thread stays for good, since the engine's first steps are slow. It must see its event loop to hear its port.
    threads ??= new Piscina({
      filename: workerFile,
      minThreads: early ?? size,
      maxThreads: size,
      idleTimeout: Infinity,
      atomics: "disabled",
      // The caller's own flags, such as --input-type, would keep a thread from starting.
      execArgv: [],
      // A thread that dies with a task rejects that task. One that dies idle is replaced, and is no one's concern.
    }).on("error", () => {});
    return threads;
  }

  if (early) start();
  const send: Send = (task, signal) =>
    start().run(task, { signal, transferList: [task.port as unknown as TransferListItem] });
  let running = 0;
  const cpuClock = threadClock(() => Math.min(running, size));
  return {
    size,
    run(setup, job, signal) {
      running++;
      return runWatched(send, setup, job, { signal, cpuClock }).finally(() => running--);
    },
    close: async () => threads?.destroy(),
  };
}
