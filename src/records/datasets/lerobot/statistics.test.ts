import { expect, test } from "vitest";
import { pictureStatistics, vectorStatistics } from "./statistics.ts";

test("quantiles of more rows than are kept stand for all of them, and the other figures are exact", () => {
  const statistics = vectorStatistics(2);
  for (let row = 0; row <= 40_000; row++) statistics.add([row, 0.1]);
  const { min, max, mean, std, count, q10, q50, q99 } = statistics.summary();
  expect({ min, max, mean, count }).toEqual({
    min: [0, 0.1],
    max: [40_000, 0.1],
    mean: [20_000, 0.1],
    count: [40_001],
  });
  expect(std).toEqual([expect.closeTo(Math.sqrt((40_000 * 40_002) / 12), 6), 0]);
  expect([q10, q50, q99].map(([value]) => value / 400)).toEqual(
    [10, 50, 99].map((percent) => expect.closeTo(percent, -0.5)),
  );
});

test("a picture's figures are of each channel, from 0 to 1", () => {
  const statistics = pictureStatistics();
  statistics.add([0, 51, 255, 255, 51, 255]);
  const { mean, std, q10, count } = statistics.summary();
  expect([mean, std, q10, count].map((figure) => figure.flat(2))).toEqual([
    [0.5, 0.2, 1],
    [0.5, 0, 0],
    [0.1, 0.2, 1],
    [1],
  ]);
});
