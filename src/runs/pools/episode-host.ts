import { type CheckedFile, checkedBenchmark } from "../../catalog/checked-benchmark.ts";
import { BenchwrightError, type ErrorReport, toErrorReport } from "../../core/error.ts";
import type { Benchmark } from "../../env/benchmark.ts";
import { drawsAlike, rendererFacts } from "../../env/renderer-facts.ts";
import type { EpisodeJob, EpisodeResult } from "../episode-job.ts";
import { type EpisodePhase, EpisodeRunner } from "../episode-runner.ts";
import type { RunSetup } from "../run-setup.ts";

/** What a pool sends to a worker. `port` must be transferred. */
export interface WorkerTask {
  /** Stands for a setup, which crosses only to a worker that asks for it. */
  key: string;
  job: EpisodeJob;
  port: MessagePort;
}

/** What a worker sends over a task's port: first whether it needs the setup, then what feeds the watchdog. */
export type WorkerNote = { needsSetup: boolean } | { phase: EpisodePhase };

export type WorkerReply = { value: EpisodeResult } | { error: ErrorReport };

/** The runs that a worker keeps ready. Each holds a compiled scene. */
const MOST_RUNS = 4;
const PULSE_MS = 200;

/** By key, the least recently used first. */
const runners = new Map<string, EpisodeRunner>();

function pulseTo(port: MessagePort): (phase: EpisodePhase) => void {
  let last = 0;
  return (phase) => {
    const now = performance.now();
    if (typeof phase === "number" && phase > 0 && now - last < PULSE_MS) return;
    last = now;
    port.postMessage({ phase } satisfies WorkerNote);
  };
}

async function reopen({ bundle, checked, plan, envConfig }: RunSetup): Promise<Benchmark> {
  if (checked) return checkedBenchmark(checked as CheckedFile, bundle.files);
  // An adapter's code and asset packs are not in its bundle, but its digest covers them.
  const benchmark = await (await import("../../catalog/open.ts")).openBundle(bundle);
  const isSame = benchmark.digest === plan.digest && benchmark.revision === plan.revision;
  if (isSame && drawsAlike(await rendererFacts(benchmark, envConfig), plan.renderer)) return benchmark;
  const message = `${plan.name} has another digest or revision than its run. Install the same release and asset packs.`;
  throw new BenchwrightError("benchmark-differs", message);
}

/** The runner of a run that this worker has kept. */
export function keptRunner(key: string): EpisodeRunner | undefined {
  const runner = runners.get(key);
  runners.delete(key);
  if (runner) runners.set(key, runner);
  return runner;
}

export async function openRunner(setup: RunSetup): Promise<EpisodeRunner> {
  for (const [key, old] of [...runners].slice(0, 1 - MOST_RUNS)) {
    runners.delete(key);
    await old.close();
  }
  const runner = new EpisodeRunner(await reopen(setup), setup.envConfig, setup.policy);
  runners.set(setup.key, runner);
  return runner;
}

async function runnerFor({ key, port }: WorkerTask): Promise<EpisodeRunner> {
  const kept = keptRunner(key);
  port.postMessage({ needsSetup: !kept } satisfies WorkerNote);
  return kept ?? openRunner((await new Promise<MessageEvent<RunSetup>>((resolve) => (port.onmessage = resolve))).data);
}

/** The one function that an episode worker exposes. It takes one task at a time, and never rejects. */
export async function playTask(task: WorkerTask): Promise<WorkerReply> {
  try {
    const runner = await runnerFor(task);
    return { value: await runner.run(task.job, pulseTo(task.port)) };
  } catch (error) {
    return { error: toErrorReport(error) };
  } finally {
    task.port.close();
  }
}
