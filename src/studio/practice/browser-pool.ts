import { transfer } from "comlink";
import { BenchwrightError } from "../../document/error.ts";
import type { WorkerReply, WorkerTask } from "../../rollout/episode-host.ts";
import type { WorkerPool } from "../../rollout/episode-job.ts";
import { createWatchedPool } from "../../rollout/watched-pool.ts";
import { WorkerLink } from "../preview/worker-link.ts";

type EpisodeLink = WorkerLink<(task: WorkerTask) => Promise<WorkerReply>>;

function startWorker(): EpisodeLink {
  return new WorkerLink(
    new Worker(new URL("../../../workers/episode.ts", import.meta.url), { type: "module", name: "episode" }),
  );
}

/** A page's workers, for a caller that has at most `size` tasks out. They stay, since the engine's first steps are slow. */
export function createBrowserPool(size: number): WorkerPool {
  const idle: EpisodeLink[] = [];
  const closing = new AbortController();
  const pool = createWatchedPool({
    size,
    async send(task, signal) {
      const link = idle.pop() ?? startWorker();
      const reply = await link.call<WorkerReply>(
        (run) => run(transfer(task, [task.port])),
        AbortSignal.any([signal, closing.signal]),
      );
      idle.push(link);
      return reply;
    },
    async close() {
      closing.abort();
      for (const link of idle.splice(0)) link.end();
    },
  });

  /** An episode depends on nothing but its job, so one whose worker was lost is simply run again. */
  async function withSpare<Result>(task: () => Promise<Result>): Promise<Result> {
    try {
      return await task();
    } catch (error) {
      if (!(error instanceof BenchwrightError && error.code === "worker-lost")) throw error;
      idle.push(startWorker());
      return task();
    }
  }

  return {
    ...pool,
    plan: (setup, signal) => withSpare(() => pool.plan(setup, signal)),
    run: (setup, job, signal) => withSpare(() => pool.run(setup, job, signal)),
  };
}
