// The named-argument dialect of strands-robots, and the ways in which it gave plausible wrong scores.
import { expect, test } from "vitest";
import { diagnosticsOf, envOf, LAB, marksOf, score, turned } from "../catalog/testing/lab.ts";

const errorCodes = async (text: string, files = {}) =>
  (await marksOf(`scene: lab.xml\n${text}`, files)).map(([code]) => code);

test("a spec in the dialect runs unchanged", async () => {
  const env = await envOf(`
name: walk
default_robot: go2
supported_robots: [go2]
max_steps: 1000
scene: lab.xml
instruction: ""
success: {all: [{predicate: base_beyond_x, x: 2.0, robot: go2}], any: []}
failure:
  any:
    - {predicate: base_tipped, tol: 0.7}
    - {predicate: base_below_z, z: 0.18}
dense_reward:
  - {predicate: base_velocity_tracking, vx: 0}
  - {predicate: body_above_z, body: cube, z: 0}
  - {predicate: joint_progress, joint: slide, target: 0.25}
`);
  expect(score(env, { trunk: [2.1, -3, 1] })).toMatchObject({ reward: 1.5 + 1 - 0.25, info: { success: true } });
});

test("a misspelt name is an error, never a constant", async () => {
  expect(await errorCodes("dense_reward: [{predicate: distance_neg, body_a: cube, body_b: mrak}]")).toEqual([
    "unknown-name",
  ]);
});

test("joints outside the robot are found", async () => {
  const env = await envOf({ success: { joint_above: ["slide", 0.1] } });
  expect(env.robots[0].bodies[env.physics.index.joints.find(({ name }) => name === "slide").body]).toBe(false);
  expect(score(env, { slide: [0.2] }).info.success).toBe(true);
});

test("a reward term is no condition", async () => {
  expect(await errorCodes("success: {all: [{predicate: constant, value: 1}]}")).toEqual(["term-as-condition"]);
});

test("a touch is a contact that the real solver receives", async () => {
  const near = (attributes: string) => ({
    files: { "lab.xml": LAB.replace('name="top"', `name="top" ${attributes}`) },
  });
  const success = { any: [{ touching: ["cube", "table"] }, "contact_any"] };
  const hovering = { cube: [0, 6, 0.575] };

  const inGap = await envOf({ success }, near('gap="0.05"'));
  expect(score(inGap, hovering).info.success).toBe(false);
  expect(inGap.physics.contacts.count).toBeGreaterThan(0);

  const inMargin = await envOf({ success }, near('margin="0.05"'));
  expect(score(inMargin, hovering).info.success).toBe(true);
  expect(inMargin.physics.contacts.distance(0)).toBeGreaterThan(0);
});

test("a geom belongs to its body, whatever it is called", async () => {
  const env = await envOf({ success: { grasped: ["cube", "shell"] } });
  expect(score(env, { cube: [0, -3, 0.86] }).info.success, "an unnamed geom of the cube").toBe(true);
  expect(score(env, { bowl: [0, -3, 0.86] }).info.success, "the bowl's geom cube_green").toBe(false);
});

test("the suffix _main is found for position, orientation and contact alike", async () => {
  const env = await envOf({
    success: { all: [{ body_below_z: ["bowl", 0.6] }, { body_upright: "bowl" }, { on_table: "bowl" }] },
  });
  expect(score(env, { bowl: [0, 6, 0.549] }).info.success).toBe(true);
  expect(score(env, { bowl: [0, 6, 0.549, ...turned([1, 0, 0], 90)] }).info.success).toBe(false);
});

test("body_on takes LIBERO's tolerances, and its margin shows how near the defaults miss", async () => {
  const resting = { cube: [1, 0, 1.016] };
  const strict = await envOf({ success: { body_on: ["cube", "bowl"] } });
  expect(score(strict, resting).info.success).toBe(false);
  expect(strict.clauses[0].margin()).toBeCloseTo(-0.004, 9);
  expect(score(await envOf({ success: { body_on: ["cube", "bowl", 0, 0.03] } }), resting).info.success).toBe(true);
});

test("each argument has a domain and a unit", async () => {
  for (const call of [
    "body_upright: [cube, -0.1]",
    "body_above_z: [cube, .nan]",
    "body_above_z: [cube, .inf]",
    "base_tipped: 45",
  ]) {
    expect(await errorCodes(`success: {${call}}`)).toEqual(["out-of-range"]);
  }
  const [{ message }] = await diagnosticsOf({ success: { base_yaw_beyond: 90 } });
  expect(message).toContain("90° is 1.571");
});

test("stages, nested ones too, start afresh in each episode and only in their turn", async () => {
  const stage = (reward, slide, bonus) => ({ reward, advance_when: { joint_above: ["slide", slide] }, bonus });
  const inner = {
    staged_reward: { stages: [stage({ constant: 2 }, 0.1, 20), { reward: { joint_progress: "slide" } }] },
  };
  const env = await envOf({
    dense_reward: [{ staged_reward: { stages: [stage({ constant: 1 }, 0.3, 10), { reward: inner }] } }],
  });
  for (const _episode of [1, 2]) {
    env.reset({ seed: 0 });
    expect([0.25, 0.5, 0.5, 0.75, 0].map((slide) => score(env, { slide: [slide] }).reward)).toEqual([
      1, 11, 22, 0.25, -0.75,
    ]);
  }
});

test("a base's height counts from the ground under it, and a body's from the origin", async () => {
  const onStep = { trunk: [10, 0, 0.7] };
  expect(score(await envOf({ success: { base_below_z: 0.3 } }), onStep).info.success).toBe(true);
  expect(score(await envOf({ success: { body_below_z: ["trunk", 0.3] } }), onStep).info.success).toBe(false);
});

test("the scene's own compiler settings reach the engine", async () => {
  const scene = LAB.replace("<option", '<compiler inertiagrouprange="0 0"/><option').replace(
    '<freejoint name="loose"/>',
    '<freejoint name="loose"/><geom size="1" group="1" contype="0" conaffinity="0"/>',
  );
  const { physics } = await envOf({}, { files: { "lab.xml": scene } });
  expect(physics.model.body_mass[physics.index.bodies.findIndex(({ name }) => name === "cube")]).toBeCloseTo(1, 9);
});

test("nothing is coerced", async () => {
  for (const text of [
    "supported_robots: panda",
    "max_steps: 2.7",
    "max_steps: true",
    'max_steps: "300"',
    "terminate_on_success: 0",
  ]) {
    expect(await errorCodes(text)).toEqual(["bad-type"]);
  }
});

test("no steps and no robot are reported", async () => {
  expect(await errorCodes("max_steps: 0")).toEqual(["out-of-range"]);
  const passive = { "lab.xml": LAB.replace(/<actuator>.*<\/actuator>/, "") };
  expect(await diagnosticsOf({ success: "contact_any" }, passive)).toMatchObject([{ code: "no-robot" }]);
});

test("base clauses read the evaluated robot, and never guess between two", async () => {
  const walker = (name: string, x: number) =>
    `<body name="${name}" pos="${x} 0 1"><freejoint/><geom size="0.1"/><body pos="0 0.3 0"><joint name="${name}"/><geom size="0.1"/></body></body>`;
  const files = {
    "lab.xml": `<mujoco><worldbody>${walker("first", 0)}${walker("second", 5)}</worldbody>
      <actuator><motor joint="first"/><motor joint="second"/></actuator></mujoco>`,
  };
  const isBeyond = async (default_robot) =>
    (await envOf({ default_robot, success: { base_beyond_x: 2 } }, { files })).step([0, 0]).info.success;
  expect([await isBeyond("first"), await isBeyond("second")]).toEqual([false, true]);
  expect(await errorCodes("success: {base_beyond_x: 2}", files)).toEqual(["unknown-name"]);
});
