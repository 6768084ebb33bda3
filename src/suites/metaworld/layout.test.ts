import { expect, test } from "vitest";
import { createRng } from "../../math/rng.ts";
import { chooseLayout, drawVector } from "./layout.ts";
import { MT50 } from "./names.ts";
import { TASKS } from "./tasks/index.ts";

/** The original's 21 separation rules, in metres. The boxes are compared with its own in recordings.shared.test.ts. */
const RULES = {
  0.1: "assembly disassemble peg-insert-side shelf-place stick-pull stick-push",
  0.15: `basketball coffee-pull coffee-push hand-insert pick-out-of-hole pick-place pick-place-wall push push-back
    push-wall reach reach-wall soccer sweep-into`,
  0.25: "box-close",
};
const APART = new Map(
  Object.entries(RULES).flatMap(([apart, tasks]) => tasks.split(/\s+/).map((task) => [task, Number(apart)])),
);

test.each(MT50)("%s fills its box, stays within it and keeps its separation", (task) => {
  const { layout } = TASKS[task];
  const rng = createRng(1);
  const draws = Array.from({ length: 300 }, () => drawVector(layout, rng));
  const [low, high] = [0, 1].map((side) => [...layout.object[side], ...(layout.goal?.[side] ?? [])]);
  for (const place of low.keys()) {
    const [least, most] = [Math.min, Math.max].map((pick) => pick(...draws.map((draw) => draw[place])));
    expect([least >= low[place], most <= high[place]]).toEqual([true, true]);
    expect(most - least).toBeGreaterThanOrEqual(0.7 * (high[place] - low[place]));
  }
  expect(layout.apart).toBe(APART.get(task));
  if (!APART.has(task)) return;
  const goalOf = (draw: number[]) => (task === "sweep-into" ? [0, 0.84] : draw.slice(3));
  const gaps = draws.map((draw) => Math.hypot(draw[0] - goalOf(draw)[0], draw[1] - goalOf(draw)[1]));
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(APART.get(task));
});

test("a given rand_vec is taken as it is, unless the task could not have drawn it", () => {
  const choose = (given: unknown) => chooseLayout(TASKS.reach.layout, createRng(0), given);
  expect(choose([0, 0.6, 0.02, 0.1, 0.9, 0.3])).toEqual({ object: [0, 0.6, 0.02], goal: [0.1, 0.9, 0.3] });
  expect(choose(Float32Array.of(0, 0.6, 0.02, 0.1, 0.9, 0.3)).goal[2]).toBe(Math.fround(0.3));
  for (const bad of [[0, 0.6, 0.02], "0 0 0 ", null, [0, 0.6, 0.02, 0, Number.NaN, 0.1]])
    expect(() => choose(bad)).toThrow("must be a list of 6 finite numbers");
  expect(() => choose([0, 0.6, 0.02, 0, 0.9, 30])).toThrow("has 30 at index 5, outside 0.05 to 0.3");
  expect(() => choose([0, 0.7, 0.02, 0, 0.8, 0.1])).toThrow("must keep the object 0.15 m from the goal");
});
