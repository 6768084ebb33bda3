// The keys of manifests, tasks and studies, with the descriptions that editors show.

export const FIELD_TYPES = ["enum", "multi", "str", "int", "float"] as const;
export const DIRECTIONS = ["higher", "lower"] as const;
export const BUILT_IN_POLICIES = ["zero", "random", "reference", "planner"] as const;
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
  best: "The best value there can be, such as 1 for a share. A task whose target lies beyond it is refused.",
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

export const STUDY_KEYS = {
  format: FORMAT,
  name: "The title of its report. By default, the file's name.",
  benchmarks: "The rows of the table: names, files or adapters, each alone or with an `env_config` and a `sweep`.",
  policies: "The columns of the table: each policy under a name of your own.",
  n_episodes: "How many episodes each policy plays on each benchmark, or on each member of a suite.",
  seed: "The first episode's seed; each next one adds 1. Every policy gets the same.",
  baseline: "The policy that each other one is compared with. Without it, every pair is compared.",
} as const;

export const STUDY_BENCHMARK_KEYS = {
  benchmark: "A registered name; a spec, suite or BDDL file, relative to this one; `FILE.py:CLASS`; or `gymnasium:ID`.",
  name: "What the tables call it. By default, the benchmark's own name.",
  env_config: "Values for the benchmark's fields, and the `metric` that the table shows.",
  sweep: "A list of values for each of some fields. Every combination is a row.",
} as const;

export const STUDY_POLICY_KEYS = {
  policy: "What `run --policy` takes. `$benchmark` in it stands for the name of each row's benchmark.",
  config: "What `run --policy-config` takes. `$benchmark` works here too.",
} as const;
