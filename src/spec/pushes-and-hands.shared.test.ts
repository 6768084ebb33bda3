// Whole tasks on other people's robots, written as specs over the unedited models.
import { expect, onTestFinished, test } from "vitest";
import { resolveConfig } from "../catalog/env-config.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { layeredSource, memorySource, textFiles } from "../files/file-source.ts";
import { folderSource } from "../files/folder-source.node.ts";
import { createPolicy } from "../policy/create-policy.ts";
import type { LoadedPolicy } from "../policy/loaded-policy.ts";
import { drivePolicy } from "../policy/policy-driver.ts";

const H1_PUSH = `
name: h1-walk
scene: scene.xml
max_steps: 500
env_config_schema:
  force: { type: float, range: [0, 5000], default: 100, desc: Newtons }
variables:
  vx: { uniform: [-1, 1], every: 5 }
init_state:
  - randomize: { type: uniform, velocity: pelvis, low: [-0.2, -0.2, 0], high: [0.2, 0.2, 0] }
events:
  - { every: 2, push: { body: pelvis, newtons: $force, seconds: 0.1 } }
action:
  type: pd
  kp: [150, 150, 150, 200, 40, 150, 150, 150, 200, 40]
  kd: [2, 2, 2, 4, 2, 2, 2, 2, 4, 2]
  scale: 0.25
  offset: [0, 0, -0.1, 0.3, -0.2, 0, 0, -0.1, 0.3, -0.2]
action_delay: 1
observation:
  - { type: angular_velocity, body: pelvis, local: true, scale: 0.25 }
  - { type: gravity, body: pelvis }
  - { type: constant, name: command, values: [$vx, 0, 0], scale: [2, 2, 0.25] }
  - { type: expr, name: pose, value: "qpos[7:] - [0, 0, -0.1, 0.3, -0.2, 0, 0, -0.1, 0.3, -0.2]" }
  - { type: joint_velocities, scale: 0.05 }
  - { type: previous_action }
  - { type: expr, name: clock, value: "[sin(2 * pi * time / 0.8), cos(2 * pi * time / 0.8)]" }
success: { hold: { steps: 500, not: { base_tipped: [0.5] } } }
failure: { base_below_z: [0.5] }
dense_reward:
  - term: { type: base_velocity_tracking, vx: $vx }
  - term: { type: feet_air_time, feet: [left_ankle_link, right_ankle_link] }
`;

const REORIENT_SCENE = `<mujoco><include file="right_hand.xml"/><worldbody>
  <body name="cube" pos="0.3 0 0.1"><freejoint/><geom type="box" size=".025 .025 .025" mass=".2"/><site name="skin" type="box" size=".03 .03 .03"/></body>
  <body name="goal" pos="0.3 0.2 0.1" mocap="true"/>
  <body pos="0 1 1"><joint name="gball" type="ball"/><geom size=".02"/></body>
</worldbody><sensor><touch name="touch" site="skin"/></sensor></mujoco>`;

const REORIENT = `
name: reorient
scene: reorient.xml
init_state:
  - randomize: { type: rotation, body: goal }
  - randomize: { type: uniform, ball: gball, low: [-3, -3, -3], high: [3, 3, 3] }
  - set: { body: cube, pos: [0.34, 0, 0.05] }
  - randomize: { type: uniform, gain: rh_A_WRJ2, low: 0.8, high: 1.2 }
  - randomize: { type: uniform, size: cube, low: 0.9, high: 1.1 }
action: { type: actuators, max_delta: 0.1 }
observation:
  - { type: orientation, body: cube, relative_to: goal, noise: 0.02 }
  - { type: joint_positions, history: 3 }
success:
  any:
    - orientation_within: [cube, goal, 0.1]
    - axis_aligned: { body: cube, axis: [0, 0, 1], direction: goal, tol: 0.1 }
    - sensor_above: [touch, 1]
dense_reward:
  - term: { type: action_rate, weight: 0.01 }
  - term: { type: torque_cost, weight: 0.01 }
`;

async function open(robot: string, texts: Record<string, string>, envConfig = {}) {
  const files = layeredSource(memorySource(textFiles(texts)), folderSource(`../shared/robots/${robot}`));
  expect((await lintFile(files, "spec.yaml")).diagnostics).toEqual([]);
  const benchmark = await openBenchmark("spec.yaml", files);
  const [scenario] = benchmark.select(resolveConfig(benchmark, { envConfig })).scenarios;
  const env = await scenario.createEnv();
  onTestFinished(() => env.close());
  return { env, scenario, files };
}

async function play(env: SimulatedEnv, policy: LoadedPolicy, seed: number) {
  let { observation } = env.reset({ seed });
  const nextAction = drivePolicy(policy, env, seed, seed);
  for (let isOver = false; !isOver; ) {
    const step = env.step(await nextAction(observation));
    [observation, isOver] = [step.observation, step.terminated || step.truncated];
  }
  return env.summary();
}

test.each([
  [100, { success: true, steps: 500 }],
  [3000, { failure: true, steps: expect.toSatisfy((steps: number) => steps > 100 && steps < 200) }],
])("Unitree's policy walks H1 under pushes of %d N", async (force, outcome) => {
  const { env, scenario, files } = await open("h1-unitree", { "spec.yaml": H1_PUSH }, { force });
  const config = textFiles({ "h1_policy.onnx.yaml": "{ state: { h_in: h_out, c_in: c_out }, output: actions }" });
  const model = new Map([...config, ["h1_policy.onnx", await files.read("h1_policy.onnx")]]);
  const policy = await createPolicy({ kind: "onnx", entry: "h1_policy.onnx", files: model }, { env, scenario });
  onTestFinished(() => policy.close?.());
  for (const seed of [0, 1]) expect(await play(env, policy, seed)).toMatchObject(outcome);
});

test("the Shadow hand gets a cube of a drawn size, which falls on its palm", async () => {
  const { env, scenario } = await open("shadow-hand", { "spec.yaml": REORIENT, "reorient.xml": REORIENT_SCENE });
  expect(env.observationSpaces.map(({ shape }) => shape)).toEqual([[4], [3 * 24]]);
  const policy = await createPolicy({ kind: "zero" }, { env, scenario });
  const cube = env.physics.index.bodies.findIndex(({ name }) => name === "cube");
  const episodes = [];
  for (const seed of [0, 1, 0])
    episodes.push({ ...(await play(env, policy, seed)), mass: env.physics.model.body_mass[cube] });
  expect(episodes[2]).toEqual(episodes[0]);
  expect(episodes[1].mass).not.toBe(episodes[0].mass);
  for (const { success, mass } of episodes)
    expect([success, Math.abs(Math.cbrt(mass / 0.2) - 1) < 0.1]).toEqual([true, true]);
});
