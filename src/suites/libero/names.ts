import type { BenchmarkSummary } from "../../env/benchmark.ts";
import { TASK_NAMES } from "./task-names.ts";

export const SUITE = "libero";
export const ROBOT = "Panda";
export const MAX_STEPS = 600;

export type SuiteName = keyof typeof TASK_NAMES;

export interface OfficialTask {
  suite: SuiteName;
  /** Its `task_id`. */
  id: number;
  /** `libero/SUITE/TASK`. */
  name: string;
  /** As LIBERO's own evaluation gives it: from the file's name, not from `:language`. */
  instruction: string;
  problemFile: string;
  startsFile: string;
}

export const SUITE_NAMES = Object.keys(TASK_NAMES) as SuiteName[];

export const OFFICIAL_TASKS: readonly OfficialTask[] = SUITE_NAMES.flatMap((suite) =>
  TASK_NAMES[suite].map((stem, id) => ({
    suite,
    id,
    name: `${SUITE}/${suite}/${stem}`,
    instruction: stem.replace(/^[A-Z_]+SCENE\d+_/, "").replaceAll("_", " "),
    problemFile: `@libero/bddl_files/${suite}/${stem}.bddl`,
    startsFile: `@libero/init_files/${suite}/${stem}.pruned_init`,
  })),
);

/** Of the evaluator that selects among all tasks. */
export const WHOLE = { name: SUITE, instruction: "LIBERO's 130 tasks, in five suites." };

export function summaryOf({ name, instruction }: Pick<OfficialTask, "name" | "instruction">): BenchmarkSummary {
  return { name, instruction, supported_robots: [ROBOT], default_robot: ROBOT, max_steps: MAX_STEPS };
}

/** By its name or, whatever that is, by how its text begins. */
export function isBddl(path: string, text: string): boolean {
  return /\.bddl$/i.test(path) || /^\s*\(\s*define\b/i.test(text.replace(/;.*/g, ""));
}
