import { atan2, cos, sin } from "./portable.ts";
import type { Rng } from "./rng.ts";
import { norm, scale, type Vec3 } from "./vector.ts";

/** In the engine's order. */
export type Quat = [w: number, x: number, y: number, z: number];

/** Row `row` of a flat table with four columns. */
export function quatAt(table: ArrayLike<number>, row: number): Quat {
  return [table[4 * row], table[4 * row + 1], table[4 * row + 2], table[4 * row + 3]];
}

// These run many times in each step. They index their arguments, since destructuring goes through an iterator.

export function multiply(a: Quat, b: Quat): Quat {
  return [
    a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
    a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
    a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
    a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
  ];
}

export function conjugate(quat: Quat): Quat {
  return [quat[0], -quat[1], -quat[2], -quat[3]];
}

export function rotate(quat: Quat, vector: Vec3): Vec3 {
  // Twice the cross product of the quaternion's vector part and `vector`.
  const x = (quat[2] * vector[2] - quat[3] * vector[1]) * 2;
  const y = (quat[3] * vector[0] - quat[1] * vector[2]) * 2;
  const z = (quat[1] * vector[1] - quat[2] * vector[0]) * 2;
  return [
    vector[0] + x * quat[0] + (quat[2] * z - quat[3] * y),
    vector[1] + y * quat[0] + (quat[3] * x - quat[1] * z),
    vector[2] + z * quat[0] + (quat[1] * y - quat[2] * x),
  ];
}

/** A turn of `angle` radians about a unit `axis`. */
export function fromAxisAngle(axis: Vec3, angle: number): Quat {
  const sine = sin(angle / 2);
  return [cos(angle / 2), axis[0] * sine, axis[1] * sine, axis[2] * sine];
}

/** The turn about `vector` by its length, in radians. */
export function fromRotationVector(vector: Vec3): Quat {
  const angle = norm(vector);
  return angle === 0 ? [1, 0, 0, 0] : fromAxisAngle(scale(vector, 1 / angle), angle);
}

/** The axis times the angle of the shorter turn, in radians. */
export function toRotationVector(quat: Quat): Vec3 {
  const axis: Vec3 = [quat[1], quat[2], quat[3]];
  const sine = norm(axis);
  if (sine === 0) return [0, 0, 0];
  return scale(axis, ((quat[0] < 0 ? -2 : 2) * atan2(sine, Math.abs(quat[0]))) / sine);
}

/** Heading about the world's z axis, in (−π, π]. */
export function yawOf(quat: Quat): number {
  return atan2(2 * (quat[0] * quat[3] + quat[1] * quat[2]), 1 - 2 * (quat[2] * quat[2] + quat[3] * quat[3]));
}

/** Every orientation is as likely as any other (Shoemake, 1992). */
export function uniformRotation(rng: Rng): Quat {
  const share = rng.random();
  const [a, b] = [Math.sqrt(1 - share), Math.sqrt(share)];
  const [first, second] = [rng.uniform(0, 2 * Math.PI), rng.uniform(0, 2 * Math.PI)];
  return [a * cos(first), a * sin(first), b * cos(second), b * sin(second)];
}
