// A pin moves only with a fix that CHANGELOG.md lists, and that raises the benchmark's revision.
import { expect, test } from "vitest";
import { BUNDLED_SPECS } from "../catalog/built-in.ts";
import { listBenchmarks } from "../catalog/registry.ts";
import { CONTROLLERS } from "../spec/vocabulary/action.ts";
import PINS from "./fixtures/pins.json" with { type: "json" };
import { GUSTY_FILES } from "./testing/gusty.ts";
import { pinOf } from "./testing/pins.ts";

const pins: Record<string, unknown> = PINS;

const BUNDLED = listBenchmarks()
  .filter(({ name }) => BUNDLED_SPECS.has(name))
  .flatMap(({ name, supported_robots }) =>
    (supported_robots.length > 0 ? supported_robots : [undefined]).map((robot) => ({ name, robot })),
  );

test.each(BUNDLED)("$name with $robot", async ({ name, robot }) => {
  expect(await pinOf(name, { robot })).toEqual(pins[`${name} ${robot ?? "own"}`]);
});

test("a seed of 128 bits", async () => {
  expect(await pinOf("stack", { seed: 0xfedcba9876543210fedcba9876543210n })).toEqual(pins["stack hidden"]);
});

test("variables, events and noise", async () => {
  expect(await pinOf("gusty.yaml", { texts: GUSTY_FILES })).toEqual(pins.gusty);
});

const MOTOR_ARM = `<mujoco>
  <worldbody><body pos="0 0 1">
    <joint name="rail" type="slide" axis="0 1 0"/><geom size=".05"/>
    <body><joint name="shoulder" axis="0 1 0"/><geom type="capsule" fromto="0 0 0 .3 0 0" size=".02"/>
      <body pos=".3 0 0"><joint name="elbow" axis="0 1 0"/><geom type="capsule" fromto="0 0 0 0 0 -.3" size=".02"/>
        <site name="tool" pos="0 0 -.3"/>
        <body name="left" pos="0 .03 -.34"><joint name="grip" type="slide" axis="0 1 0" damping="2"/><geom size=".01"/></body>
        <body name="right" pos="0 -.03 -.34"><geom size=".01"/></body>
  </body></body></body></worldbody>
  <actuator>
    <motor joint="rail" gear="4"/><motor joint="shoulder" gear="4"/><motor joint="elbow" gear="4"/>
    <position name="grip" joint="grip" kp="20"/>
  </actuator>
</mujoco>`;
const MOTOR_ROBOT = `model: arm.xml
arm_joints: [rail, shoulder, elbow]
tool: tool
gripper: {actuator: grip, open: 0, closed: -0.02, fingers: [left, right]}`;

const ACTIONS: Record<string, [robot: string, action: { type: string } & Record<string, unknown>]> = {
  actuators: ["arm7", { type: "actuators", scale: 0.5 }],
  "actuators by deltas": ["arm7", { type: "actuators", max_delta: 0.02 }],
  pd: ["own", { type: "pd", kp: [80, 40, 20], kd: 2, scale: 0.25, offset: [0, 0.2, -0.2] }],
  joint_targets: ["arm7", { type: "joint_targets" }],
  "joint_targets by deltas": ["arm6", { type: "joint_targets", max_delta: 0.03 }],
  "end_effector fixed": ["arm7", { type: "end_effector" }],
  "end_effector yaw": ["arm6", { type: "end_effector", rotation: "yaw" }],
  "end_effector full": ["arm7", { type: "end_effector", rotation: "full" }],
  osc_pose: ["own", { type: "osc_pose" }],
  base_velocity: ["rover", { type: "base_velocity" }],
};

test("every controller has a pin", () => {
  const pinned = new Set(Object.values(ACTIONS).map(([, { type }]) => type));
  expect([...pinned].sort()).toEqual(CONTROLLERS.map(({ name }) => name).sort());
});

test.each(Object.entries(ACTIONS))("the controller %s", async (name, [robot, action]) => {
  const robots = robot === "own" ? { own: "arm.yaml" } : undefined;
  const spec = { name: "pin", max_steps: 120, metric_name: "episode_reward", default_robot: robot, robots, action };
  const texts = { "pin.json": JSON.stringify(spec), "arm.xml": MOTOR_ARM, "arm.yaml": MOTOR_ROBOT };
  const { digest: _, ...pin } = await pinOf("pin.json", { texts });
  expect(pin).toEqual(pins[name]);
});
