import { BenchwrightError, fromErrorReport, messageOf } from "../document/error.ts";
import type { WorkerNote, WorkerReply, WorkerTask } from "./episode-host.ts";
import type { EpisodeJob, EpisodeResult, RunPlan, RunSetup, WorkerPool } from "./episode-job.ts";
import type { Stage } from "./episode-runner.ts";

/** Carries tasks to workers that expose `createEpisodeHost`, one at a time to each. */
interface WorkerTransport {
  readonly size: number;
  /** On `signal` it drops the task from its queue or ends the worker that has it, and rejects. */
  send(task: WorkerTask, signal: AbortSignal): Promise<WorkerReply>;
  close(): Promise<void>;
}

const PATIENCE_SECONDS = 30;

class Stalled extends Error {
  readonly stage: Stage;

  constructor(stage: Stage) {
    super("The worker stalled.");
    this.stage = stage;
  }
}

/**
 * Calls `bark` once a worker that has reported a stage stays silent for too long, or its episode falls that far behind
 * one step a second. It counts ticks and reads no clock, so a laptop's sleep or a frozen tab is not held against a policy.
 */
function createWatchdog(bark: (stage: Stage) => void): { feed(stage: Stage): void; stop(): void } {
  let timer: ReturnType<typeof setInterval> | undefined;
  let latest: Stage = "loading";
  let [silent, running] = [0, 0];

  function tick(): void {
    const behind = ++running - (latest === "loading" ? 0 : latest);
    if (Math.max(++silent, behind) >= PATIENCE_SECONDS) bark(latest);
  }

  return {
    feed(stage) {
      latest = stage;
      silent = 0;
      if (stage === 0) running = 0;
      timer ??= setInterval(tick, 1000);
    },
    stop: () => clearInterval(timer),
  };
}

/**
 * A pool with a wall-clock watchdog, the backstop for what a script's budget of operations cannot see: long built-in
 * calls, and ONNX models. The worker is ended, and its episode counts as a `policy-timeout` at its start.
 */
export function createWatchedPool(transport: WorkerTransport): WorkerPool {
  const setupIds = new WeakMap<RunSetup, number>();
  let nextSetupId = 0;

  async function send(setup: RunSetup, job: EpisodeJob | undefined, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const setupId = setupIds.get(setup) ?? nextSetupId++;
    setupIds.set(setup, setupId);
    const stop = new AbortController();
    const cancel = (): void => stop.abort(signal?.reason);
    const watchdog = createWatchdog((stage) => stop.abort(new Stalled(stage)));
    const isWatched = ["script", "onnx", "reference"].includes(setup.policy.kind);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<WorkerNote>) => {
      if ("needs" in data) port1.postMessage(setup);
      else if (isWatched) watchdog.feed(data.stage);
    };
    signal?.addEventListener("abort", cancel);
    let reply: WorkerReply;
    try {
      reply = await transport.send({ setupId, job, port: port2 }, stop.signal);
    } catch (error) {
      stop.signal.throwIfAborted();
      throw new BenchwrightError("worker-lost", `A simulation worker stopped: ${messageOf(error)}`);
    } finally {
      signal?.removeEventListener("abort", cancel);
      port1.onmessage = null;
      port1.close();
      watchdog.stop();
    }
    if ("error" in reply) throw fromErrorReport(reply.error);
    return reply.value;
  }

  async function run(setup: RunSetup, job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult> {
    try {
      return (await send(setup, job, signal)) as EpisodeResult;
    } catch (error) {
      if (!(error instanceof Stalled)) throw error;
      const name = "entry" in setup.policy ? setup.policy.entry : "The reference policy";
      if (error.stage === "loading")
        throw new BenchwrightError("bad-policy", `${name} did not load in ${PATIENCE_SECONDS} s.`);
      const message = `${name} stalled for ${PATIENCE_SECONDS} s and was stopped.`;
      return (await send(setup, { ...job, forfeit: { code: "policy-timeout", message } }, signal)) as EpisodeResult;
    }
  }

  return {
    size: transport.size,
    run,
    plan: async (setup, signal) => (await send(setup, undefined, signal)) as RunPlan,
    close: () => transport.close(),
  };
}
