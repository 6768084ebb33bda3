import { expect, test } from "vitest";
import { envOf, marksOf } from "../../catalog/testing/lab.ts";
import { mean } from "../../math/portable.ts";
import { MODEL_REALS } from "../../physics/physics.ts";

/** A hammer of two geoms, written at `size` times its own, beside a ball joint and a servo. */
function workshop(size = 1) {
  const scaled = (...lengths: number[]) => lengths.map((length) => length * size).join(" ");
  return `<mujoco><asset><mesh name="gem" vertex="0 0 0 1 0 0 0 1 0 0 0 1" scale="${scaled(0.2, 0.2, 0.2)}"/></asset><worldbody>
    <geom type="plane" size="0 0 1"/><camera name="top" pos="0 0 3"/>
    <body name="anvil" pos="0.55 0 0.1"><geom type="box" size=".1 .1 .1"/><geom size=".05" pos="0 0.3 0"/></body>
    <body name="hammer" pos="0 0 0.5" euler="0 0 0"><freejoint/><site name="face" size="${scaled(0.01, 0.01, 0.01)}" pos="${scaled(0.25, 0, 0)}"/>
      <geom type="box" size="${scaled(0.05, 0.05, 0.05)}" pos="${scaled(0.25, 0, 0)}"/>
      <geom type="capsule" size="${scaled(0.02)}" fromto="${scaled(0, 0, 0, 0.2, 0, 0)}"/>
      <geom type="mesh" mesh="gem" contype="0" conaffinity="0" mass="0"/></body>
    <body name="eye" pos="0 5 1"><joint name="socket" type="ball" range="0 60"/><geom size=".1"/></body>
    <body name="lever" pos="0 9 1"><joint name="pivot" type="slide" axis="0 0 1"/><geom size=".1" mass="1"/></body>
  </worldbody><actuator><position name="servo" joint="pivot" kp="100" kv="20"/></actuator></mujoco>`;
}

const workshopEnv = (init_state: object[], { size = 1, visuals = false } = {}) =>
  envOf({ scene: "w.xml", init_state }, { files: { "w.xml": workshop(size) }, visuals });
const draw = (target: object, low: unknown, high = low) => ({ randomize: { type: "uniform", ...target, low, high } });
const near = (values: ArrayLike<number>, digits: number) =>
  Array.from(values, (value) => expect.closeTo(value, digits));

test("a resized body is, looks and falls as one that was written at that size", async () => {
  const resized = await workshopEnv([draw({ size: "hammer" }, 2)], { visuals: true });
  const written = await workshopEnv([], { size: 2, visuals: true });
  const hammer = 2;
  for (const name of MODEL_REALS.filter((name) => /^(body|geom|site)_/.test(name)))
    expect([...resized.physics.model[name]], name).toEqual(near(written.physics.model[name], 6));
  const [seen, wanted] = [resized, written].map(
    (env) => env.render({ camera: "top", width: 64, height: 64, kind: "segmentation" }).data,
  );
  expect(wanted.filter((body) => body === hammer).length).toBeGreaterThan(50);
  expect(seen).toEqual(wanted);
  // Only at this size does its head reach the anvil.
  for (let step = 0; step < 25; step++) for (const env of [resized, written]) env.step([0]);
  expect([...resized.physics.data.qpos]).toEqual(near(written.physics.data.qpos, 5));
  expect(Math.abs(written.physics.data.qpos[5])).toBeGreaterThan(0.05);
});

test("sizes and gains do not add up over episodes", async () => {
  const env = await workshopEnv([draw({ size: "hammer" }, 0.5, 2), draw({ gain: "servo" }, 0.5, 2)]);
  const hashes = [1, 2, 1].map((seed) => {
    env.reset({ seed });
    for (let step = 0; step < 30; step++) env.step([0.1]);
    return env.summary().state_hash;
  });
  expect([hashes[2] === hashes[0], hashes[1] === hashes[0]]).toEqual([true, false]);
});

test("a servo with twice the gain sags half as far", async () => {
  const env = await workshopEnv([{ set: { gain: "servo", value: 2 } }, { settle: 3 }]);
  expect(env.physics.data.qpos[11]).toBeCloseTo(-9.81 / 200, 6);
});

test("velocities are in the world's axes, however the body is turned", async () => {
  const env = await workshopEnv([
    { set: { body: "hammer", pos: [0, 0, 2], quat: [1, 0, 0, 1] } },
    draw({ velocity: "hammer" }, [1, 2, 3]),
    draw({ spin: "hammer" }, [4, 0, 0]),
    draw({ joint_velocities: ["pivot"] }, 5),
    draw({ velocity: "lever", relative: true }, [9, 9, 1]),
  ]);
  const { qpos, qvel } = env.physics.data;
  expect([...qpos.subarray(0, 7)]).toEqual(near([0, 0, 2, Math.SQRT1_2, 0, 0, Math.SQRT1_2], 12));
  expect([...qvel]).toEqual(near([1, 2, 3, 0, -4, 0, 0, 0, 0, 6], 12));
});

test("orientations are uniform, and a ball joint's within its limit", async () => {
  const env = await workshopEnv(
    [{ body: "hammer" }, { ball: "socket" }].map((target) => ({ randomize: { type: "rotation", ...target } })),
  );
  const starts = Array.from({ length: 600 }, (_, seed) => env.reset({ seed }).observation.qpos);
  const angles = (address: number) => starts.map((qpos) => 2 * Math.acos(Math.abs(qpos[address])));
  const share = (angle: number) => angle - Math.sin(angle);
  for (const address of [3, 4, 5, 6])
    expect(mean(angles(address).map((angle) => Number(angle < 2)))).toBeCloseTo(share(2) / Math.PI, 0.9);
  expect(Math.max(...angles(7))).toBeLessThanOrEqual(Math.PI / 3);
  expect(mean(angles(7).map((angle) => Number(angle < 0.8)))).toBeCloseTo(share(0.8) / share(Math.PI / 3), 0.9);
});

test("a ball joint takes a rotation vector, up to its limit", async () => {
  const { physics } = await workshopEnv([draw({ ball: "socket" }, [0, 3, 0])]);
  expect([...physics.data.qpos.subarray(7, 11)]).toEqual(near([Math.sqrt(0.75), 0, 0.5, 0], 12));
});

test.each([
  ["{type: uniform, ball: pivot, low: [0, 0, 0], high: [1, 1, 1]}", "wrong-kind"],
  ["{type: uniform, velocity: anvil, low: [0, 0, 0], high: [1, 1, 1]}", "wrong-kind"],
  ["{type: uniform, velocity: hammer, low: 0, high: 1}", "bad-type"],
  ["{type: uniform, size: hammer, low: 0, high: 1}", "out-of-range"],
  ["{type: rotation}", "missing-key"],
])("%s is refused", async (written, code) => {
  const marks = await marksOf(`scene: w.xml\ninit_state: [{randomize: ${written}}]`, { "w.xml": workshop() });
  expect(marks.map(([found]) => found)).toEqual([code]);
});
