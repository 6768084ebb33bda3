import { describe, expect, test } from "vitest";
import { conjugate, multiply, toRotationVector } from "../../math/quaternion.ts";
import { add } from "../../math/vector.ts";
import { mjcf } from "../../physics/testing/scenes.ts";
import { EGRET, HERON } from "../testing/user-arms.ts";
import { about, worldOf } from "../testing/worlds.ts";

const ARMS = [
  { name: "arm7" },
  { name: "arm6" },
  { name: "heron", file: "heron/heron.robot.yaml" },
  { name: "egret", file: "egret.robot.yaml" },
];
const FULL = { type: "end_effector", max_move: 0.005, max_turn: 0.02, rotation: "full" } as const;
const STILL = [0, 0, 0, 0, 0, 0, -1];

describe.each(ARMS)("$name", (robot) => {
  const world = () => worldOf({ ...HERON, ...EGRET }, { robot });

  test("the tool moves and turns by the sum of its actions, and stays there", async () => {
    const { control, toolPose } = await world();
    const start = toolPose();
    const { hold } = control(FULL);
    hold([1, -1, -0.5, 0.6, 0, 0.8, -1], 20);
    hold(STILL, 100);
    expect(toolPose().position).toEqual(about(add(start.position, [0.1, -0.1, -0.05]), 3));
    expect(toRotationVector(multiply(toolPose().quat, conjugate(start.quat)))).toEqual(about([0.24, 0, 0.32], 2));
  });

  test("the gripper closes at +1 and opens at −1", async () => {
    const { control, physics } = await world();
    const { hold } = control({ ...FULL, rotation: "fixed" });
    hold([0, 0, 0, 1], 50);
    expect([...physics.data.qpos.slice(-2)]).toEqual(about([0, 0], 3));
    hold([0, 0, 0, -1], 50);
    expect([...physics.data.qpos.slice(-2)]).toEqual(about([0.04, 0.04], 3));
  });

  test("a target out of reach does not wind up", async () => {
    const { control, toolPose } = await world();
    const { hold } = control(FULL);
    hold([1, 0, 0, 0, 0, 0, -1], 300);
    const [reach] = toolPose().position;
    hold([-1, 0, 0, 0, 0, 0, -1], 60);
    expect(toolPose().position[0]).toBeLessThan(reach - 0.15);
  });
});

test("a controller resumes exactly from a snapshot", async () => {
  const { control, physics } = await worldOf({}, { robot: { name: "arm7" } });
  const { hold } = control(FULL);
  hold([1, 0, 0, 1, 0, 0, 1], 5);
  const snapshot = physics.save();
  const run = () => {
    hold([0, 1, 0, 0, 1, 0, -1], 10);
    return [...physics.data.qpos];
  };
  const first = run();
  physics.restore(snapshot);
  expect(run()).toEqual(first);
});

test("spare joints drift home while the tool stays", async () => {
  const { control, physics, toolPose } = await worldOf({}, { robot: { name: "arm7" } });
  physics.data.qpos.set([0.5, 0.4, -0.6]);
  physics.forward();
  const start = toolPose().position;
  control(FULL).hold(STILL, 300);
  expect(Math.abs(physics.data.qpos[2])).toBeLessThan(0.2);
  expect(toolPose().position).toEqual(about(start, 3));
});

test("joint targets are positions, or changes that stop at the limits", async () => {
  const { control, physics } = await worldOf({}, { robot: { name: "arm7" } });
  const absolute = control({ type: "joint_targets" });
  expect(absolute.space).toMatchObject({ shape: [8], high: [2.9, 2, 2.9, 2.6, 2.9, 2.1, 3, 1] });
  absolute.hold([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 1], 100);
  const { hold } = control({ type: "joint_targets", max_delta: 0.05 });
  hold([1, 0, 0, 0, 0, 0, -0.1, 1], 100);
  hold([0, 0, 0, 0, 0, 0, 0, 1], 50);
  expect([...physics.data.qpos]).toEqual(about([2.9, 0.2, 0.3, 0.4, 0.5, 0.6, 0.2, 0, 0], 2));
});

test("actuators take offset + scale × action, with the offset from a keyframe's pose", async () => {
  const scene = mjcf(
    `<body><joint name="a"/><joint name="b" axis="1 0 0"/><geom size=".1"/></body>`,
    `<actuator><position joint="a" ctrlrange="-1 2"/><motor name="m" joint="b"/></actuator>
     <keyframe><key qpos="1 1"/></keyframe>`,
  );
  const { control, physics } = await worldOf({ "scene.xml": scene });
  const { hold, space } = control({ type: "actuators", scale: 0.5, offset: 0 });
  expect(space).toMatchObject({ low: [-4, -Infinity], high: [2, Infinity], labels: ["actuator 0", "m"] });
  hold([1, 3], 1);
  expect([...physics.data.ctrl]).toEqual([1.5, 1.5]);
  expect(() => control({ type: "joint_targets" })).toThrow(
    /<position> servo on the joint "b", which has an actuator of another kind/,
  );
  expect(() => control(FULL)).toThrow(/arm_joints and tool/);
});

test("a wheeled base drives and turns at the rates asked for", async () => {
  const config = { type: "base_velocity", max_speed: 0.5, max_turn_rate: 1 } as const;
  const { control, physics } = await worldOf({}, { robot: { name: "rover" } });
  const { hold } = control(config);
  hold([1, 0], 100);
  hold([0, 1], 50);
  expect([physics.data.qpos[0], physics.data.qvel[5]]).toEqual(about([1, 1], 2));
  const arm = await worldOf({}, { robot: { name: "arm6" } });
  expect(() => arm.control(config)).toThrow(/"arm6" declares none/);
});
