export type Scalar = string | number | boolean;
export type Direction = "higher" | "lower";

/** What a task selects: a value for each visible field, and `metric`. */
export type EnvConfig = Record<string, unknown>;

export interface FieldSpec {
  desc: string;
  /** `enum` where left out. */
  type?: "enum" | "multi" | "str" | "int" | "float";
  /** The menu, or one for each value of a parent. */
  values?: Scalar[] | Record<string, Scalar[]> | null;
  range?: [min: number, max: number];
  default?: Scalar | Scalar[];
  when?: Record<string, Scalar | Scalar[]>;
}

export interface MenuMetric {
  direction: Direction;
  desc: string;
  /** What an abandoned or faulted episode counts as. No episode counts as worse. */
  worst?: number;
  /** No run can do better, so no target may lie beyond it. */
  best?: number;
}

export interface SafetyMetric {
  limit: number;
  desc: string;
}

/** What counting needs to know of episodes that can end before `max_steps` without reaching their goal. */
export interface EarlyEnd {
  max_steps: number;
  /** The metrics that enter the score and that failing sooner could improve. */
  improves: readonly string[];
}

/** A valid manifest in its full form, with the keys of the file. */
export interface Manifest {
  name?: string;
  version?: string | number;
  simulator?: string;
  license?: string;
  citation?: string;
  env_config_schema: Record<string, FieldSpec>;
  metric_name?: string;
  metric_direction?: Direction;
  metric_menu?: Record<string, MenuMetric>;
  safety_metrics?: Record<string, SafetyMetric>;
  /** Never in a file: only a scenario's manifest has it, since it depends on the env_config. */
  early_end?: EarlyEnd;
}
