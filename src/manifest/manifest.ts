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
  /** What an abandoned or faulted episode counts as. */
  worst?: number;
}

export interface SafetyMetric {
  limit: number;
  desc: string;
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
}
