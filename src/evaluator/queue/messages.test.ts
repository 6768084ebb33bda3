import { expect, test } from "vitest";
import { pack, toAnswer, toResult, unpack } from "./messages.ts";

test("a result crosses the queue with every double unchanged", () => {
  const odd = [-0, Number.NaN, Number.NEGATIVE_INFINITY, Number.MIN_VALUE, 2 ** 53 + 2, 0.1 + 0.2];
  const result = {
    outcome: { episode: 3, cumulative_reward: -0, metrics: { ...odd }, fault: { code: "diverged", message: "" } },
    cause: { key: "success", summary: "The goal never held.", step: 4 },
    heldAtReset: { verdict: "success", subject: "above", wait: "none" },
    trace: { actions: Float64Array.from([7, ...odd]).subarray(1) },
  };
  expect(toResult(unpack(pack(toAnswer(result))))).toStrictEqual(result);
});
