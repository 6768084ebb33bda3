import type { BenchmarkSummary } from "../../env/benchmark.ts";
import { benchmarkName, INSTRUCTIONS, MAX_STEPS, ROBOT, SUITE, type TaskName } from "./names.ts";

/** Of one task, or of the evaluator that selects among them all. */
export function summaryOf(task?: TaskName): BenchmarkSummary {
  return {
    name: task ? benchmarkName(task) : SUITE,
    instruction: task ? INSTRUCTIONS[task] : "Meta-World's suites MT1, MT10 and MT50.",
    supported_robots: [ROBOT],
    default_robot: ROBOT,
    max_steps: MAX_STEPS,
  };
}
