import { expect, onTestFinished, test } from "vitest";
import { BenchmarkProtocol, StepInfo } from "../env/protocol.ts";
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
  [{ onStep: () => new StepInfo(1 as never) }, "StepInfo keys must be an object, not 1."],
  [{ onStep: () => ({ rewards: 1 }) }, 'Did you mean "reward"?'],
  [{ isSuccess: (sim) => sim.hasContact("base") }, "two names, or none"],
  [
    { onEpisodeStart: (sim) => sim.setBodyPosition("base", [1, 2]) },
    'The position of "base" has 2 numbers; it needs 3.',
  ],
])("a hook's slip is no score (%#)", async (hooks, message) => {
  const env = await envWith(hooks);
  expect(() => {
    env.reset();
    env.step([0, 0]);
  }).toThrow(message);
});

test("what a hook sets is what it then reads, for that episode only", async () => {
  const seen = [];
  const onEpisodeStart = (sim) => {
    if (seen.length === 0) {
      sim.setBodyPosition("base", [1, 2, 3]);
      sim.setJointPosition("left_wheel", 0.5);
    }
    seen.push([sim.bodyPosition("base"), sim.jointPosition("left_wheel"), sim.hasContact("robot", "floor")]);
  };
  const env = await envWith({ onEpisodeStart });
  env.reset();
  env.reset();
  expect(seen[0]).toEqual([[1, 2, 3], 0.5, false]);
  expect(seen[1].slice(0, 2)).toEqual([[0, 0, expect.any(Number)], 0]);
});

test("an env takes all from one instance of a benchmark in TypeScript", async () => {
  let made = 0;
  registerBenchmark("growing", () => Object.assign(new Idle(), { maxSteps: ++made }));
  const env = await makeEnv("growing");
  onTestFinished(() => env.close());
  env.reset();
  let steps = 1;
  while (!env.step([0, 0]).truncated) steps++;
  expect(steps).toBe(env.maxSteps);
});

test("a scene in place of a benchmark is told what it lacks", async () => {
  await expect(makeEnv("public/scenes/floor.xml")).rejects.toThrow(
    'is a scene. Give a spec that has "scene: floor.xml"',
  );
});
