import { BenchwrightError, fromErrorReport, messageOf } from "../document/error.ts";
import type { WorkerNote, WorkerReply, WorkerTask } from "./episode-host.ts";
import type { EpisodeJob, EpisodeResult, RunPlan, RunSetup, WorkerPool } from "./episode-job.ts";
import type { Stage } from "./episode-runner.ts";

/** Carries tasks to workers that expose `createEpisodeHost`, one at a time to each. */
export interface WorkerTransport {
  readonly size: number;
  /** On `signal` it drops the task from its queue or ends the worker that has it, and rejects. */
  send(task: WorkerTask, signal: AbortSignal): Promise<WorkerReply>;
  close(): Promise<void>;
}

const PATIENCE_MS = 30_000;
/** Added to an episode's whole allowance by each step, so that a policy cannot stall for a while at every one. */
const STEP_ALLOWANCE_MS = 1000;

class Stalled extends Error {
  readonly stage: Stage;

  constructor(stage: Stage) {
    super("The worker stalled.");
    this.stage = stage;
  }
}

/** Calls `bark` once a worker that has reported a stage stays silent for too long. */
function createWatchdog(patienceMs: number, bark: (stage: Stage) => void): { feed(stage: Stage): void; stop(): void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let started = 0;
  return {
    feed(stage) {
      const steps = stage === "loading" ? 0 : stage;
      if (steps === 0) started = performance.now();
      const overdraft = Math.max(0, performance.now() - started - steps * STEP_ALLOWANCE_MS);
      clearTimeout(timer);
      timer = setTimeout(() => bark(stage), patienceMs - overdraft);
    },
    stop: () => clearTimeout(timer),
  };
}

/**
 * A pool with a wall-clock watchdog, the backstop for what a script's budget of operations cannot see: long built-in
 * calls, and ONNX models. The worker is ended, and its episode counts as a `policy-timeout` at its start.
 */
export function createWatchedPool(transport: WorkerTransport, patienceMs = PATIENCE_MS): WorkerPool {
  const setupIds = new WeakMap<RunSetup, number>();
  let nextSetupId = 0;

  async function send(setup: RunSetup, job: EpisodeJob | undefined, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const setupId = setupIds.get(setup) ?? nextSetupId++;
    setupIds.set(setup, setupId);
    const stop = new AbortController();
    const cancel = (): void => stop.abort(signal?.reason);
    const watchdog = createWatchdog(patienceMs, (stage) => stop.abort(new Stalled(stage)));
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
      const seconds = patienceMs / 1000;
      if (error.stage === "loading") throw new BenchwrightError("bad-policy", `${name} did not load in ${seconds} s.`);
      const message = `${name} stalled for ${seconds} s and was stopped.`;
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
