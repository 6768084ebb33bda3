import { expect, test, vi } from "vitest";
import { DATA_REALS, type Physics } from "../physics.ts";
import { load, mjcf } from "../testing/scenes.ts";
import { engineHandles } from "./engine-physics.ts";

const WORLD = `<geom type="plane" size="1 1 1"/>
  <body pos="0 0 .12" euler="10 20 0"><freejoint/><geom type="box" size=".1 .1 .1"/><site name="imu"/></body>
  <body pos=".3 0 .1" gravcomp=".5"><joint name="j" axis="0 0 1"/><geom type="capsule" fromto="0 0 0 0 .3 0" size=".03"/></body>`;
const PADDLE = `<body mocap="true" pos="-.22 0 .1"><geom size=".1"/></body>`;
const MOTOR = `<actuator><motor joint="j"/></actuator>`;
const SENSORS = `<sensor><gyro site="imu"/><accelerometer site="imu"/></sensor>`;

const SCENES = {
  ...Object.fromEntries(
    ["Euler", "RK4", "implicit", "implicitfast", "discrete"].map((integrator) => [
      integrator,
      mjcf(WORLD, `<option integrator="${integrator}"/>${MOTOR}${SENSORS}`),
    ]),
  ),
  "no sensor of forces": mjcf(WORLD, `${MOTOR}<sensor><gyro site="imu"/></sensor>`),
  "a mocap body": mjcf(WORLD + PADDLE, MOTOR + SENSORS),
  sleep: mjcf(WORLD, `<option sleep_tolerance="1"><flag sleep="enable"/></option>${MOTOR}${SENSORS}`),
};

const contactsOf = ({ contacts }: Physics) => Array.from({ length: contacts.count }, (_, id) => id);
const READINGS = [
  ...DATA_REALS.map((name) => (physics: Physics) => [...physics.data[name]]),
  // Where there is a gyro, it comes first.
  (physics: Physics) => [...physics.data.motionSensordata.subarray(0, 3)],
  (physics: Physics) => contactsOf(physics).map((id) => [physics.contacts.distance(id), physics.contacts.isActive(id)]),
  (physics: Physics) => contactsOf(physics).map((id) => physics.contacts.normalForce(id)),
  (physics: Physics) => [...engineHandles(physics).data.subtree_com],
];

/** Each reading is in turn the only one, and between steps each kind of input changes now and then. */
function play(physics: Physics, pass: "forward" | "forwardOnDemand") {
  return Array.from({ length: 3 * READINGS.length }, (_, turn) => {
    const { ctrl, qpos, qvel, mocap_pos } = physics.data;
    ctrl[0] = (turn % 5) - 2;
    if (turn % 3 === 0 && mocap_pos.length > 0) mocap_pos[0] += 0.002;
    if (turn % 7 === 0) qpos[7] += 0.01;
    if (turn % 11 === 0) qvel[0] += 0.1;
    if (turn % 4 === 0) physics.stepWithControl(2, () => physics.data.ctrl.set([physics.data.qfrc_bias[6]]));
    else physics.step(3);
    physics[pass]();
    return READINGS[turn % READINGS.length](physics);
  });
}

test.each(Object.entries(SCENES))("readings and the trajectory are those of a whole pass (%s)", async (_, scene) => {
  expect(play(await load(scene), "forwardOnDemand")).toEqual(play(await load(scene), "forward"));
});

test("contacts that are read between steps cost no extra pass", async () => {
  const physics = await load(SCENES.Euler);
  const { mujoco } = engineHandles(physics);
  physics.step(50);
  const spies = ["mj_step", "mj_step1", "mj_step2", "mj_forward", "mj_forwardSkip"].map((name) =>
    vi.spyOn(mujoco, name),
  );
  physics.forwardOnDemand();
  expect(physics.contacts.count).toBeGreaterThan(0);
  physics.step(5);
  expect(spies.map((spy) => spy.mock.calls.length)).toEqual([4, 1, 1, 0, 0]);
  for (const spy of spies) spy.mockRestore();
});

test("the Jacobian is the engine's, bit for bit", async () => {
  const arm = `<body pos="1 0 1"><joint type="ball"/><joint type="slide"/><geom size=".1" pos=".2 0 0"/>
    <body pos="0 .3 0"><geom size=".1"/><body pos="0 .2 .1"><joint axis="1 1 0"/><geom size=".1"/></body></body></body>`;
  const physics = await load(mjcf(WORLD + PADDLE + arm));
  physics.step(50);
  physics.forwardOnDemand();
  const { mujoco, model, data } = engineHandles(physics);
  const halves = [0, 1].map(() => new mujoco.DoubleBuffer(3 * model.nv));
  for (const body of physics.index.bodies.keys()) {
    mujoco.mj_jac(model, data, ...halves, [0.3, -0.7, 1.1], body);
    expect([...physics.jacobian(body, [0.3, -0.7, 1.1])]).toEqual(halves.flatMap((half) => [...half.GetView()]));
  }
});
