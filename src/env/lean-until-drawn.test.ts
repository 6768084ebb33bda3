import fc from "fast-check";
import { expect, test } from "vitest";
import { resolveConfig } from "../catalog/env-config.ts";
import { openBenchmark } from "../catalog/open.ts";
import { localFiles } from "../files/local-files.node.ts";
import { leanUntilDrawn } from "./lean-until-drawn.ts";

const lift = await openBenchmark("lift", localFiles());
const [scenario] = lift.select(resolveConfig(lift, {})).scenarios;
const drawable = () => scenario.createEnv({ visuals: true });
const render = (env) => env.render({ camera: -1, width: 32, height: 24 });

function answerOf(call, env) {
  try {
    return [call(env), env.instruction];
  } catch (error) {
    return error.code;
  }
}

test("answers any calls as an env with visuals does", async () => {
  const probe = await drawable();
  const [width, qpos] = [probe.actionSpace.low.length, [...probe.physics.data.qpos]];
  probe.close();
  const action = fc.array(fc.double({ min: -2, max: 2, noNaN: true }), { minLength: width, maxLength: width });
  const call = fc.oneof(
    { weight: 12, arbitrary: action.map((numbers) => (env) => env.step(numbers)) },
    {
      weight: 4,
      arbitrary: fc
        .constantFrom(undefined, {}, { seed: 7 }, { seed: 2n ** 70n })
        .map((given) => (env) => env.reset(given)),
    },
    fc.constantFrom(
      render,
      (env) => env.step([Number.NaN]),
      (env) => env.reset({ seed: -1 }),
      (env) => env.scoreState({ qpos }),
      (env) => env.close(),
    ),
  );
  const agrees = fc.asyncProperty(fc.array(call, { size: "medium", maxLength: 20 }), async (calls) => {
    const [ours, plain] = [leanUntilDrawn(await scenario.createEnv(), await drawable()), await drawable()];
    for (const each of [(env) => env.reset(), ...calls, render, (env) => env.reset(), (env) => env.close()])
      expect(answerOf(each, ours)).toEqual(answerOf(each, plain));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 20 });
});

test("leaves the visuals alone until a picture is wanted", async () => {
  const full = await drawable();
  const env = leanUntilDrawn(await scenario.createEnv(), full);
  env.reset();
  env.step(full.actionSpace.high);
  expect(() => full.summary()).toThrow("No episode has started");
  render(env);
  expect(full.summary().steps).toBe(1);
  env.close();
});
