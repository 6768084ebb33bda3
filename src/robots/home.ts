import type { Physics } from "../physics/physics.ts";
import { type ActuatorEntry, jointWidths } from "../physics/scene-index.ts";
import { holdHand } from "./control/mocap.ts";
import type { Robot } from "./robot.ts";

/** The position of the joint or the fixed tendon that an actuator drives, in the pose `qpos`. */
export function drivenPosition(
  { index }: Physics,
  actuator: ActuatorEntry,
  qpos: ArrayLike<number>,
): number | undefined {
  const terms = actuator.joint === undefined ? actuator.tendonJoints : [{ joint: actuator.joint, coefficient: 1 }];
  if (!terms?.length) return undefined;
  let position = 0;
  for (const { joint, coefficient } of terms) position += coefficient * qpos[index.joints[joint].qposAddress];
  return position;
}

/** The control with which a position servo holds the pose `qpos`, if that can be told. */
export function holdingControl(physics: Physics, actuator: ActuatorEntry, qpos: ArrayLike<number>): number | undefined {
  const position = drivenPosition(physics, actuator, qpos);
  return actuator.servo?.kind === "position" && position !== undefined ? actuator.servo.scale * position : undefined;
}

/** Aims an actuator at the present pose as if it had always been: in its control, its filter and its delayed commands. */
export function holdPose(physics: Physics, id: number): void {
  const { index, data, notes } = physics;
  const actuator = index.actuators[id];
  data.ctrl[id] = holdingControl(physics, actuator, data.qpos) ?? data.ctrl[id];
  const position = drivenPosition(physics, actuator, data.qpos);
  if (!actuator.setpoint || position === undefined) return;
  for (const array of ["ctrl", "act", "history"] as const)
    for (const address of actuator.setpoint[array]) data[array][address] = actuator.setpoint.scale * position;
  notes.isRevised ||= position !== 0;
}

/** Sets the robot's own part of the pose `qpos`, at rest and with its gripper opening. */
export function moveRobotTo(physics: Physics, robot: Omit<Robot, "goHome">, qpos: Float64Array): void {
  const { index, data } = physics;
  for (const joint of index.joints.filter(({ body }) => robot.bodies[body])) {
    const { qpos: width, dof } = jointWidths(joint);
    data.qpos.set(qpos.subarray(joint.qposAddress, joint.qposAddress + width), joint.qposAddress);
    data.qvel.fill(0, joint.dofAddress, joint.dofAddress + dof);
  }
  for (const id of robot.actuators) {
    data.ctrl[id] = 0;
    holdPose(physics, id);
  }
  for (const { actuator, open } of robot.grippers.flatMap(({ drives }) => drives)) data.ctrl[actuator] = open;
  for (const { mocap } of robot.arms) if (mocap) holdHand(physics, mocap);
}
