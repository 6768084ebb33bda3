import { conjugate, multiply, quatAt, rotate } from "../../math/quaternion.ts";
import { add, subtract, vec3At } from "../../math/vector.ts";
import { moveFixedBody, restPose } from "../../physics/engine/fixed-body.ts";
import { bodiesMovedBy } from "../../physics/engine/keyframes.ts";
import { marked } from "../../physics/engine/marks.ts";
import type { Physics } from "../../physics/physics.ts";
import { bodiesOwnedBy, ROBOT_PREFIX, subtreeOf } from "../../physics/scene-index.ts";
import { drivenPosition, holdPose } from "../../robots/home.ts";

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

/** Whether the body's pose is in the model, where no snapshot holds it. */
export function isPlacedInModel({ index: { bodies, joints } }: Physics, body: number): boolean {
  return !bodies[body].mocap && !joints.some((joint) => joint.body === body && joint.type === "free");
}

/** Lets `edit` write a body's pose. What is anchored to a fixed body moves with it. */
export function editPose(physics: Physics, body: number, edit: (pose: ReturnType<typeof poseOf>) => void): void {
  const write = (): void => edit(poseOf(physics, body));
  if (isPlacedInModel(physics, body)) carryingRobot(physics, body, () => moveFixedBody(physics, body, write));
  else write();
}

/** Runs `move`, and takes the added robot along if it is mounted on `body`. */
function carryingRobot(physics: Physics, body: number, move: () => void): void {
  const { index } = physics;
  const [mount] = marked(physics, "bears the robot").keys();
  const bearsRobot = mount !== undefined && subtreeOf(index, body)[index.sites[mount].body];
  const before = bearsRobot && restPose(physics, body);
  move();
  if (!before) return;
  const after = restPose(physics, body);
  const turn = multiply(after.quat, conjugate(before.quat));
  for (const [root, isRobot] of bodiesOwnedBy(index, ROBOT_PREFIX).entries()) {
    if (!isRobot || index.bodies[root].parent > 0) continue;
    editPose(physics, root, ({ position, quat }) => {
      position.set(add(after.position, rotate(turn, subtract(vec3At(position, 0), before.position))));
      quat.set(multiply(turn, quatAt(quat, 0)));
    });
  }
  physics.notes.isRevised = true;
}

/** Its position servos are aimed there too, or they would pull it back while the scene settles. */
export function placeJoint(physics: Physics, joint: number, position: number): void {
  const { index, data } = physics;
  data.qpos[index.joints[joint].qposAddress] = position;
  for (const [id, actuator] of index.actuators.entries()) {
    const drives = actuator.joint === joint || actuator.tendonJoints?.some((driven) => driven.joint === joint);
    if (!drives) continue;
    holdPose(physics, id);
    // Another seed may draw another position than 0.
    if (actuator.setpoint) physics.notes.isRevised = true;
  }
}

/**
 * A keyframe seldom gives activations, and cannot give delayed commands. A servo that has them then starts with them at
 * the keyframe's control or, where that is 0, at its pose.
 */
export function adoptKeyframe(physics: Physics, keyframe: number): void {
  physics.applyKeyframe(keyframe);
  const { index, data, model, notes } = physics;
  const width = data.act.length;
  const givesActivations = model.key_act.subarray(keyframe * width, (keyframe + 1) * width).some(Boolean);
  const moves = bodiesMovedBy(index, keyframe);
  for (const actuator of index.actuators) {
    const { body, activations, setpoint } = actuator;
    // Revision 1 zeroed the activations of what a keyframe does not move.
    if (!moves[body] && activations) notes.isRevised ||= data.act[activations.address] !== 0;
    if (!moves[body] || !setpoint) continue;
    const held = setpoint.scale * (drivenPosition(physics, actuator, data.qpos) ?? 0);
    const aim = data.ctrl[setpoint.ctrl[0]] || held;
    for (const array of givesActivations ? (["history"] as const) : (["act", "history"] as const))
      for (const address of setpoint[array]) {
        data[array][address] = aim;
        notes.isRevised ||= aim !== 0;
      }
  }
}

export function jointPosition({ data, index }: Physics, joint: number): number {
  return data.qpos[index.joints[joint].qposAddress];
}
