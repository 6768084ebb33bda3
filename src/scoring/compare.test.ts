import { describe, expect, it } from "vitest";
import { mean } from "../math/portable.ts";
import { createRng } from "../math/rng.ts";
import { compareResults } from "./compare.ts";
import { bootstrapInterval, mcNemar, pairedRateInterval } from "./compare-paired.ts";
import { wilson } from "./intervals.ts";

describe("mcNemar", () => {
  it.each([
    [0, 0, 1],
    [3, 3, 1],
    [0, 6, 2 / 64],
    [9, 1, (2 * (1 + 10)) / 1024],
    [2, 10, (2 * (1 + 12 + 66)) / 4096],
  ])("gives %i against %i the binomial tail", (onlyA, onlyB, p) => {
    expect(mcNemar(onlyA, onlyB)).toBeCloseTo(p, 12);
  });

  it("stays right for thousands of pairs", () => {
    // The normal approximation: (|b − c| − 1) / √(b + c) = 1.969.
    expect(mcNemar(4901, 5099)).toBeCloseTo(0.0488, 3);
  });
});

describe("pairedRateInterval", () => {
  it("has the closed forms of its edge cases", () => {
    const [low, high] = pairedRateInterval(0, 0, 50);
    expect(high).toBeCloseTo(wilson(0, 50)[1], 9);
    expect(low).toBeCloseTo(-high, 9);
    // Where every pair disagrees, the difference is 2p − 1 for the share p that B wins.
    for (const [index, bound] of pairedRateInterval(5, 15, 20).entries())
      expect(bound).toBeCloseTo(2 * wilson(15, 20)[index] - 1, 9);
    expect(pairedRateInterval(0, 20, 20)[1]).toBe(1);
  });

  it("covers the true difference about 95 times in 100", () => {
    const { random } = createRng(2);
    const covered = Array.from({ length: 1000 }, () => {
      const draws = Array.from({ length: 40 }, random);
      const [low, high] = pairedRateInterval(
        draws.filter((u) => u < 0.05).length,
        draws.filter((u) => u > 0.75).length,
        40,
      );
      return Number(low <= 0.2 && 0.2 <= high);
    });
    expect(mean(covered)).toBeGreaterThan(0.93);
    expect(mean(covered)).toBeLessThan(0.975);
  });
});

it("bootstraps to about 1.96 standard errors, within strata", () => {
  const swings = Array.from({ length: 100 }, (_, i) => (i % 2 ? 1 : -1));
  const [low, high] = bootstrapInterval([swings, swings.map((swing) => swing + 100)]);
  expect(low).toBeCloseTo(50 - 1.96 / Math.sqrt(198), 1);
  expect((high - low) / ((2 * 1.96) / Math.sqrt(198))).toBeCloseTo(1, 1);
  expect(bootstrapInterval([[1]])).toBeNull();
});

function run(marks, { firstSeed = 0, member = undefined, ...rest } = {}) {
  const episodes = [...marks].map((mark, i) => ({
    benchmark: member,
    seed: firstSeed + i,
    success: mark === "+",
    cumulative_reward: firstSeed + i + (mark === "+" ? 1 : 0),
    state_hash: `${firstSeed + i}${mark}`,
    fault: mark === "!" ? { code: "policy-error", message: "" } : undefined,
  }));
  return {
    benchmark: "lift",
    engine: "e1",
    digest: "d1",
    revision: 1,
    env_config: { robot: "arm7" },
    episodes,
    ...rest,
  };
}

describe("compareResults", () => {
  it("pairs by seed, not by position", () => {
    const comparison = compareResults(run("+++---"), run("-+++++", { firstSeed: 2 }));
    expect(comparison).toMatchObject({
      n_pairs: 4,
      success: { a: 0.25, b: 0.75, difference: 0.5, only_a: 1, only_b: 3, p_value: expect.closeTo(0.625) },
      reward: { difference: 0.5 },
      warnings: [expect.stringMatching(/2 episodes of A and 2 of B have no partner/)],
    });
  });

  it("speaks of one episode in the singular", () => {
    expect(compareResults(run("!++"), run("++")).warnings).toEqual([
      expect.stringMatching(/^1 episode of A and 0 of B have no partner/),
      expect.stringMatching(/^1 episode of A and 0 of B faulted/),
    ]);
  });

  it("takes suites member by member", () => {
    const suite = (x, y) =>
      run("", { episodes: [...run(x, { member: "x" }).episodes, ...run(y, { member: "y" }).episodes] });
    const { success, benchmarks, warnings } = compareResults(suite("--", "++"), suite("++", "+-"));
    expect(success.difference).toBe(0.25);
    expect(benchmarks.map((member) => [member.benchmark, member.success.difference])).toEqual([
      ["x", 1],
      ["y", -0.5],
    ]);
    expect(warnings).toEqual([]);
  });

  it("counts a fault as a failure, and does not compare its return", () => {
    expect(compareResults(run("++"), run("+!"))).toMatchObject({ success: { difference: -0.5 }, reward: null });
  });

  it("warns where the pairs are repeats of one", () => {
    const alike = (marks) =>
      run("", { episodes: run(marks).episodes.map((episode) => ({ ...episode, state_hash: marks })) });
    expect(compareResults(alike("---"), alike("+++")).warnings).toEqual([expect.stringMatching(/Only 1 of the 3/)]);
  });

  it.each([
    [{ benchmark: "stack" }, /lift .* stack/],
    [{ engine: "e2" }, /e1 .* e2/],
    [{ revision: 2 }, /revisions 1 and 2/],
    [{ digest: "d2" }, /changed between them/],
    [{ env_config: { robot: "arm6" } }, /robot is "arm7" in one and "arm6"/],
    [{ env_config: { robot: "arm7", wind: 1 } }, /wind is absent/],
    [{ firstSeed: 10 }, /share no start/],
  ])("refuses a run with %j", (change, message) => {
    expect(() => compareResults(run("+-"), run("+-", change))).toThrow(message);
  });

  it("does not mind which metric is the headline", () => {
    expect(compareResults(run("+-"), run("+-", { env_config: { metric: "spl", robot: "arm7" } })).n_pairs).toBe(2);
  });
});
