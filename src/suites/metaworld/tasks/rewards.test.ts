// The branches that the original's recordings never reach, against figures worked out from its formulas.
import { expect, test } from "vitest";
import type { TaskName } from "../names.ts";
import { both, tolerance } from "../shaping.ts";
import type { RewardInputs } from "../task.ts";
import { TASKS } from "./index.ts";

const longTail = (beyond: number, margin: number) => 1 / (1 + 9 * (beyond / margin) ** 2);
const hamacher = (a: number, b: number) => (a * b) / (a + b - a * b);

/** By default the open gripper is around the object and not closing. `places` are the scene's bodies and sites. */
function reward(
  task: TaskName,
  given: Partial<RewardInputs> & Pick<RewardInputs, "object" | "goal">,
  places: object = {},
) {
  const [x, y, z] = given.object;
  const all = { leftpad: [x, y + 0.04, z], rightpad: [x, y - 0.04, z], ...places };
  return TASKS[task].reward({
    scene: { body: (name) => all[name], site: (name) => all[name] },
    hand: given.object,
    tips: given.object,
    startTips: [0, 0.6, 0.15],
    origin: [0, 0.6, 0.02],
    opening: 1,
    grip: -1,
    succeeded: false,
    ...given,
  });
}

test("a product of nothing, and a tolerance with no margin, are 0", () => {
  expect([both(0, 0), tolerance(0.2, 0.1, 0), tolerance(0.1, 0.1, 0)]).toEqual([0, 0, 1]);
});

test.each([
  ["button-press", 0.093],
  ["coffee-button", 0.03],
])("%s pays for the press once the fingertips are within 5 cm", (task, travel) => {
  const at = { goal: [0, 0.8, 0.1], landmark: [0, 0.8 - travel, 0.1], object: [0, 0.78, 0.1], opening: 0.5 };
  expect(reward(task, { ...at, tips: [0, 0.731, 0.1] })).toBeCloseTo(2 * 0.5 + 8 * longTail(0.015, travel), 12);
  expect(reward(task, { ...at, tips: [0, 0.729, 0.1] })).toBeLessThan(1);
  expect(reward(task, { ...at, object: at.goal, opening: 1 })).toBeCloseTo(10, 12);
});

test.each([
  ["coffee-push", [0.025, 0, 0]],
  ["coffee-push", [0, 0, 0.05]],
  ["handle-pull-side", [0, 0, 0.05]],
  ["soccer", [0.07 / 3, 0, 0]],
  ["soccer", [0, 0.07, 0]],
  ["pick-place-wall", [0, 0.05, 0]],
  ["pick-out-of-hole", [0.05, 0, 0]],
  ["shelf-place", [0, 0.05, 0]],
])("%s jumps to 10 within %j of the goal", (task, edge) => {
  const goal = [0, 0.85, 0.3];
  const at = (share: number) => reward(task, { goal, object: goal.map((part, axis) => part - share * edge[axis]) });
  expect(at(0.99)).toBe(10);
  expect(at(1.01)).toBeLessThan(10);
});

test("shelf-place pays nothing for placing a block that is held behind and under the board", () => {
  // Nothing is paid for the grasp either, since the gripper is not closing.
  expect(reward("shelf-place", { goal: [0, 0.85, 0.3], object: [0, 0.86, 0.1] })).toBe(1);
  const placed = longTail(Math.hypot(0.125, 0.1) - 0.05, Math.hypot(0.25, 0.28));
  const lost = hamacher(0.025 / 0.15, 0.04 / 0.24);
  expect(reward("shelf-place", { goal: [0, 0.85, 0.3], object: [0, 0.725, 0.2] })).toBeCloseTo(
    1 + 5 * (placed - lost),
    12,
  );
});

test("peg-insert-side pays less while the head is where it would hit the box", () => {
  const corners = (block: number, low: number[], high: number[]) => ({
    [`bottom_right_corner_collision_box_${block}`]: low,
    [`top_left_corner_collision_box_${block}`]: high,
  });
  const places = {
    pegHead: [-0.1, 0.6, 0.13],
    ...corners(1, [0, 0.5, 0.1], [-0.2, 0.9, 0.14]),
    ...corners(2, [1, 1, 1], [2, 2, 2]),
  };
  const placed = hamacher(longTail(0.2 - 0.07, 0.4), 0.5 * 0.25 * 0.75);
  const at = { goal: [-0.3, 0.6, 0.13], landmark: [0.1, 0.6, 0.13], object: [0.03, 0.6, 0.14] };
  expect(reward("peg-insert-side", at, places)).toBeCloseTo(1 + 6 * placed, 12);
});

test("stick-push pays for the stick and the flask while the flask is on its way", () => {
  const at = { goal: [0.4, 0.6, 0.1], origin: [0, 0.6, 0.05], landmark: [0.1, 0.6, 0.1], object: [0.085, 0.6, 0.1] };
  const stick = longTail(0.3 - 0.12, Math.hypot(0.4, 0.05) - 0.12);
  expect(reward("stick-push", at, { insertion: [0.2, 0.51, 0.1] })).toBeCloseTo(
    2 + 5 * stick + 3 * longTail(0.2 - 0.12, 0.3 - 0.12),
    12,
  );
});
