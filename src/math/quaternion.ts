import { atan2, cos, sin } from "./portable.ts";
import { add, cross, norm, scale, type Vec3 } from "./vector.ts";

/** In the engine's order. */
export type Quat = [w: number, x: number, y: number, z: number];

/** Row `row` of a flat table with four columns. */
export function quatAt(table: ArrayLike<number>, row: number): Quat {
  return [table[4 * row], table[4 * row + 1], table[4 * row + 2], table[4 * row + 3]];
}

export function multiply([aw, ax, ay, az]: Quat, [bw, bx, by, bz]: Quat): Quat {
  return [
    aw * bw - ax * bx - ay * by - az * bz,
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
  ];
}

export function conjugate([w, x, y, z]: Quat): Quat {
  return [w, -x, -y, -z];
}

export function rotate([w, x, y, z]: Quat, vector: Vec3): Vec3 {
  const twice = scale(cross([x, y, z], vector), 2);
  return add(add(vector, scale(twice, w)), cross([x, y, z], twice));
}

/** A turn of `angle` radians about a unit `axis`. */
export function fromAxisAngle(axis: Vec3, angle: number): Quat {
  return [cos(angle / 2), ...scale(axis, sin(angle / 2))];
}

/** The turn about `vector` by its length, in radians. */
export function fromRotationVector(vector: Vec3): Quat {
  const angle = norm(vector);
  return angle === 0 ? [1, 0, 0, 0] : fromAxisAngle(scale(vector, 1 / angle), angle);
}

/** The axis times the angle of the shorter turn, in radians. */
export function toRotationVector([w, x, y, z]: Quat): Vec3 {
  const sine = norm([x, y, z]);
  if (sine === 0) return [0, 0, 0];
  return scale([x, y, z], ((w < 0 ? -2 : 2) * atan2(sine, Math.abs(w))) / sine);
}

/** Heading about the world's z axis, in (−π, π]. */
export function yawOf([w, x, y, z]: Quat): number {
  return atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
}
