import { expect, test } from "vitest";
import { mcNemar } from "./compare-paired.ts";
import { criticalZ, holm, pairedTTest, pairsNeeded, studentTail } from "./many-tests.ts";

test.each([
  [12.706205, 1],
  [4.302653, 2],
  [2.570582, 5],
  [2.228139, 10],
  [1.983972, 100],
])("%d is Student's two-sided 5%% point with %d degrees of freedom", (t, degrees) => {
  expect(studentTail(t, degrees)).toBeCloseTo(0.05, 6);
});

test("the paired t-test on Student's sleep data, and on differences without spread", () => {
  expect(pairedTTest([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4])).toBeCloseTo(0.002833, 6);
  expect([[0, 0], [3], [3, 3, 3, 3]].map(pairedTTest)).toEqual([1, 1, 0.125]);
});

test("Holm's method steps down, never falls, and counts the tests that are still to come", () => {
  expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual([0.03, 0.06, 0.06, 0.02]);
  expect(holm([0.01, 0.6], 5)).toEqual([0.05, 1]);
});

function binomial(n: number, p: number) {
  let logTerm = n * Math.log(1 - p);
  return Array.from({ length: n + 1 }, (_, k) => {
    const term = Math.exp(logTerm);
    logTerm += Math.log((((n - k) / (k + 1)) * p) / (1 - p));
    return term;
  });
}

test.each([
  [5, 15, 1],
  [2, 12, 12],
  [10, 40, 60],
])(
  "with %d and %d in 100 pairs and %d tests, the pairs needed give an exact power near 80%%",
  (onlyA, onlyB, tests) => {
    const differences = Array.from({ length: 100 }, (_, pair) => (pair < onlyA ? -1 : Number(pair < onlyA + onlyB)));
    const pairs = pairsNeeded(differences, criticalZ(tests), true) as number;
    let power = 0;
    for (const [discordant, chance] of binomial(pairs, (onlyA + onlyB) / 100).entries())
      for (const [a, share] of chance > 1e-6 ? binomial(discordant, onlyA / (onlyA + onlyB)).entries() : [])
        if (mcNemar(a, discordant - a) < 0.05 / tests) power += chance * share;
    expect(power).toBeGreaterThan(0.79);
    expect(power).toBeLessThan(0.88);
  },
);
