import type { Benchmark, BenchmarkBundle } from "../benchmark/benchmark.ts";
import { type ErrorReport, toErrorReport } from "../document/error.ts";
import type { EpisodeJob, EpisodeResult, RunPlan, RunSetup } from "./episode-job.ts";
import { EpisodeRunner, type Stage } from "./episode-runner.ts";

/** What a pool sends to a worker. `port` must be transferred. */
export interface WorkerTask {
  /** Stands for a setup, which crosses only to a worker that asks for it. */
  setupId: number;
  /** Without one, the answer is the setup's plan. */
  job?: EpisodeJob;
  port: MessagePort;
}

/** What a worker sends over a task's port. The first is answered with the setup; the second feeds the watchdog. */
export type WorkerNote = { needs: "setup" } | { stage: Stage };

export type WorkerReply = { value: EpisodeResult | RunPlan } | { error: ErrorReport };

/** The runs that a worker keeps ready. Each holds a compiled scene. */
const MOST_RUNS = 4;
const PULSE_MS = 200;

function askForSetup(port: MessagePort): Promise<RunSetup> {
  return new Promise((resolve) => {
    port.onmessage = (event: MessageEvent<RunSetup>) => resolve(event.data);
    port.postMessage({ needs: "setup" } satisfies WorkerNote);
  });
}

function pulseTo(port: MessagePort): (stage: Stage) => void {
  let last = 0;
  return (stage) => {
    const now = performance.now();
    if (typeof stage === "number" && stage > 0 && now - last < PULSE_MS) return;
    last = now;
    port.postMessage({ stage } satisfies WorkerNote);
  };
}

/** The one function that an episode worker exposes. It takes one task at a time, and never rejects. */
export function createEpisodeHost(
  open: (bundle: BenchmarkBundle) => Promise<Benchmark>,
): (task: WorkerTask) => Promise<WorkerReply> {
  /** The least recently used first. */
  const runners = new Map<number, EpisodeRunner>();

  async function runnerFor({ setupId, port }: WorkerTask): Promise<EpisodeRunner> {
    let runner = runners.get(setupId);
    runners.delete(setupId);
    if (!runner) {
      for (const [id, old] of [...runners].slice(0, 1 - MOST_RUNS)) {
        runners.delete(id);
        await old.close();
      }
      const { bundle, envConfig, policy } = await askForSetup(port);
      runner = new EpisodeRunner(await open(bundle), envConfig, policy);
    }
    runners.set(setupId, runner);
    return runner;
  }

  return async (task) => {
    try {
      const runner = await runnerFor(task);
      return { value: task.job ? await runner.run(task.job, pulseTo(task.port)) : runner.plan };
    } catch (error) {
      return { error: toErrorReport(error) };
    } finally {
      task.port.close();
    }
  };
}
