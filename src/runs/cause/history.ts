// When a condition held, worked out from its leaves. The env cannot say this of a stage of a sequence out of its turn.
import type { GoalNode, Readings } from "./goal.ts";

/** The step at which each stage of a sequence was passed, as far as it got when it began at `from`. */
export function stagesPassed({ members }: GoalNode, readings: Readings, from: number): number[] {
  const passed: number[] = [];
  for (const member of members) {
    const step = historyOf(member, readings, (passed.at(-1) ?? from - 1) + 1).indexOf(true);
    if (step < 0) break;
    passed.push(step);
  }
  return passed;
}

/** For each step, for how many steps in a row it has been true. */
export function streaksOf(history: readonly boolean[]): number[] {
  let streak = 0;
  return history.map((held) => {
    streak = held ? streak + 1 : 0;
    return streak;
  });
}

/** For each step, whether the condition held, when it began to count at `from`. False before that. */
export function historyOf(node: GoalNode, readings: Readings, from: number): boolean[] {
  const over = (holds: (step: number) => boolean): boolean[] =>
    Array.from({ length: readings.lastStep + 1 }, (_, step) => step >= from && holds(step));
  if (node.connective === "sequence") {
    const end = stagesPassed(node, readings, from)[node.members.length - 1] ?? Infinity;
    return over((step) => step >= end);
  }
  const members = node.members.map((member) => historyOf(member, readings, from));
  switch (node.connective) {
    case "all":
      return over((step) => members.every((member) => member[step]));
    case "any":
      return over((step) => members.some((member) => member[step]));
    case "not":
      return over((step) => !members[0][step]);
    case "hold":
      return streaksOf(members[0]).map((streak) => streak >= node.steps);
    default:
      return over((step) => readings.holds(node.clause, step));
  }
}
