import type { FieldSpec, Manifest } from "../../manifest/manifest.ts";
import { builtInMetrics } from "../../spec/spec-manifest.ts";
import { benchmarkName, MAX_STEPS, MT10, MT50, SUITE, type TaskName, versioned } from "./names.ts";

/** The value of `task` that selects each task of the suite. */
export const WHOLE_SUITE = "all";

const SELECTION: Record<string, FieldSpec> = {
  suite: {
    type: "enum",
    values: ["MT1", "MT10", "MT50"],
    default: "MT10",
    desc: "One task, the ten of MT10, or all fifty",
  },
  task: {
    type: "enum",
    values: {
      MT1: MT50.map(versioned),
      MT10: [WHOLE_SUITE, ...MT10.map(versioned)],
      MT50: [WHOLE_SUITE, ...MT50.map(versioned)],
    },
    default: WHOLE_SUITE,
    when: { suite: ["MT1", "MT10", "MT50"] },
    desc: "One task of the suite, or all of them with their mean",
  },
};

const GOAL_VISIBILITY: FieldSpec = {
  type: "enum",
  values: ["visible", "hidden"],
  default: "visible",
  desc: "Whether the observation ends with the goal's position or with zeros",
};

/** Of one task, or of the evaluator that selects among them all. */
export function manifestOf(task?: TaskName): Manifest {
  const { success_rate, episode_reward } = builtInMetrics({}, MAX_STEPS);
  return {
    name: task ? benchmarkName(task) : SUITE,
    version: "3.1.1",
    simulator: "MuJoCo",
    license: "MIT",
    citation:
      "Yu et al., Meta-World: A Benchmark and Evaluation for Multi-Task and Meta Reinforcement Learning, CoRL 2019",
    env_config_schema: { ...(task ? {} : SELECTION), goal_visibility: GOAL_VISIBILITY },
    metric_name: "success_rate",
    metric_direction: "higher",
    // No reward is negative, and every episode has the same length.
    metric_menu: { success_rate, episode_reward: { ...episode_reward, worst: 0 } },
  };
}
