import type { Physics } from "../physics/physics.ts";
import { holdingControl } from "../robots/home.ts";

/**
 * Where a body's pose is kept, as views to read and write: the state for a free or mocap body, the model for any
 * other. The pose is in the parent's frame.
 */
export function poseOf({ index, data, model }: Physics, body: number): { position: Float64Array; quat: Float64Array } {
  const free = index.joints.find((joint) => joint.body === body && joint.type === "free");
  if (free) {
    const start = free.qposAddress;
    return { position: data.qpos.subarray(start, start + 3), quat: data.qpos.subarray(start + 3, start + 7) };
  }
  const mocap = model.body_mocapid[body];
  const [positions, quats, row] =
    mocap >= 0 ? [data.mocap_pos, data.mocap_quat, mocap] : [model.body_pos, model.body_quat, body];
  return { position: positions.subarray(3 * row, 3 * row + 3), quat: quats.subarray(4 * row, 4 * row + 4) };
}

/** Its position servos are aimed there too, or they would pull it back while the scene settles. */
export function placeJoint(physics: Physics, joint: number, position: number): void {
  const { index, data } = physics;
  data.qpos[index.joints[joint].qposAddress] = position;
  for (const [id, actuator] of index.actuators.entries()) {
    const drives = actuator.joint === joint || actuator.tendonJoints?.some((driven) => driven.joint === joint);
    if (drives) data.ctrl[id] = holdingControl(physics, actuator, data.qpos) ?? data.ctrl[id];
  }
}
