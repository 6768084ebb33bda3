import type { BenchmarkBundle } from "../benchmark/benchmark.ts";
import type { Clause } from "../benchmark/clause.ts";
import type { EnvConfig, Manifest } from "../manifest/manifest.ts";
import type { Seed } from "../math/rng.ts";
import type { PolicyChoice } from "../policy/policy-choice.ts";
import type { EpisodeFault, EpisodeOutcome } from "../scoring/episode.ts";

/** What the episodes of one run share. Workers keep what they built from it, for as long as it is the same object. */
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
  /** Ends the episode at its start with this fault, and asks the policy nothing. */
  forfeit?: EpisodeFault;
}

/** What a setup's env_config selects, as plain data. */
export interface RunPlan {
  name: string;
  digest: string;
  manifest: Manifest;
  isSuite: boolean;
  scenarios: { name: string; manifest: Manifest }[];
}

export type ClauseColumn = Pick<Clause, "path" | "label" | "role" | "kind"> & { unit?: string };

/** Flat tables, a row for each step. Those of states have one more row at the front, for the start. */
export interface EpisodeTrace {
  actions: Float64Array;
  states?: {
    qpos: Float64Array;
    /** All positions, then all quaternions. */
    mocap: Float64Array;
    rewards: Float64Array;
    /** A column for each of the env's clauses: a condition's margin, a term's value, or NaN. */
    clauses: Float64Array;
    columns: ClauseColumn[];
  };
}

export interface EpisodeResult {
  outcome: EpisodeOutcome;
  trace?: EpisodeTrace;
  /** What a script printed. Never kept from a hidden episode. */
  logs?: string[];
}

/** Runs episodes somewhere: in this thread, in Node's threads or in a page's workers. */
export interface EpisodePool {
  /** Rejects with a `BenchwrightError` where the run must fail. A policy's fault is an outcome. */
  run(setup: RunSetup, job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult>;
  close(): Promise<void>;
}

/** A pool that can also say what a setup holds, so that its caller never needs the engine. */
export interface WorkerPool extends EpisodePool {
  /** How many episodes run at once. */
  readonly size: number;
  plan(setup: RunSetup, signal?: AbortSignal): Promise<RunPlan>;
}
