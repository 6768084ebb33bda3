import { expect, test } from "vitest";
import { AdaptiveQuality } from "./quality.ts";

function after(...runs: [milliseconds: number, frames: number][]) {
  const quality = new AdaptiveQuality();
  for (const [milliseconds, frames] of runs) for (let frame = 0; frame < frames; frame++) quality.record(milliseconds);
  return quality.scale;
}

test("one slow frame, such as a shader's first, costs nothing", () => {
  expect(after([900, 1], [16, 5], [900, 1])).toBe(1);
});

test("slow frames lower the resolution to a floor, and fast ones bring it back", () => {
  expect(after([200, 2])).toBe(0.75);
  expect(after([200, 100])).toBe(0.4);
  expect(after([200, 100], [40, 500])).toBe(0.4);
  expect(after([200, 100], [10, 500])).toBe(1);
});
