import { expect, test } from "vitest";
import { loadRobotModel } from "../description/read-robot.ts";
import { TWO_ARMS } from "../testing/two-arms.ts";
import { EGRET, HERON } from "../testing/user-arms.ts";
import { about, FLOOR, filesOf } from "../testing/worlds.ts";
import { draftRobot } from "./draft-robot.ts";

async function draftOf(model: string) {
  const physics = await loadRobotModel(filesOf({ ...HERON, ...EGRET, ...TWO_ARMS, "floor.xml": FLOOR }), "", model);
  try {
    return draftRobot(physics);
  } finally {
    physics.close();
  }
}
const SEVEN = [1, 2, 3, 4, 5, 6, 7].map((number) => `axis${number}`);

test("an arm without sites gets its tool between the fingers, and its gripper's sense by trying it", async () => {
  expect(await draftOf("heron/heron.xml")).toEqual({
    format: 1,
    base: "foot",
    arm_joints: SEVEN,
    tool: { body: "palm", offset: about([0, 0, 0.09], 3) },
    gripper: { actuator: "motor8", open: 255, closed: 0, fingers: ["finger_a", "finger_b"] },
    home: "home",
  });
});

test("a URDF's gripper goes by its joint, and a link may mark its tool", async () => {
  const gripper = { actuator: "slide_a", open: 0.04, closed: 0 };
  expect(await draftOf("ros/urdf/egret.urdf")).toMatchObject({ arm_joints: SEVEN, tool: { body: "tcp" }, gripper });
});

test("two arms are named after their joints", async () => {
  const { arms, arm_joints } = await draftOf("lab.xml");
  expect([arm_joints, arms?.l.joints, arms?.r.gripper?.fingers]).toEqual([
    undefined,
    ["l_x", "l_y", "l_z"],
    ["r_a", "r_b"],
  ]);
});

test("wheels are measured, and are no fingers", async () => {
  const wheels = { left: "left_wheel", right: "right_wheel", radius: 0.07, track: 0.3 };
  expect(await draftOf("@benchwright/robots/rover/rover.xml")).toEqual({ format: 1, base: "base", wheels });
});

test("a model without actuators is refused", async () => {
  await expect(draftOf("floor.xml")).rejects.toMatchObject({ code: "no-robot" });
});
