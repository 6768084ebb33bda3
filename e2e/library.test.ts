import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  BenchmarkProtocol,
  evaluateBenchmark,
  listBenchmarks,
  makeEnv,
  registerBenchmark,
  registerBenchmarkFromFile,
  StepInfo,
} from "../dist/node/index.js";
import { SUITE_FILES } from "../src/runs/testing/slider.ts";
import { benchwright, PROJECT, scratchFolder } from "./support/cli.ts";
import { spendCpuTime, watchFirstSteps } from "./support/cpu-time.ts";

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

test("a registered suite keeps its name on a thread, where a script that stalls is stopped", async () => {
  const cwd = scratchFolder({
    ...SUITE_FILES,
    "one.yaml": "benchmarks: { near: slider.yaml }",
    // Hours inside one built-in call, in which QuickJS counts no operations.
    "stall.js": `export function act(_, { episode }) {
      if (episode === 1) Array.prototype.includes.call({ length: 2 ** 50 }, 1);
      return [10];
    }`,
  });
  await registerBenchmarkFromFile("own", join(cwd, "one.yaml"));
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const firstSteps = watchFirstSteps();
  const running = evaluateBenchmark("own", { policy: join(cwd, "stall.js"), nEpisodes: 2 });
  await firstSteps(2);
  // The first episode's watchdog has to have stopped.
  while (vi.getTimerCount() > 1) await sleep(20);
  spendCpuTime();
  expect(await running).toMatchObject({
    benchmark: "own",
    episodes: [
      { benchmark: "own/near", success: true },
      { benchmark: "own/near", fault: { code: "policy-timeout" } },
    ],
  });
});

test("the library exports what its pages name, and no more", async () => {
  expect(
    Object.keys(await import("../dist/node/index.js"))
      .sort()
      .join(" "),
  ).toBe(
    "BenchmarkProtocol BenchwrightError EnvAdapter EvalResult PolicyRunner StepInfo createEvaluatorClient " +
      "evaluateBenchmark listBenchmarks listRobots makeEnv makeVectorEnv registerBenchmark registerBenchmarkFromFile " +
      "registerRobot resolveEnvConfig validateManifest",
  );
});

test("a script runs from a program that is given to node as text", () => {
  const cwd = scratchFolder({ ...SUITE_FILES, "push.ts": "export const act = (): number[] => [10];" });
  const program = `import { evaluateBenchmark } from ${JSON.stringify(pathToFileURL(join(PROJECT, "dist/node/index.js")))};
    const result = await evaluateBenchmark("slider.yaml", { policy: "push.ts", nEpisodes: 2 });
    console.log(result.message ?? result.n_success);`;
  expect(String(execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd }))).toBe("2\n");
});

test("list fits a screen, and shows a suite's tasks when asked", async () => {
  const [overview, goal, json, wrong] = await Promise.all(
    [[], ["libero/libero_goal"], ["robosuite/", "--json"], ["lift"]].map((args) => benchwright(["list", ...args])),
  );
  expect(overview.stdout).toMatch(/^drawer-open +arm7, arm6 +250 /m);
  expect(overview.stdout).toContain("`benchwright list libero` shows its 130 tasks.");
  expect(overview.stdout).not.toContain("libero/");
  expect(goal.stdout.match(/^libero\/libero_goal\//gm)).toHaveLength(10);
  expect(json.json().benchmarks).toHaveLength(5);
  expect([wrong.status, wrong.stderr]).toEqual([1, expect.stringContaining('"lift" is not a suite')]);
});
