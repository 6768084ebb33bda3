import type { FileMap } from "../files/file-source.ts";
import type { EnvConfig, Manifest } from "../manifest/manifest.ts";
import type { SimulatedEnv } from "./env.ts";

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
  /** Keeps what is only seen, for the viewport. Trajectories and hashes are the same without. */
  visuals?: boolean;
}

/** One scene with one goal, under one env_config. */
export interface Scenario {
  /** The benchmark's name, or `suite/member`. */
  readonly name: string;
  /** Its own, which in a suite may have more metrics than the suite's. */
  readonly manifest: Manifest;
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
  /** Absent for one that is written in TypeScript, which runs only in the thread that registered it. */
  readonly bundle?: BenchmarkBundle;
  /** Where `bundle` leaves out large asset packs: the same with the pack files that this env_config plays and shows. */
  wholeBundle?(envConfig: EnvConfig): Promise<BenchmarkBundle>;
  /** Of a suite file, by their keys in it. */
  readonly members?: ReadonlyMap<string, Benchmark>;
  /** What a resolved env_config selects. A suite's result lists its members, even where there is only one. */
  select(envConfig: EnvConfig): { isSuite: boolean; scenarios: Scenario[] };
}
