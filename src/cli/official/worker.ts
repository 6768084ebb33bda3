import { DEFAULT_LIMITS } from "../../evaluator/limits.ts";
import { startWorker } from "../../evaluator/queue/worker.ts";
import { MemoryBudget } from "../../evaluator/sharing/memory-budget.ts";
import { ProcessPool } from "../../evaluator/sharing/process-pool.ts";
import { createLog } from "../../evaluator/telemetry.ts";
import { printResult } from "../output.ts";
import { logToStandardError, queueAt, untilStopped } from "./service.ts";

export interface WorkerFlags {
  queue: string;
  workers?: number;
  logLevel: string;
  json?: boolean;
}

const LINGER_MS = 1000;

export async function work(flags: WorkerFlags): Promise<void> {
  const options = queueAt(flags.queue);
  const pool = new ProcessPool(new MemoryBudget(DEFAULT_LIMITS), flags.workers);
  try {
    const worker = await startWorker(options, pool, createLog(logToStandardError(flags.logLevel)));
    const stopped = untilStopped(worker.failure);
    const ready = { queue: worker.queue, threads: pool.size };
    printResult(ready, flags.json, ({ queue }) => `The worker is ready for episodes from ${queue}`);
    await stopped.finally(worker.close);
  } finally {
    await pool.close();
    // While Redis is away, BullMQ keeps its timers and waits for ever.
    setTimeout(() => process.exit(), LINGER_MS).unref();
  }
}
