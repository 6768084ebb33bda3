import { expect, test } from "vitest";
import { rankAttempts } from "./leaderboard.ts";

function attempt(submitter, id, time, score) {
  const receipt = {
    submitter,
    attempt: { id },
    score,
    metric_name: "time",
    metric_direction: "lower",
    metrics: { time },
    intervals: {},
  };
  return { submitter, receipt: JSON.stringify(receipt) };
}
const board = (...attempts) =>
  rankAttempts(attempts).map(({ rank, attemptId, attempts }) => [rank, attemptId, attempts]);

test("without a target the metric ranks, in its direction; ties share a rank and a missing metric is last", () => {
  expect(
    board(
      attempt("a", "a1", undefined),
      attempt("b", "b1", 9),
      attempt("c", "c1", 3),
      attempt("b", "b2", 3),
      attempt("b", "b3", 3),
      { submitter: "c" },
      { submitter: "d" },
    ),
  ).toEqual([
    [1, "c1", 2],
    [1, "b2", 3],
    [3, "a1", 1],
  ]);
});

test("the score comes first, since safety counts in it, and the metric parts equal scores", () => {
  expect(board(attempt("a", "unsafe", 1, 0.2), attempt("b", "good", 3, 1), attempt("c", "better", 2, 1))).toEqual([
    [1, "better", 1],
    [2, "good", 1],
    [3, "unsafe", 1],
  ]);
});
