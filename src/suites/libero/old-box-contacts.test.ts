import { expect, test } from "vitest";
import { fromAxisAngle, rotate } from "../../math/quaternion.ts";
import type { Vec3 } from "../../math/vector.ts";
import { type Box, oldBoxContacts } from "./old-box-contacts.ts";

const [X, Y, Z]: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

function box(centre: Vec3, halfSizes: Vec3, axis = Z, angle = 0): Box {
  return { centre, halfSizes, axes: [X, Y, Z].map((each) => rotate(fromAxisAngle(axis, angle), each)) };
}

test("a face pushes with half the depth, and not at a point that is beyond both boxes", () => {
  const [table, cube] = [box([0, 0, -1], [5, 5, 1]), box([0, 0, 0.8], [1, 1, 1])];
  const at = (position: Vec3) => ({ distance: -0.2, position, normal: Z });
  expect(oldBoxContacts(table, cube, [at([1, 1, -0.1]), at([6, 0, -0.1])])).toEqual([
    { ...at([1, 1, -0.1]), distance: -0.1 },
  ]);
});

test("crossed edges push at each sunken corner of what their faces share, with the whole depth", () => {
  const [lower, upper] = [box([0, 0, 0], [3, 1, 1], X, 0.1), box([0, 0, 1.9], [1, 3, 1], Y, 0.1)];
  const points = oldBoxContacts(lower, upper, []);
  const overlap = 2 * (Math.cos(0.1) + Math.sin(0.1)) - 1.9;
  expect(points.length).toBeGreaterThan(1);
  expect(Math.min(...points.map(({ distance }) => distance))).toBeCloseTo(-overlap, 12);
  for (const { normal } of points) expect(normal[2]).toBeCloseTo(1, 12);
});
