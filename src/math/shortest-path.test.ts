import { expect, test } from "vitest";
import { convexHull, type Point, shortestPath } from "./shortest-path.ts";

const box = (left: number, bottom: number, right: number, top: number) =>
  convexHull([
    [left, bottom],
    [right, top],
    [left, top],
    [right, bottom],
    [(left + right) / 2, top],
  ]);

test("around a disc it is two tangents and an arc", () => {
  const disc = convexHull(
    Array.from(
      { length: 360 },
      (_, step): Point => [Math.cos((step * Math.PI) / 180), Math.sin((step * Math.PI) / 180)],
    ),
  );
  expect(shortestPath([-2, 0], [2, 0], [disc])).toBeCloseTo(2 * Math.sqrt(3) + Math.PI / 3, 3);
});

test("it does not slip between obstacles that overlap, or along a box's diagonal", () => {
  expect(shortestPath([-2, 0], [2, 0], [box(-1, -3, 1, 0.1), box(-1, -0.1, 1, 1)])).toBeCloseTo(2 + 2 * Math.SQRT2, 9);
  expect(shortestPath([-2, -2], [2, 2], [box(-1, -1, 1, 1)])).toBeCloseTo(2 * Math.hypot(1, 3), 9);
});

test("an obstacle that holds an end is ignored, and a walled-in goal has no path", () => {
  expect(shortestPath([0, 0], [5, 0], [box(-1, -1, 1, 1)])).toBe(5);
  const walls = [box(-2, -2, 2, -1), box(-2, 1, 2, 2), box(-2.1, -2.1, -1, 2.1), box(1, -2.1, 2.1, 2.1)];
  expect(shortestPath([5, 0], [0, 0], walls)).toBe(Infinity);
});
