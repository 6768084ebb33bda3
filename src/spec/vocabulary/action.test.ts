import { expect, test } from "vitest";
import { diagnosticsOf, envOf } from "../../catalog/testing/lab.ts";
import { about } from "../../robots/testing/worlds.ts";

/** Two carts of 2 kg on rails, without gravity. */
function carts(actuators: string, integrator = "Euler") {
  const cart = (name: string, y: number) =>
    `<body name="${name}" pos="0 ${y} 0"><joint name="${name}" type="slide" axis="1 0 0" range="-1 1"/><geom size=".1" mass="2"/></body>`;
  const scene = `<mujoco><option timestep="0.01" gravity="0 0 0" integrator="${integrator}"/>
    <worldbody><body name="rails">${cart("a", 0)}${cart("b", 1)}</body></worldbody>
    <actuator>${actuators}</actuator><keyframe><key name="apart" qpos="0.5 -0.5" ctrl="0.2 -0.3"/></keyframe></mujoco>`;
  return { "lab.xml": scene };
}
const MOTORS = `<motor joint="a" gear="4"/><motor joint="b" ctrlrange="-3 3"/>`;
const SERVOS = `<position name="a" joint="a" ctrlrange="-0.5 0.5"/><position name="b" joint="b" ctrlrange="-0.5 0.5"/>`;

test("pd works its torque out again before each physics step, through the gear and up to the motor's limit", async () => {
  const action = { type: "pd", kp: [100, 50], kd: 10, scale: [0.5, 0.25], offset: [0.1, 0] };
  const env = await envOf({ action }, { files: carts(MOTORS) });
  expect(env.actionSpace).toMatchObject({ labels: ["a", "b"], high: [Infinity, Infinity] });
  env.step([0.2, 4]);
  // a: 20 N gives 0.1 m/s and 1 mm; then 100 × 0.199 − 10 × 0.1 = 18.9 N. b: 3 N twice.
  expect([...env.physics.data.qvel]).toEqual(about([0.1 + 0.0945, 0.03], 12));
});

test("pd keeps the scene's integrator", async () => {
  const env = await envOf({ action: { type: "pd", kp: 100, kd: 0 }, control_hz: 100 }, { files: carts(MOTORS, "RK4") });
  env.step([0.2, 0]);
  expect(env.physics.data.qpos[0]).toBeCloseTo((10 * 0.01 ** 2) / 2, 12);
});

test("pd takes its joints' order, a keyframe's pose, or changes that stop at the limits", async () => {
  const gains = { type: "pd", kp: 200, kd: 40 };
  const files = carts(`<motor joint="a"/><motor joint="b"/>`);
  for (const [settings, action, end] of [
    [{ joints: ["b", "a"], offset: "apart" }, [0.1, 0], [0.5, -0.4]],
    [{ max_delta: [0.002, 0.1] }, [-1, 1], [-0.2, 1]],
  ] as const) {
    const env = await envOf({ action: { ...gains, ...settings } }, { files });
    for (let step = 0; step < 200; step++) env.step("max_delta" in settings && step >= 100 ? [0, 0] : [...action]);
    expect([...env.physics.data.qpos]).toEqual(about(end, 4));
  }
});

test("with max_delta, actuators add to the start's controls, within their ranges and limits", async () => {
  const action = { type: "actuators", max_delta: 0.15, limits: [{ actuator: "b", low: -0.4 }] };
  const env = await envOf({ action, init_state: [{ keyframe: "apart" }] }, { files: carts(SERVOS) });
  const controls = [1, 5, 1, -1].map((push) => {
    env.step([push, -push]);
    return [...env.physics.data.ctrl];
  });
  expect(controls.flat()).toEqual(about([0.35, -0.4, 0.5, -0.4, 0.5, -0.4, 0.35, -0.25], 12));
});

test("a delayed action arrives late, also after a snapshot, and never in the next episode", async () => {
  const env = await envOf({ action_delay: 2, init_state: [{ keyframe: "apart" }] }, { files: carts(SERVOS) });
  const play = (...targets: number[]) => targets.map((target) => env.step([target, 0]) && env.physics.data.ctrl[0]);
  expect(play(0.1)).toEqual([0.2]);
  const restore = env.checkpoint();
  expect(play(0.3, 0.4, 0.5, 0)).toEqual([0.2, 0.1, 0.3, 0.4]);
  restore();
  expect(play(-0.3, 0, 0)).toEqual([0.2, 0.1, -0.3]);
  env.reset();
  expect(play(0.4, 0, 0)).toEqual([0.2, 0.2, 0.4]);
});

test.each([
  [MOTORS, { type: "pd", kp: [1, 2, 3], kd: 1 }, "kp has 3 numbers, but needs 2, for: a, b."],
  [SERVOS, { type: "pd", kp: 1, kd: 1 }, 'needs a <motor> on the joint "a"'],
  [SERVOS, { type: "actuators", max_delta: 1, scale: 2 }, "takes no scale"],
  [SERVOS, { type: "actuators", limits: [{ actuator: "a", low: 1 }] }, "leave nothing of its range"],
])("a controller that does not fit says why (%#)", async (actuators, action, reason) => {
  const errors = (await diagnosticsOf({ action }, carts(actuators))).filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([{ code: "bad-controller", message: expect.stringContaining(reason) }]);
});
