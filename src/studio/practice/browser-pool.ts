import { transfer } from "comlink";
import pLimit from "p-limit";
import { BenchwrightError } from "../../core/error.ts";
import type { playTask, WorkerReply, WorkerTask } from "../../runs/pools/episode-host.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { runWatched } from "../../runs/pools/port-worker.ts";
import { WorkerLink } from "../preview/worker-link.ts";

type EpisodeLink = WorkerLink<typeof playTask>;

function startWorker(): EpisodeLink {
  return new WorkerLink(
    new Worker(new URL("../../../workers/episode.ts", import.meta.url), { type: "module", name: "episode" }),
  );
}

/** A page's workers, for a caller that has no task out at the close. They stay, since the engine's first steps are slow. */
export function createBrowserPool(size: number): EpisodePool {
  const idle: EpisodeLink[] = [];

  async function send(task: WorkerTask, signal: AbortSignal): Promise<WorkerReply> {
    const link = idle.pop() ?? startWorker();
    const reply = await link.call<WorkerReply>((run) => run(transfer(task, [task.port])), signal);
    idle.push(link);
    return reply;
  }

  // A study's cells overlap, and together ask for more episodes than there are workers.
  const inTurn = pLimit(size);
  return {
    size,
    run: (setup, job, signal) =>
      inTurn(() =>
        runWatched(send, setup, job, { signal }).catch((error) => {
          if (!(error instanceof BenchwrightError && error.code === "worker-lost")) throw error;
          // An episode depends on nothing but its job, so one whose worker was lost is simply run again.
          idle.push(startWorker());
          return runWatched(send, setup, job, { signal });
        }),
      ),
    async close() {
      for (const link of idle.splice(0)) link.end();
    },
  };
}
