import { expect, test } from "vitest";
import { safetyFactors, scoreMetrics } from "./score.ts";

const rule = (metric_direction: "higher" | "lower", safety_limits = {}) => ({
  metric_name: "m",
  metric_direction,
  safety_limits,
});

test.each([
  ["higher", { target: 0.8 }, 0.4, 0.5],
  ["higher", { target: 0.8 }, 0.9, 1],
  ["higher", { target: -10, baseline: -50 }, -20, 0.75],
  ["higher", { target: -10, baseline: -50 }, -60, 0],
  ["lower", { target: 2 }, 8, 0.25],
  ["lower", { target: 2 }, 2, 1],
  ["lower", { target: 2 }, 0, 1],
  ["lower", { target: 2 }, -3, 1],
] as const)("%s is better, %j: %d scores %d", (direction, task, m, score) => {
  expect(scoreMetrics(rule(direction), task, { m }).score).toBe(score);
});

test.each([
  [0.5, 0.125, 0.75],
  [0.5, 0.7, 0],
  [0.5, -1, 1],
  [0, 0, 1],
  [0, 1e-9, 0],
  [0.5, Number.NaN, 0],
  [0.5, -Infinity, 0],
])("under the limit %d, %d gives the factor %d", (limit, s, factor) => {
  expect(safetyFactors({ s: limit }, { s })).toEqual({ s: factor });
});

test("factors multiply the score, and a missing safety metric makes it 0", () => {
  expect(scoreMetrics(rule("higher", { a: 2, b: 4 }), { target: 1 }, { m: 0.5, a: 1, b: 1 }).score).toBe(0.1875);
  expect(scoreMetrics(rule("higher", { constructor: 1 }), { target: 1 }, { m: 1 })).toEqual({
    safety_factors: { constructor: 0 },
    score: 0,
  });
});

test("there is no score without a target or without the metric", () => {
  expect(scoreMetrics(rule("higher", { s: 2 }), {}, { m: 1, s: 1 })).toEqual({ safety_factors: { s: 0.5 } });
  expect(scoreMetrics(rule("lower"), { target: 1 }, {})).toEqual({ safety_factors: {} });
});
