// The words that nest conditions. Members draw their own shapes, so these have none.

import { together } from "../../../env/hooks.ts";
import { declareCondition, type LiveCondition } from "../declaration.ts";
import { condition, list, number, steady } from "../value-type.ts";

const member = condition("A condition.");

/** The margin of a group with no members, which never holds. */
const NEVER = -1;

export function allOf(members: readonly LiveCondition[]): LiveCondition {
  if (members.length === 0) return anyOf(members);
  return {
    ...together(members),
    holds: () => members.every((member) => member.holds()),
    margin: () => members.reduce((least, member) => Math.min(least, member.margin()), Infinity),
    shapes: () => [],
  };
}

export function anyOf(members: readonly LiveCondition[]): LiveCondition {
  return {
    ...together(members),
    holds: () => members.some((member) => member.holds()),
    margin: () =>
      members.length === 0 ? NEVER : members.reduce((most, member) => Math.max(most, member.margin()), -Infinity),
    shapes: () => [],
  };
}

export const all = declareCondition({
  name: "all",
  desc: "Every condition of the list holds.",
  args: { conditions: list(member, "The conditions.") },
  build: ({ conditions }, stage) => allOf(conditions.map((call) => call.build(stage))),
});

export const any = declareCondition({
  name: "any",
  desc: "At least one condition of the list holds.",
  args: { conditions: list(member, "The conditions.") },
  build: ({ conditions }, stage) => anyOf(conditions.map((call) => call.build(stage))),
});

export const not = declareCondition({
  name: "not",
  desc: "The condition does not hold.",
  args: { condition: member },
  build({ condition }, stage) {
    const inner = condition.build(stage);
    return { ...together([inner]), holds: () => !inner.holds(), margin: () => -inner.margin(), shapes: () => [] };
  },
});

export const hold = declareCondition({
  name: "hold",
  desc: "The condition written beside `steps` has held after each of the last `steps` control steps.",
  args: { steps: steady(number("steps", "How many steps in a row.", { min: 1, integer: true })), condition: member },
  build({ steps, condition }, stage) {
    const inner = condition.build(stage);
    const streak = stage.physics.allocateMemory(1);
    const holds = (): boolean => streak[0] >= steps;
    return {
      start() {
        inner.start?.();
        streak[0] = 0;
      },
      advance() {
        inner.advance?.();
        streak[0] = inner.holds() ? streak[0] + 1 : 0;
      },
      holds,
      // Until it holds, the seconds still to go count against it.
      margin: () =>
        holds() ? inner.margin() : Math.min(inner.margin(), 0) - (steps - streak[0]) * stage.controlPeriod,
      shapes: () => [],
    };
  },
});

export const sequence = declareCondition({
  name: "sequence",
  desc: "The conditions have held in this order, each on a later step than the one before. It then holds for good.",
  args: { conditions: list(member, "The conditions, in order.", { nonEmpty: true }) },
  build({ conditions }, stage) {
    const members = conditions.map((call) => call.build(stage));
    const passed = stage.physics.allocateMemory(1);
    const holds = (): boolean => passed[0] === members.length;
    return {
      start() {
        passed[0] = 0;
        members[0].start?.();
      },
      advance() {
        if (holds()) return;
        const current = members[passed[0]];
        current.advance?.();
        if (current.holds()) members[++passed[0]]?.start?.();
      },
      holds,
      // Each condition after the current one counts 1 against it.
      margin: () => (holds() ? 0 : Math.min(members[passed[0]].margin(), 0) - (members.length - 1 - passed[0])),
      shapes: () => [],
    };
  },
});
