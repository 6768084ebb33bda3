import type { Space } from "../core/space.ts";
import type { Direction, EnvConfig, FieldSpec, MenuMetric, SafetyMetric } from "../manifest/manifest.ts";

/** A space as an adapter declares it. One number stands for the bound of every element. */
export interface AdapterSpace {
  shape: number[];
  /** `float64` where left out, or `int64` for a discrete space. */
  dtype?: Space["dtype"];
  low?: number | number[];
  high?: number | number[];
  discrete?: boolean;
}

type Numbers = number | ArrayLike<number> | readonly Numbers[];
export type AdapterObservation = Record<string, Numbers>;
export type AdapterInfo = Record<string, unknown>;

export interface AdapterStep {
  observation: AdapterObservation;
  reward: number;
  terminated: boolean;
  truncated?: boolean;
  info?: AdapterInfo;
}

export interface AdapterEpisode {
  success: boolean;
  reward: number;
  steps: number;
  /** Of the last step. */
  info: AdapterInfo;
  /** Why it counts at its worst, if it does. */
  fault: string | null;
}

/** What an adapter measured. Everything that is scored comes from here. */
export class EvalResult {
  /** With every declared safety metric: one that is missing gives the factor 0. */
  readonly metrics: Record<string, number>;

  constructor({ metrics }: { metrics: Record<string, number> }) {
    this.metrics = metrics;
  }
}

/**
 * A simulator behind the evaluator, which does the validation, hidden seeds, scoring and storage. `reset`, `step`,
 * `episodeSuccess` and `metrics` declare the interactive mode, and `runBatchEval` the batch mode.
 */
export class EnvAdapter {
  static envConfigSchema: Record<string, FieldSpec> = {};
  static metricName = "success_rate";
  static metricDirection: Direction = "higher";
  static metricMenu?: Record<string, MenuMetric>;
  static safetyMetrics?: Record<string, SafetyMetric>;
  /** The width of hidden seeds. Narrow ones can be searched from a first observation; receipts record it. */
  static seedBits = 128;
  /** Files and folders that decide its scores, relative to its own file. Its digest covers them and what it imports. */
  static dataFiles: readonly string[] = [];

  /** Resolved. For a batch, `_eval_seeds` lists its hidden seeds. */
  readonly envConfig: EnvConfig;
  observationSpace: Record<string, AdapterSpace> = {};
  actionSpace: AdapterSpace = { shape: [0] };
  maxSteps = 1000;
  /** `reset` may set it for each episode. */
  instruction = "";
  /** What `reset` may set as its `info`. */
  resetInfo: AdapterInfo = {};
  /** Where false, `step` gets real numbers as the policy gave them, so that it can penalise those out of bounds. */
  clipsActions = true;

  constructor(envConfig: EnvConfig) {
    this.envConfig = envConfig;
  }

  reset?(seed: bigint, options: Record<string, unknown>): AdapterObservation | Promise<AdapterObservation>;
  /** `action` is flat, finite and, under `clipsActions`, inside its space. */
  step?(action: Float64Array): AdapterStep | Promise<AdapterStep>;
  /** Asked with the last step's info. */
  episodeSuccess?(info: AdapterInfo): boolean | Promise<boolean>;
  /** Whether the episode ended in a failure, such as a fall. Ending so then never improves the task's metric or a safety metric. */
  episodeFailure?(info: AdapterInfo): boolean | Promise<boolean>;
  metrics?(episodes: AdapterEpisode[]): EvalResult | Promise<EvalResult>;
  /** `submissionDir` holds a private copy of what was submitted. */
  runBatchEval?(submissionDir: string): EvalResult | Promise<EvalResult>;
  close?(): void | Promise<void>;
}
