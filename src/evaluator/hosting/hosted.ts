// The one seam behind which specs, suites and adapters stand. Nothing behind it runs on the server's event loop.

import type { Space } from "../../core/space.ts";
import type { Benchmark, BenchmarkBundle, BenchmarkSummary, PolicyFiles } from "../../env/benchmark.ts";
import type { FileMap } from "../../files/file-source.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import type { Measurement, ScenarioPlan } from "../../records/measurement.ts";
import type { EpisodeFault, NumberedOutcome } from "../../scoring/episode.ts";

export type EvalMode = "batch" | "interactive";

/** What a batch runs: a built-in policy by name, or files. */
export interface Submission {
  builtin?: string;
  entry?: string;
  files: FileMap;
}

export interface EnvSpec {
  observationSpaces: readonly Space[];
  actionSpace: Space;
  maxSteps: number;
  instruction: string;
}

export interface Observed {
  /** Flat, with a term for each observation space. */
  observation: Record<string, ArrayLike<number>>;
  info: Record<string, unknown>;
}

export interface Steps extends Observed {
  /** One for each action that was applied. */
  rewards: number[];
  terminated: boolean;
  truncated: boolean;
  /** The next action broke the simulation. That truncates the episode. */
  fault?: EpisodeFault;
}

export interface HostedOutcome extends NumberedOutcome {
  /** The last step's, for an adapter's `metrics`. It is never stored. */
  info?: Record<string, unknown>;
}

/** Takes one call at a time. */
export interface HostedEnv {
  readonly spec: EnvSpec;
  reset(seed: bigint, options: Record<string, unknown>): Promise<Observed>;
  /** Plays finite actions of the right length, up to the episode's end. */
  step(actions: Float64Array[]): Promise<Steps>;
  /** The episode so far. */
  outcome(): Promise<Omit<HostedOutcome, "episode">>;
  /** For a simulator that aggregates its own episodes. */
  measure?(outcomes: HostedOutcome[]): Promise<Measurement>;
  /** Never rejects. */
  close(): Promise<void>;
}

/** A benchmark under one resolved env_config. */
export interface Selection extends ScenarioPlan {
  /** The reference policies of its scenarios. */
  references?: PolicyFiles[];
  /** A `hidden` env shares its process with nothing, and its output is dropped. */
  openEnv(scenario: number, options: { hidden: boolean }): Promise<HostedEnv>;
  /** For a simulator with a pipeline of its own. Other batches go through an `EpisodePool`. */
  runBatch?(files: FileMap, seeds: bigint[], signal: AbortSignal): Promise<Measurement>;
}

export interface HostedBenchmark {
  readonly summary: BenchmarkSummary;
  readonly manifest: Manifest;
  readonly digest: string;
  /** Changes with any of its files, which the digest does not. Absent in an adapter. */
  readonly version?: string;
  readonly engine: string;
  readonly revision: number;
  readonly modes: EvalMode[];
  readonly seedBits: number;
  /** With one, anyone can re-simulate its episodes. */
  readonly bundle?: BenchmarkBundle;
  readonly checked?: Benchmark["checked"];
  /** Opens each member of a suite, by its key. */
  readonly members?: ReadonlyMap<string, () => Promise<HostedBenchmark>>;
  /** The selection's processes count against `account`, which is the operator's by default. */
  select(envConfig: EnvConfig, account?: string): Promise<Selection>;
}
