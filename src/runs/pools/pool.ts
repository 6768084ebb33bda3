import type { RunMetrics } from "../../scoring/aggregate.ts";
import type { NumberedOutcome } from "../../scoring/episode.ts";
import type { EpisodeJob, EpisodeResult } from "../episode-job.ts";
import type { RunSetup } from "../run-setup.ts";

export type OwnMetrics = Pick<RunMetrics, "metrics" | "intervals">;

/** Runs episodes somewhere: in this thread, in Node's threads or processes, in a page's workers or on the workers of a queue. */
export interface EpisodePool<Setup = RunSetup> {
  /** How many episodes of one run to give it at once. With no more than that, runs take turns. */
  readonly size: number;
  /** Rejects with a `BenchwrightError` where the run must fail. A policy's fault is an outcome. */
  run(setup: Setup, job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult>;
  /** For a simulator that aggregates its own episodes, as it does for an official score. */
  measure?(
    setup: Setup,
    outcomes: readonly (NumberedOutcome & Pick<EpisodeResult, "info">)[],
  ): Promise<OwnMetrics | undefined>;
  /** Why none of the setup's episodes can run now, if that is so. */
  describeHoldUp?(setup: Setup): string | undefined;
  close(): Promise<void>;
}
