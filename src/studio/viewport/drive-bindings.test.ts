import { expect, test } from "vitest";
import type { DriveAxis } from "../preview/simulation.ts";
import { bindings, hasMoreAxes } from "./drive-bindings.ts";

function axesOf(labels: string): DriveAxis[] {
  return labels.split(" ").map((label) => ({ label, low: -1, high: 1, kind: /grip/.test(label) ? "gripper" : "rate" }));
}
const page = (axes: DriveAxis[], number: number) =>
  bindings(axes, number).map(({ axis, keys }) => `${keys[0]} ${axes[axis].label}`);

test("the keys drive one arm at a time, with its own gripper", () => {
  const axes = axesOf("left/x left/y left/gripper right/x right/y right/gripper");
  expect(hasMoreAxes(axes)).toBe(true);
  expect(page(axes, 0)).toEqual(["W left/x", "A left/y", "Z left/gripper"]);
  expect(page(axes, 1)).toEqual(["W right/x", "A right/y", "Z right/gripper"]);
});

test("a long arm takes two pages, and its gripper is on both", () => {
  expect(page(axesOf("a b c d e f g gripper"), 1)).toEqual(["W g", "Z gripper"]);
  expect(hasMoreAxes(axesOf("a b c d e f gripper"))).toBe(false);
});
