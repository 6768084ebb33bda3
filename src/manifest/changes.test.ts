import { expect, test } from "vitest";
import { manifestChanges } from "./changes.ts";

test("each addition, removal and change is listed once, at the innermost key that both have", () => {
  const before = { metric_name: "a", schema: { arm: { values: [1], desc: "same" }, gone: { desc: "x" } } };
  const after = { metric_name: "a", schema: { arm: { values: ["1"], desc: "same" }, constructor: { desc: "y" } } };
  expect(manifestChanges(before, after)).toEqual([
    { path: "schema.arm.values", before: "[1]", after: '["1"]' },
    { path: "schema.gone", before: '{"desc":"x"}' },
    { path: "schema.constructor", after: '{"desc":"y"}' },
  ]);
});
