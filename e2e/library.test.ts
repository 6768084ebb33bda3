import { join } from "node:path";
import { expect, test } from "vitest";
import {
  BenchmarkProtocol,
  listBenchmarks,
  makeEnv,
  registerBenchmark,
  registerBenchmarkFromFile,
  StepInfo,
} from "../dist/node/index.js";
import { benchwright, PROJECT, scratchFolder } from "./support/cli.ts";

/** The sketch that the language grew from. It names no robot, controller or observation. */
const SKETCH = `name: drawer-open
scene: ${join(PROJECT, "public/benchmarks/drawer-open/scene.xml")}
max_steps: 300
init_state:
  - randomize: { type: uniform, joint: drawer_slide, low: -0.05, high: 0.0 }
success:
  all:
    - joint_above: [drawer_slide, 0.15]
failure:
  any:
    - body_below_z: [gripper, -0.1]
dense_reward:
  - term: { type: distance_neg, body_a: gripper, body_b: drawer_handle, weight: 1.0 }
  - term: { type: joint_progress, joint: drawer_slide, weight: 5.0 }
`;

test("the sketch lints clean and runs, with any bundled arm", async () => {
  const cwd = scratchFolder({ "sketch.yaml": SKETCH });
  expect((await benchwright(["lint", "sketch.yaml", "--json"], { cwd })).json().files).toEqual([
    { file: "sketch.yaml", kind: "spec", diagnostics: [] },
  ]);
  const run = await benchwright(
    ["run", "sketch.yaml", "--policy", "zero", "--episodes", "2", "--robot", "arm6", "--json"],
    { cwd },
  );
  expect(run.json()).toMatchObject({
    benchmark: "drawer-open",
    n_episodes: 2,
    n_success: 0,
    env_config: { robot: "arm6" },
  });
});

test("the sketch's reward is what its observations imply", async () => {
  const env = await makeEnv(join(scratchFolder({ "sketch.yaml": SKETCH }), "sketch.yaml"));
  const qpos = env.reset({ seed: 7 }).observation.qpos.slice();
  const before = qpos[0];
  qpos[0] = 0.1;
  const { reward, observation } = env.scoreState({ qpos });
  const gap = Math.hypot(...observation.gripper_pos.map((at, axis) => at - observation.drawer_handle_pos[axis]));
  expect(reward).toBeCloseTo(5 * (0.1 - before) - gap, 12);
  env.close();
});

test("a registered file has the registry's name and no other", async () => {
  const path = join(scratchFolder({ "sketch.yaml": SKETCH }), "sketch.yaml");
  expect(await registerBenchmarkFromFile("mine", path)).toMatchObject({
    name: "mine",
    default_robot: "arm7",
    max_steps: 300,
  });
  const names = listBenchmarks().map(({ name }) => name);
  expect(names.filter((name) => ["mine", "drawer-open"].includes(name))).toEqual(["drawer-open", "mine"]);
  const listed = (await benchwright(["list", "--json"])).json().benchmarks;
  expect(listed).toEqual(listBenchmarks().filter(({ name }) => name !== "mine"));
});

test("a protocol's hooks are called in order, on its default robot", async () => {
  const calls = [];
  class Reach extends BenchmarkProtocol {
    maxSteps = 5;
    supportedRobots = ["arm6", "arm7"];
    defaultRobot = "arm6";
    onEpisodeStart(sim, rng) {
      super.onEpisodeStart(sim, rng);
      calls.push(`start ${sim.robotName}`);
    }
    onStep(sim) {
      calls.push("step");
      return new StepInfo({ reward: sim.bodyPosition("tool")[2], done: true, info: { note: 1 } });
    }
    isSuccess() {
      calls.push("success");
      return false;
    }
  }
  registerBenchmark("coded", new Reach());
  const env = await makeEnv("coded");
  env.reset({ seed: 1 });
  const result = env.step(env.actionSpace.low.map(() => 0));
  expect(result).toMatchObject({ terminated: true, info: { note: 1, success: false, failure: false } });
  expect(result.reward).toBeGreaterThan(0);
  expect(calls).toEqual(["start arm6", "success", "step", "success"]);
  await expect(makeEnv("coded", { robot: "rover" })).rejects.toMatchObject({ code: "unsupported-robot" });
  env.close();
});
