import type { Physics } from "../physics/physics.ts";
import { type ActuatorEntry, jointWidths } from "../physics/scene-index.ts";
import { holdHand } from "./mocap.ts";
import type { Robot } from "./robot.ts";

/** The control with which a position servo holds the pose `qpos`, if that can be told. */
export function holdingControl(physics: Physics, actuator: ActuatorEntry, qpos: ArrayLike<number>): number | undefined {
  const terms = actuator.joint === undefined ? actuator.tendonJoints : [{ joint: actuator.joint, coefficient: 1 }];
  if (actuator.servo?.kind !== "position" || !terms?.length) return undefined;
  let length = 0;
  for (const { joint, coefficient } of terms) length += coefficient * qpos[physics.index.joints[joint].qposAddress];
  return actuator.servo.scale * length;
}

/** Sets the robot's own part of the pose `qpos`, at rest and with its gripper opening. */
export function moveRobotTo(physics: Physics, robot: Omit<Robot, "goHome">, qpos: Float64Array): void {
  const { index, data } = physics;
  for (const joint of index.joints.filter(({ body }) => robot.bodies[body])) {
    const { qpos: width, dof } = jointWidths(joint);
    data.qpos.set(qpos.subarray(joint.qposAddress, joint.qposAddress + width), joint.qposAddress);
    data.qvel.fill(0, joint.dofAddress, joint.dofAddress + dof);
  }
  for (const id of robot.actuators) data.ctrl[id] = holdingControl(physics, index.actuators[id], qpos) ?? 0;
  for (const { actuator, open } of robot.gripper?.drives ?? []) data.ctrl[actuator] = open;
  if (robot.mocap) holdHand(physics, robot.mocap);
}
