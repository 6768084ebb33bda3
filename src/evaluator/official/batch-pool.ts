import type { EpisodeJob, EpisodeResult, RunSetup } from "../../rollout/episode-job.ts";

export interface BatchSetup extends RunSetup {
  /** What the benchmark's digest must be, wherever its bundle is opened. */
  digest: string;
}

/** Where the episodes of batches run: in the evaluator's own threads, or on the workers of a queue. */
export interface BatchPool {
  /** How many episodes of one batch to give it at once. With no more than that, batches take turns. */
  readonly lanes: number;
  /** Rejects where the batch must fail. A policy's fault is an outcome. */
  run(setup: BatchSetup, job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult>;
  /** Why none of the setup's episodes can run now, if that is so. */
  describeHoldUp?(setup: BatchSetup): string | undefined;
  close(): Promise<void>;
}
