import { conjugate, multiply, type Quat, quatAt, rotate } from "../../math/quaternion.ts";
import { add, cross, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";

/** A point with axes that is fixed to a body. Both are read in the world frame. */
export interface Frame {
  body: number;
  /** With neither of these, it is the body's own. */
  site?: number;
  offset?: { position: Vec3; quat: Quat };
  position(physics: Physics): Vec3;
  quat(physics: Physics): Quat;
}

export function bodyFrame(body: number): Frame {
  return { body, position: ({ data }) => vec3At(data.xpos, body), quat: ({ data }) => quatAt(data.xquat, body) };
}

export function siteFrame(site: number, body: number): Frame {
  return {
    body,
    site,
    position: ({ data }) => vec3At(data.site_xpos, site),
    quat: ({ data, model }) => multiply(quatAt(data.xquat, body), quatAt(model.site_quat, site)),
  };
}

export function offsetFrame({ body, position, quat }: { body: number; position: Vec3; quat: Quat }): Frame {
  return {
    body,
    offset: { position, quat },
    position: ({ data }) => add(vec3At(data.xpos, body), rotate(quatAt(data.xquat, body), position)),
    quat: ({ data }) => multiply(quatAt(data.xquat, body), quat),
  };
}

/** In the world's axes, rad/s. */
export function angularVelocity({ data }: Physics, frame: Frame): Vec3 {
  return vec3At(data.cvel, 2 * frame.body);
}

/** Of the frame's origin, in the world's axes, m/s. */
export function linearVelocity(physics: Physics, frame: Frame): Vec3 {
  // The engine gives the velocity at the centre of mass of the body's whole tree.
  const centre = vec3At(physics.data.subtree_com, physics.model.body_rootid[frame.body]);
  const lever = subtract(frame.position(physics), centre);
  return add(vec3At(physics.data.cvel, 2 * frame.body + 1), cross(angularVelocity(physics, frame), lever));
}

/** A direction of the world, in the frame's own axes. */
export function inAxesOf(physics: Physics, frame: Frame, direction: Vec3): Vec3 {
  return rotate(conjugate(frame.quat(physics)), direction);
}

/** 1 − cos θ, for a lean of θ from the vertical. */
export function tiltOf(physics: Physics, frame: Frame): number {
  const [, x, y] = frame.quat(physics);
  return 2 * (x * x + y * y);
}

export function heightAboveGround(physics: Physics, frame: Frame): number {
  const position = frame.position(physics);
  return position[2] - physics.groundHeight(position);
}
