import type { FileMap } from "../files/file-source.ts";
import type { EnvConfig, Manifest } from "../manifest/manifest.ts";
import type { SuccessRule } from "../scoring/episode.ts";
import type { SimulatedEnv } from "./env.ts";

/** No benchmark of this release has a higher `revision`. */
export const LATEST_REVISION = 2;

/** Everything that defines a benchmark, as data that crosses threads and the wire and is kept in recordings. */
export interface BenchmarkBundle {
  /** Who reads it: `spec` for spec, suite and BDDL files, or the name of an adapter such as `metaworld`. */
  provider: string;
  /** The spec's path among `files`, or the adapter's name for the benchmark. */
  entry: string;
  files: FileMap;
}

/** A policy that is a file, with the files that it needs. */
export interface PolicyFiles {
  entry: string;
  files: FileMap;
}

export interface EnvOptions {
  /**
   * Keeps what is only seen, for the viewport and `render`. Trajectories and hashes are the same without. An env whose
   * observation reads a camera always has them.
   */
  visuals?: boolean;
}

/** One scene with one goal, under one env_config. */
export interface Scenario {
  /** The benchmark's name, or `suite/member`. */
  readonly name: string;
  /** Its own, which in a suite may have more metrics than the suite's. */
  readonly manifest: Manifest;
  /** Absent for an adapter, which judges by itself. */
  readonly successRule?: SuccessRule;
  /** Whether its observation does. */
  readonly readsCamera?: boolean;
  readonly referencePolicy?: PolicyFiles;
  createEnv(options?: EnvOptions): Promise<SimulatedEnv>;
}

export interface BenchmarkSummary {
  name: string;
  instruction: string;
  /** Empty where any robot will do. */
  supported_robots: readonly string[];
  default_robot: string | null;
  max_steps: number;
}

/** A benchmark or a suite that is loaded and known to be valid. */
export interface Benchmark {
  readonly summary: BenchmarkSummary;
  readonly manifest: Manifest;
  /** Of all that bears on an episode. Results with unlike digests are never pooled. */
  readonly digest: string;
  /** Of the rules that simulate and score it, from 1. A fix raises it only where it changes episodes or scores. */
  readonly revision: number;
  /** Where it is not our own: `adapter`. */
  readonly engine?: string;
  /** Absent for one that is written in TypeScript, which runs only in the thread that registered it. */
  readonly bundle?: BenchmarkBundle;
  /** Of a spec or a suite: the validator's verdict on `bundle`, which spares workers the check. Never read from a user. */
  readonly checked?: object;
  /** Where `bundle` leaves out large asset packs: the same with the pack files that this env_config plays and shows. */
  wholeBundle?(envConfig: EnvConfig): Promise<BenchmarkBundle>;
  /** Of a suite file, by their keys in it. */
  readonly members?: ReadonlyMap<string, Benchmark>;
  /** What a resolved env_config selects. A suite's result lists its members, even where there is only one. */
  select(envConfig: EnvConfig): { isSuite: boolean; scenarios: Scenario[] };
}
