// It takes the whole 30 s of CPU time, which is too long for `npm test`.
import { expect, onTestFinished, test } from "vitest";
import { runBatch, script, serve, task } from "../support/evaluator.ts";

test("a script that passes its CPU time loses that episode, and its attempt is charged", async () => {
  const evaluator = await serve();
  onTestFinished(() => evaluator.stop());
  // Hours inside one built-in call, in which QuickJS counts no operations.
  const stalling = script(`export function act(_, { episode }) {
    if (episode === 1) Array.prototype.includes.call({ length: 2 ** 50 }, 1);
    return [10];
  }`);
  expect(await runBatch(await evaluator.submitter("ada"), task({}), stalling)).toMatchObject({
    charged: true,
    result: { metrics: { success_rate: 0.5 }, faults: { "policy-timeout": 1 } },
  });
}, 600_000);
