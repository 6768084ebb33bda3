import { multiply, quatAt, rotate } from "../../math/quaternion.ts";
import { add, vec3At } from "../../math/vector.ts";
import type { DataViews, Physics } from "../physics.ts";
import { bodiesOwnedBy, jointWidths, ownerOf, type SceneIndex } from "../scene-index.ts";

/** A site at the origin of an added robot's own model, present where that robot has a free joint. */
export const MODEL_ORIGIN = "model origin";

/** A keyframe's `qpos`. The engine leaves the free joints of an added robot's keyframe where its own model had them. */
export function keyframePose({ index, model }: Physics, keyframe: number): Float64Array {
  const pose = model.key_qpos.slice(keyframe * index.nq, (keyframe + 1) * index.nq);
  const prefix = ownerOf(index, index.keyframes[keyframe].name);
  const origin = index.sites.findIndex((site) => prefix && site.name === prefix + MODEL_ORIGIN);
  if (origin < 0) return pose;
  const isRobot = bodiesOwnedBy(index, prefix);
  const turn = quatAt(model.site_quat, origin);
  for (const { qposAddress } of index.joints.filter((joint) => joint.type === "free" && isRobot[joint.body])) {
    const joint = pose.subarray(qposAddress);
    joint.set(add(vec3At(model.site_pos, origin), rotate(turn, vec3At(joint, 0))));
    joint.set(multiply(turn, quatAt(joint.subarray(3), 0)), 3);
  }
  return pose;
}

/** Marks the bodies of the added robot whose keyframe it is, or else the scene's own, by body id. */
export function bodiesMovedBy(index: SceneIndex, keyframe: number): boolean[] {
  return bodiesOwnedBy(index, ownerOf(index, index.keyframes[keyframe].name));
}

/**
 * The engine pads a keyframe to the whole state. That of an added robot must move only the robot, and the scene's
 * only the scene. Returns what puts the rest back once the engine has applied `keyframe`.
 */
export function keyframeKeeper({ index, data }: Physics, keyframe: number): () => void {
  const moves = bodiesMovedBy(index, keyframe);
  const kept: (() => void)[] = [];

  function keep(array: keyof DataViews, start: number, length: number): void {
    const values = data[array].slice(start, start + length);
    kept.push(() => data[array].set(values, start));
  }

  for (const joint of index.joints.filter(({ body }) => !moves[body])) {
    keep("qpos", joint.qposAddress, jointWidths(joint).qpos);
    keep("qvel", joint.dofAddress, jointWidths(joint).dof);
  }
  for (const [id, { body, activations, setpoint }] of index.actuators.entries()) {
    if (moves[body]) continue;
    keep("ctrl", id, 1);
    if (activations) keep("act", activations.address, activations.count);
    for (const address of setpoint?.history ?? []) keep("history", address, 1);
  }
  const mocaps = index.bodies.flatMap((body, id) => (body.mocap ? [id] : []));
  for (const [slot, body] of mocaps.entries()) {
    if (moves[body]) continue;
    keep("mocap_pos", 3 * slot, 3);
    keep("mocap_quat", 4 * slot, 4);
  }
  return () => {
    for (const restore of kept) restore();
  };
}
