import { expect, onTestFinished, test } from "vitest";
import { BenchmarkProtocol } from "../benchmark/protocol.ts";
import { makeEnv } from "./make-env.ts";
import { registerBenchmark } from "./registry.ts";

class Idle extends BenchmarkProtocol {
  maxSteps = 5;
  supportedRobots = [];
  defaultRobot = "rover";
  onStep = () => ({});
  isSuccess = () => false;
}

async function envWith(hooks: object) {
  registerBenchmark("idle", Object.assign(new Idle(), hooks));
  const env = await makeEnv("idle");
  onTestFinished(() => env.close());
  return env;
}

test("a misspelt option is refused, never ignored", async () => {
  await expect(makeEnv("lift", { env_config: { height: 0.3 } } as object)).rejects.toThrow('Did you mean "envConfig"?');
  const env = await envWith({});
  expect(() => env.reset({ sead: 7 } as object)).toThrow('Did you mean "seed"?');
  expect(() => env.reset(7 as never)).toThrow("must be an object, not 7");
});

test.each([
  [{ isSuccess: async () => false }, "isSuccess must return true or false, not a promise."],
  [{ isFailure: () => 0.3 }, "isFailure must return true or false, not 0.3."],
  [{ onStep: async () => ({ reward: 1 }) }, "onStep must return a StepInfo, not a promise."],
  [{ onStep: () => 1 }, "onStep must return a StepInfo, not 1."],
])("a hook's answer of the wrong type is no score (%#)", async (hooks, message) => {
  const env = await envWith(hooks);
  expect(() => {
    env.reset();
    env.step([0, 0]);
  }).toThrow(message);
});
