import { BenchwrightError, fromErrorReport, messageOf } from "../../core/error.ts";
import type { EpisodeJob, EpisodeResult } from "../episode-job.ts";
import type { RunSetup } from "../run-setup.ts";
import type { WorkerNote, WorkerReply, WorkerTask } from "./episode-host.ts";
import { type CpuClock, type Watch, watchEpisode } from "./watchdog.ts";

/**
 * Carries a task to an idle worker that exposes `playTask`. On `signal` it drops the task from its queue or ends
 * the worker that has it, and rejects.
 */
export type Send = (task: WorkerTask, signal: AbortSignal) => Promise<WorkerReply>;

/** Plays an episode on a thread or on a page's worker, under the watchdog. */
export function runWatched(
  send: Send,
  setup: RunSetup,
  job: EpisodeJob,
  { signal, cpuClock }: { signal?: AbortSignal; cpuClock?: CpuClock } = {},
): Promise<EpisodeResult> {
  async function play(job: EpisodeJob, watch: Watch): Promise<EpisodeResult> {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<WorkerNote>) => {
      if ("phase" in data) return watch.feed(data.phase);
      if (data.needsSetup) port1.postMessage(setup);
      watch.start(cpuClock);
    };
    let reply: WorkerReply;
    try {
      reply = await send({ key: setup.key, job, port: port2 }, watch.signal);
    } catch (error) {
      throw new BenchwrightError("worker-lost", `A simulation worker stopped: ${messageOf(error)}`);
    } finally {
      port1.onmessage = null;
      port1.close();
    }
    if ("error" in reply) throw fromErrorReport(reply.error);
    return reply.value;
  }
  return watchEpisode(play, setup, job, signal);
}
