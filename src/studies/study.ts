// A planned study and its results, as plain data.
import type { ErrorReport } from "../core/error.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { PracticeResult } from "../runs/practice-result.ts";
import type { RunSetup } from "../runs/run-setup.ts";

/** A benchmark at one point of its sweep. */
export interface StudyRow {
  benchmark: string;
  /** Its place in the file's list. The rows of one sweep share it. */
  entry: number;
  /** What the file sets for every point. */
  fixed: EnvConfig;
  swept: EnvConfig;
  /** What the table shows and the policies are compared on. */
  metric: string;
}

/** One run. `column` is its policy's place. */
export interface StudyCell {
  row: number;
  column: number;
  setup: RunSetup;
  storeKey: string;
}

export interface StudyPlan {
  name: string;
  n_episodes: number;
  seed: number;
  baseline?: string;
  policies: string[];
  rows: StudyRow[];
  /** Row by row. */
  cells: StudyCell[];
}

/** Just what `run --json` prints for the cell. A run in which every episode faulted has both. */
export interface CellResult {
  result?: PracticeResult;
  error?: ErrorReport;
}

export function episodesIn({ n_episodes }: StudyPlan, { setup }: StudyCell): number {
  return n_episodes * setup.plan.scenarios.length;
}

export function showValue(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** As in `reach (tolerance = 0.02)`. */
export function labelOf(benchmark: string, settings: EnvConfig): string {
  const pairs = Object.entries(settings).flatMap(([key, value]) =>
    key === "metric" ? [] : `${key} = ${showValue(value)}`,
  );
  return pairs.length > 0 ? `${benchmark} (${pairs.join(", ")})` : benchmark;
}
