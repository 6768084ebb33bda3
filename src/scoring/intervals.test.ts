import { describe, expect, it } from "vitest";
import { mean } from "../math/portable.ts";
import { createRng } from "../math/rng.ts";
import { stratifiedWilson, wilson } from "./intervals.ts";

describe("wilson", () => {
  it.each([
    [9, 10, "59.6", "98.2"],
    [45, 50, "78.6", "95.7"],
    [50, 50, "92.9", "100.0"],
    [450, 500, "87.1", "92.3"],
    [0, 50, "0.0", "7.1"],
  ])("gives %i of %i from %s to %s percent", (k, n, low, high) => {
    expect(wilson(k, n).map((bound) => (100 * bound).toFixed(1))).toEqual([low, high]);
  });
});

describe("stratifiedWilson", () => {
  it.each([
    [0, 1],
    [1, 1],
    [0, 7],
    [9, 10],
    [50, 50],
  ])("is Wilson's for one stratum of %i in %i", (k, n) => {
    const [low, high] = stratifiedWilson([{ k, n }]);
    expect(low).toBeCloseTo(wilson(k, n)[0], 12);
    expect(high).toBeCloseTo(wilson(k, n)[1], 12);
  });

  it("gains from strata that differ, and never claims certainty", () => {
    const [low, high] = stratifiedWilson([
      { k: 0, n: 20 },
      { k: 20, n: 20 },
    ]);
    expect(low).toBeGreaterThan(wilson(20, 40)[0]);
    expect(low).toBeLessThan(0.48);
    expect(high).toBeCloseTo(1 - low, 12);
  });

  it.each([
    [[0.1, 0.5, 0.95], 20],
    [Array(20).fill(0.9), 5],
    [[0, 0.02, 0.3, 0.7, 0.98, 1, 1, 1], 10],
    [[0.2, 0.4, 0.6, 0.8, 0.5, 0.5], 2],
  ])("covers the true mean of %j at least 93 times in 100, with %i episodes each", (rates, n) => {
    const { random } = createRng(1);
    const trials = Array.from({ length: 1000 }, () => {
      const strata = rates.map((rate) => ({ n, k: Array.from({ length: n }, random).filter((u) => u < rate).length }));
      const [low, high] = stratifiedWilson(strata);
      return Number(low <= mean(rates) && mean(rates) <= high);
    });
    expect(mean(trials)).toBeGreaterThan(0.93);
  });
});
