import type { BenchmarkBundle } from "../benchmark/benchmark.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { Seed } from "../math/rng.ts";
import type { PolicyChoice } from "../policy/policy-choice.ts";
import type { EpisodeOutcome } from "../scoring/episode.ts";

/** What the episodes of one run share. A worker keeps what it built from this. */
export interface RunSetup {
  bundle: BenchmarkBundle;
  /** Resolved. */
  envConfig: EnvConfig;
  policy: PolicyChoice;
}

/** The unit of work. Its result depends on nothing but itself and its run's setup. */
export interface EpisodeJob {
  /** Its place among the scenarios that the env_config selects. */
  scenario: number;
  episode: number;
  seed: Seed;
  /** On a hidden seed: nothing derived from it may reach the policy, and privileged policies are refused. */
  hidden: boolean;
  /** `actions` is enough to re-simulate; `states` adds what plays back without simulating. */
  keep?: "actions" | "states";
}

/** Flat tables, a row for each step. Those of states have one more row at the front, for the start. */
export interface EpisodeTrace {
  actions: Float64Array;
  states?: {
    qpos: Float64Array;
    mocap: Float64Array;
    rewards: Float64Array;
    /** A column for each of the env's clauses: a condition's margin, a term's value, or NaN. */
    clauses: Float64Array;
  };
}

export interface EpisodeResult {
  outcome: EpisodeOutcome;
  trace?: EpisodeTrace;
}

/** Runs episodes somewhere: in this thread, in Node's threads or in a page's workers. */
export interface EpisodePool {
  /** Rejects with a `BenchwrightError` where the run must fail. A policy's fault is an outcome. */
  run(setup: RunSetup, job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult>;
  close(): Promise<void>;
}
