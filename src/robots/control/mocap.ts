// An arm without motors, whose hand is dragged by a weld to a mocap body.
import { conjugate, multiply, type Quat, quatAt, rotate } from "../../math/quaternion.ts";
import { subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Mocap, Tool } from "../robot.ts";

const WELD = 1;
const WELD_WIDTH = 11;
/** A weld's anchor, relative position and relative quaternion, where its two bodies coincide. */
const COINCIDENT = [0, 0, 0, 0, 0, 0, 1, 0, 0, 0];

/** Nothing unless `body` is a mocap body that is welded to `hand`. */
export function findMocap({ model }: Physics, body: number, hand: number): Mocap | undefined {
  const weld = model.eq_type.findIndex((type, id) => {
    const ends = [model.eq_obj1id[id], model.eq_obj2id[id]];
    return type === WELD && ends.includes(body) && ends.includes(hand);
  });
  const slot = model.body_mocapid[body];
  return weld >= 0 && slot >= 0 ? { slot, weld, hand } : undefined;
}

function place({ data }: Physics, { slot }: Mocap, position: Vec3, quat: Quat): void {
  data.mocap_pos.set(position, 3 * slot);
  data.mocap_quat.set(quat, 4 * slot);
}

/** Puts the mocap body on the hand, so that the weld holds the hand where it is. */
export function holdHand(physics: Physics, mocap: Mocap): void {
  physics.model.eq_data.set(COINCIDENT, WELD_WIDTH * mocap.weld);
  physics.forward();
  place(physics, mocap, vec3At(physics.data.xpos, mocap.hand), quatAt(physics.data.xquat, mocap.hand));
}

/** Sends the hand to where its tool has the given pose. */
export function dragTool(physics: Physics, mocap: Mocap, tool: Tool, target: { position: Vec3; quat: Quat }): void {
  const quat = multiply(target.quat, conjugate(tool.quat));
  place(physics, mocap, subtract(target.position, rotate(quat, tool.position)), quat);
}
