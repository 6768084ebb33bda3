// The one seam behind which specs, suites and adapters stand. Nothing behind it runs on the server's event loop.
import type { BenchmarkBundle, BenchmarkSummary } from "../../benchmark/benchmark.ts";
import type { FileMap } from "../../files/file-source.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import type { Space } from "../../robots/controller.ts";
import type { EpisodeFault, EpisodeOutcome } from "../../scoring/episode.ts";
import type { Measurement, ScenarioPlan } from "../../scoring/measurement.ts";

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

export interface Frame {
  /** Flat, with a term for each observation space. */
  observation: Record<string, ArrayLike<number>>;
  info: Record<string, unknown>;
}

export interface Steps extends Frame {
  /** One for each action that was applied. */
  rewards: number[];
  terminated: boolean;
  truncated: boolean;
  /** The next action broke the simulation. That truncates the episode. */
  fault?: EpisodeFault;
}

export interface HostedOutcome extends EpisodeOutcome {
  /** The last step's, for an adapter's `metrics`. It is never stored. */
  info?: Record<string, unknown>;
}

/** Takes one call at a time. */
export interface HostedEnv {
  readonly spec: EnvSpec;
  reset(seed: bigint, options: Record<string, unknown>): Promise<Frame>;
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
  /** A `hidden` env shares its process with nothing, and its output is dropped. */
  openEnv(scenario: number, options: { hidden: boolean }): Promise<HostedEnv>;
  /** For a simulator with a pipeline of its own. Other batches go through an `EpisodePool`. */
  runBatch?(files: FileMap, seeds: bigint[], signal: AbortSignal): Promise<Measurement>;
}

export interface HostedBenchmark {
  readonly summary: BenchmarkSummary;
  readonly manifest: Manifest;
  readonly digest: string;
  readonly engine: string;
  readonly modes: EvalMode[];
  readonly seedBits: number;
  /** With one, anyone can re-simulate its episodes. */
  readonly bundle?: BenchmarkBundle;
  /** Opens each member of a suite, by its key. */
  readonly members?: ReadonlyMap<string, () => Promise<HostedBenchmark>>;
  select(envConfig: EnvConfig): Promise<Selection>;
}
