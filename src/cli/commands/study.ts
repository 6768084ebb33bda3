import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import type { Command } from "commander";
import { MOST_WORKERS } from "../../runs/limits.ts";
import { wholeNumber } from "../arguments.ts";
import type { StudyFlags } from "../study/run-study.ts";

export function register(program: Command): void {
  program
    .command("study")
    .description("run policies on benchmarks and sweeps, and write tables and a report")
    .argument("<file>", "a study file")
    .requiredOption("--out <folder>", "for the tables, the report and the stored episodes")
    .option("--resume", "reuse the stored episodes of policy servers and Python classes too")
    .option("--workers <n>", "threads (default: one for each core)", wholeNumber(1, MOST_WORKERS))
    .option("--queue <url>", "play on the workers of this redis:// address")
    .option("--json", "print the summary as JSON")
    .action(async (file: string, flags: StudyFlags) => {
      const { workers: size = availableParallelism() } = flags;
      // Threads load the engine on the other cores while this one checks the study.
      const early = Math.min(size, availableParallelism() - 1 || 1);
      const pool =
        flags.queue === undefined
          ? (await import("../../runs/pools/thread-pool.node.ts")).createThreadPool({ size, early })
          : await (await import("../study/queue.ts")).openQueue(flags.queue);
      const stopped = new AbortController();
      // Each adapter listens.
      setMaxListeners(0, stopped.signal);
      try {
        await (await import("../study/run-study.ts")).runStudy(file, flags, pool, stopped.signal);
      } finally {
        stopped.abort();
        await pool.close();
      }
    });
}
