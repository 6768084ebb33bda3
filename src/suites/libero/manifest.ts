import type { FieldSpec, Manifest } from "../../manifest/manifest.ts";
import { builtInMetrics } from "../../spec/validate/spec-manifest.ts";
import { imageFields } from "../image-mode.ts";
import { MAX_STEPS, SUITE_NAMES } from "./names.ts";
import { TASK_NAMES } from "./task-names.ts";

/** The value of `task_id` that selects each task of the suite. */
export const WHOLE_SUITE = "all";

const SELECTION: Record<string, FieldSpec> = {
  suite: { type: "enum", values: SUITE_NAMES, default: SUITE_NAMES[0], desc: "The suite" },
  task_id: {
    type: "enum",
    values: Object.fromEntries(SUITE_NAMES.map((suite) => [suite, [...TASK_NAMES[suite].keys(), WHOLE_SUITE]])),
    default: 0,
    when: { suite: SUITE_NAMES },
    desc: "One task of the suite, in LIBERO's order, or all of them with their mean",
  },
};

const EPISODE: Record<string, FieldSpec> = {
  settle_steps: {
    type: "int",
    range: [0, 200],
    default: 5,
    desc: "Steps with no action in each reset, for objects to fall into place",
  },
  max_steps: { type: "int", range: [1, 10_000], default: MAX_STEPS, desc: "The policy's steps in an episode" },
};

const PRACTICE_STARTS: FieldSpec = {
  type: "enum",
  values: ["official", "sampled"],
  default: "official",
  desc: "LIBERO's 50 published starts, or fresh ones. Hidden seeds always get fresh ones",
};

/** Of the evaluator that selects among `all` tasks, of one `official` task, or of a user's `own`. */
export function manifestOf(name: string, kind: "all" | "official" | "own"): Manifest {
  const { success_rate, episode_length } = builtInMetrics({}, undefined);
  return {
    name,
    simulator: "MuJoCo",
    ...(kind !== "own" && {
      license: "MIT",
      citation: "Liu et al., LIBERO: Benchmarking Knowledge Transfer for Lifelong Robot Learning, NeurIPS 2023",
    }),
    env_config_schema: {
      ...(kind === "all" && SELECTION),
      ...EPISODE,
      ...(kind !== "own" && { practice_starts: PRACTICE_STARTS }),
      ...imageFields(128),
    },
    metric_name: "success_rate",
    metric_direction: "higher",
    metric_menu: { success_rate, episode_length },
  };
}
