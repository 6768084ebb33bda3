import type { FieldSpec, Manifest, MenuMetric } from "../../manifest/manifest.ts";
import { builtInMetrics } from "../../spec/validate/spec-manifest.ts";
import { imageFields, WITH_IMAGES } from "../image-mode.ts";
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
  use_one_hot: {
    type: "enum",
    values: [false, true],
    default: false,
    when: { suite: ["MT10", "MT50"] },
    desc: "Whether the observation goes on with the task's one-hot id in the suite",
  },
};

const GOAL_VISIBILITY: FieldSpec = {
  type: "enum",
  values: ["visible", "hidden"],
  default: "visible",
  desc: "Whether the policy gets the goal's position, or sees its marker",
};

const CAMERA_NAME: FieldSpec = {
  type: "enum",
  values: ["corner", "corner2", "corner3", "corner4", "topview", "behindGripper", "gripperPOV"],
  default: "corner2",
  when: WITH_IMAGES,
  desc: "The camera that is observed",
};

const REWARD_UNTIL_SUCCESS: MenuMetric = {
  direction: "higher",
  desc: "The sum of rewards up to and with the first success: the return of Meta-World's own evaluation",
  worst: 0,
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
    env_config_schema: {
      ...(task ? {} : SELECTION),
      goal_visibility: GOAL_VISIBILITY,
      ...imageFields(480),
      camera_name: CAMERA_NAME,
    },
    metric_name: "success_rate",
    metric_direction: "higher",
    // No reward is negative, and every episode has the same length.
    metric_menu: {
      success_rate,
      episode_reward: { ...episode_reward, worst: 0 },
      reward_until_success: REWARD_UNTIL_SUCCESS,
    },
  };
}
