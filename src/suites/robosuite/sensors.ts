import { cos, sin } from "../../math/portable.ts";
import { conjugate, multiply, type Quat, rotate } from "../../math/quaternion.ts";
import { subtract } from "../../math/vector.ts";
import { ARM_PREFIX, ARMS, GRIPPER_PREFIX } from "../../robots/description/robosuite/arms.ts";
import type { Rig } from "./rig.ts";

/** Observations by robosuite's keys, in its order. */
export type Sensors = Record<string, () => number[]>;

const HAND = `${ARM_PREFIX}right_hand`;

/** The order of quaternions in observations. */
export function xyzw([w, x, y, z]: Quat): number[] {
  return [x, y, z, w];
}

export function robotSensors(rig: Rig): Sensors {
  const { physics, robot } = rig;
  const { joints } = physics.index;
  const arm = robot.arms[0].joints;
  const fingers = Object.keys(ARMS[rig.arm].gripper.joints).map((joint) => rig.id("joints", GRIPPER_PREFIX + joint));
  const positions = (ids: readonly number[]): number[] => ids.map((id) => physics.data.qpos[joints[id].qposAddress]);
  const velocities = (ids: readonly number[]): number[] => ids.map((id) => physics.data.qvel[joints[id].dofAddress]);
  return {
    robot0_joint_pos: () => positions(arm),
    robot0_joint_pos_cos: () => positions(arm).map((angle) => cos(angle)),
    robot0_joint_pos_sin: () => positions(arm).map((angle) => sin(angle)),
    robot0_joint_vel: () => velocities(arm),
    robot0_eef_pos: () => rig.grip(),
    robot0_eef_quat: () => xyzw(rig.quat(HAND)),
    robot0_gripper_qpos: () => positions(fingers),
    robot0_gripper_qvel: () => velocities(fingers),
  };
}

export function poseSensors(rig: Rig, thing: string): Sensors {
  const body = `${thing}_main`;
  return { [`${thing}_pos`]: () => rig.position(body), [`${thing}_quat`]: () => xyzw(rig.quat(body)) };
}

/** A thing's pose in the world, then in the frame of `robot0_eef_pos` and `robot0_eef_quat`. */
export function thingSensors(rig: Rig, thing: string): Sensors {
  const body = `${thing}_main`;
  return {
    ...poseSensors(rig, thing),
    [`${thing}_to_robot0_eef_pos`]: () => rotate(conjugate(rig.quat(HAND)), subtract(rig.position(body), rig.grip())),
    [`${thing}_to_robot0_eef_quat`]() {
      const turn = multiply(conjugate(rig.quat(HAND)), rig.quat(body));
      return xyzw(turn).map((part) => (turn[0] < 0 ? -part : part));
    },
  };
}
