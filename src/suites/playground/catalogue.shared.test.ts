import { describe, expect, onTestFinished, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { lintFile } from "../../catalog/lint.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { SHARED, useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { describeInvariants, play } from "../../runs/testing/invariants.ts";
import { pinOf } from "../../runs/testing/pins.ts";
import PINS from "./fixtures/pins.json" with { type: "json" };
import { checkedSpec } from "./open.ts";
import { benchmarkName, SPEC_FILES, specOf, specPath, TASKS } from "./tasks.ts";
import { sharedPlayground } from "./testing/shared-pack.ts";

useSharedPacks({ playground: sharedPlayground(SHARED) });

const specs = memorySource(SPEC_FILES);
const seeds = (count: number) => [...Array(count).keys()];

async function envOf(name: string, envConfig = {}) {
  const benchmark = await openBenchmark(name, specs);
  const [scenario] = benchmark.select(resolveConfig(benchmark, { envConfig })).scenarios;
  const env = await scenario.createEnv();
  onTestFinished(() => env.close());
  return { scenario, env };
}

/** In metres. The original's starts have feet in the floor, and the cube in the fingers. */
const OVERLAPS = { go1: 0.02, spot: 0.02, g1: 0.02, h1: 0.02, leap: 0.05, aloha: 0.002 };

describe.each(TASKS)("$robot $task", (task) => {
  const name = benchmarkName(task);

  describeInvariants("invariants", () => openBenchmark(name, specs), {
    referenceEpisodes: 2,
    idleEpisodes: 1,
    // Without a policy, a walker may fall and the hand may drop its cube.
    idleMayEnd: task.robot !== "aloha",
    deepestOverlap: OVERLAPS[task.robot],
  });

  test("its spec is clean, and the evaluator reads it as the validator does", async () => {
    expect((await lintFile(specs, specPath(task))).diagnostics).toEqual([]);
    const { content } = (await openBenchmark(specPath(task), specs)).checked;
    const { summary, manifest, ...rest } = checkedSpec(task);
    expect(content).toMatchObject(rest);
    expect(summary).toEqual({ ...content.summary, name, supported_robots: [task.robot] });
    expect(manifest).toMatchObject({ ...content.manifest, name });
  });

  // A pin moves only with a fix that CHANGELOG.md lists, and that raises the revision.
  test("its episode is pinned, and the evaluator selects the same", async () => {
    const pin = await pinOf(name, { steps: 40 });
    expect(pin).toEqual(PINS[name]);
    expect(await pinOf("playground", { steps: 40, envConfig: { ...task } })).toEqual({
      ...pin,
      digest: PINS.playground,
    });
  });
});

test("a metric of another task is refused", async () => {
  await expect(envOf("playground", { metric: "goals" })).rejects.toThrow('go1-joystick has no metric "goals"');
});

test.each(["go1", "spot"])("%s does not succeed by standing still", async (robot) => {
  const { scenario, env } = await envOf(`playground/${robot}-joystick`, { steps: 100 });
  const outcomes = await play(scenario, env, "zero", seeds(5));
  expect(outcomes).toMatchObject(Array(5).fill({ success: false, failure: false, metrics: { survival_rate: 1 } }));
});

test("a fall does not lower the errors", async () => {
  const { scenario, env } = await envOf("playground/g1-joystick");
  const [{ failure, steps, metrics }] = await play(scenario, env, "zero", [0]);
  expect([failure, metrics.survival_rate]).toEqual([true, 0]);
  expect(Math.min(metrics.linear_error, metrics.yaw_error)).toBeGreaterThanOrEqual(
    (3 * (500 - Math.max(steps, 50))) / 450,
  );
});

test.each(["g1", "h1"])("%s succeeds while it stands still only under a command near zero", async (robot) => {
  const { env } = await envOf(`playground/${robot}-joystick`, { steps: 100 });
  for (const seed of seeds(20)) {
    const [x, y, turn] = env.reset({ seed }).observation.command;
    const qpos = env.physics.data.qpos.slice();
    const { success } = seeds(100).map(() => env.scoreState({ qpos }).info)[99];
    expect(success).toBe(Math.hypot(x, y) < 0.2 && Math.abs(turn) < 0.4);
  }
});

test("Spot's servos have the gains that Playground gives them", async () => {
  const { env } = await envOf("playground/spot-joystick");
  env.reset({ seed: 0 });
  const { actuator_gainprm, actuator_biasprm, dof_damping } = env.physics.model;
  expect([actuator_gainprm[0], actuator_biasprm[1], dof_damping[6] - actuator_biasprm[2]]).toEqual([300, -300, 21]);
});

test.each([
  ["spot-joystick", 81],
  ["h1-joystick", 113],
  ["aloha-handover", 81],
  ["aloha-peg-insertion", 82],
])("%s observes %i numbers", async (name, width) => {
  const { env } = await envOf(`playground/${name}`);
  expect(env.observationSpaces.flatMap(({ low }) => [...low])).toHaveLength(width);
});

test("the accelerometer is read after the solver, although the other sensors are read before it", async () => {
  const spec = {
    ...specOf(TASKS[0]),
    observation: [
      { type: "sensor", sensor: "accelerometer" },
      { type: "expr", value: "sensor(accelerometer)" },
    ],
  };
  const benchmark = await openBenchmark("spec.json", memorySource(textFiles({ "spec.json": JSON.stringify(spec) })));
  const env = await benchmark.select(resolveConfig(benchmark)).scenarios[0].createEnv();
  onTestFinished(() => env.close());
  env.reset({ seed: 0 });
  const { observation } = env.step(Array(12).fill(0.5));
  env.physics.forward();
  const { address } = env.physics.index.sensors.find(({ name }) => name === "accelerometer");
  expect(Object.values(observation)).toEqual(Array(2).fill(env.physics.data.sensordata.slice(address, address + 3)));
});

test("the script hands the box over and delivers it on at least 80% of 20 seeds", async () => {
  const { scenario, env } = await envOf("playground/aloha-handover");
  const wins = (await play(scenario, env, "reference", seeds(20))).filter(({ success }) => success);
  expect(wins.length).toBeGreaterThanOrEqual(16);
});

test("the peg counts only deep in the lifted socket", async () => {
  const { env } = await envOf("playground/aloha-peg-insertion");
  expect(env.physics.index.timestep).toBe(0.0025);
  function succeeds(height: number, peg: number[]) {
    env.reset({ seed: 0 });
    const qpos = env.physics.data.qpos.slice();
    qpos.set([0, 0, height, 1, 0, 0, 0, peg[0], peg[1], height, 1, 0, 0, 0], 16);
    return seeds(10).map(() => env.scoreState({ qpos }).info.success)[9];
  }
  expect(succeeds(0.15, [0.05, 0.007])).toBe(true);
  expect([succeeds(0.022, [0.05, 0]), succeeds(0.15, [0.07, 0]), succeeds(0.15, [0.05, 0.033])]).toEqual([
    false,
    false,
    false,
  ]);
});
