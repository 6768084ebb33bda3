// The keys of manifests and tasks, with the descriptions that editors show.

export const FIELD_TYPES = ["enum", "multi", "str", "int", "float"] as const;
export const DIRECTIONS = ["higher", "lower"] as const;
export const MOST_EPISODES = 1_000_000;

export const FIELD_KEYS = {
  type: "What the field takes: one of `values` (`enum`, the default), a subset of them (`multi`), or a free `str`, `int` or `float`.",
  values: "The menu of an `enum` or `multi`: a list, or a map from each value of a parent in `when` to a list.",
  range: "`[min, max]` of an `int` or `float`, both included.",
  default: "The value where a task gives none. Without it, every task must choose.",
  desc: "One line, shown beside the control in the task form.",
  when: "Shows the field only while each named `enum` has the given value, or one of a list.",
} as const;

export const MENU_METRIC_KEYS = {
  direction: "Whether a `higher` or a `lower` value is better.",
  desc: "One line that says what the metric measures.",
  worst: "What an abandoned or faulted episode counts as. No episode counts as worse.",
} as const;

export const SAFETY_METRIC_KEYS = {
  limit: "The value at which the score falls to 0. With 0, any violation does that.",
  desc: "One line that says what the metric measures.",
} as const;

const FORMAT = "The version of this file's format: 1.";

export const MANIFEST_KEYS = {
  format: FORMAT,
  name: "The evaluator's name.",
  version: "The evaluator's version.",
  simulator: "The simulator that it runs.",
  license: "Its licence.",
  citation: "How to cite it.",
  env_config_schema: "The fields that a task may set in its `env_config`.",
  metric_name: "The metric that a task is scored on unless it selects another.",
  metric_direction: "Whether a `higher` or a `lower` value of `metric_name` is better.",
  metric_menu: "The metrics that a task may select with `env_config.metric`.",
  safety_metrics: "Metrics that each multiply the score by 1 − value / limit.",
} as const;

export const TASK_KEYS = {
  format: FORMAT,
  benchmark: "A registered benchmark or suite, or the path of its file, relative to this one.",
  env_config: "Values for the benchmark's fields, and the `metric` to score.",
  n_episodes: "How many episodes to run.",
  target: "The value of the metric that earns a score of 1. Without it there is no score.",
  baseline: "The value that earns a score of 0, where higher is better. 0 unless given.",
} as const;
