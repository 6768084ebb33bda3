import { create } from "zustand";
import type { Path } from "../../core/diagnostic.ts";
import type { Benchmark, BenchmarkBundle } from "../../env/benchmark.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";

/** A valid benchmark, as plain data. */
export interface PreviewedBenchmark extends Pick<Benchmark, "digest" | "revision" | "summary" | "manifest"> {
  /** Its file in the workspace; absent for an adapter's task, which has none. */
  file?: string;
  bundle: BenchmarkBundle;
}

export interface ClauseReading {
  path: Path;
  /** A condition's margin or a term's value. */
  value: number;
  unit: string;
  /** Absent for a term. */
  holds?: boolean;
}

/** Where the editor and the simulation meet. */
export interface PreviewState {
  /** The last valid state of the benchmark being edited. */
  benchmark?: PreviewedBenchmark;
  /** Whether the text has errors, so that `benchmark` is older than it. */
  stale: boolean;
  /** What the user chose; not resolved. */
  envConfig: EnvConfig;
  policy: PolicyChoice;
  /** The place of the editor's cursor in the benchmark's file. */
  cursorPath?: Path;
  /** Of the frame on screen. */
  readings: ClauseReading[];
  /** The name of the body last clicked in the viewport. */
  pickedBody?: string;
}

export const usePreview = create<PreviewState>(() => ({
  stale: false,
  envConfig: {},
  policy: { kind: "reference" },
  readings: [],
}));
