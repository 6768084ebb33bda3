import type { BenchmarkSummary } from "../../env/benchmark.ts";
import { ARM_NAMES } from "../../robots/description/robosuite/arms.ts";

export const SUITE = "robosuite";
export const MAX_STEPS = 1000;

export const INSTRUCTIONS = {
  Lift: "Lift the cube off the table.",
  Stack: "Stack the red cube on the green one.",
  Door: "Turn the handle and open the door.",
  PickPlaceCan: "Put the can in its compartment of the other bin.",
  NutAssemblySquare: "Fit the square nut onto the square peg.",
};

export type TaskName = keyof typeof INSTRUCTIONS;
export const TASK_NAMES = Object.keys(INSTRUCTIONS) as TaskName[];

/** Of one task, or of the evaluator that selects among them. */
export function summaryOf(task?: TaskName): BenchmarkSummary {
  return {
    name: task ? `${SUITE}/${task}` : SUITE,
    instruction: task ? INSTRUCTIONS[task] : "Five of robosuite's tasks, each with three arms.",
    supported_robots: ARM_NAMES,
    default_robot: ARM_NAMES[0],
    max_steps: MAX_STEPS,
  };
}
