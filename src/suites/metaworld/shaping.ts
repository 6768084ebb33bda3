// What the dense rewards are made of. Each gives a share from 0 to 1 unless it says otherwise.
import { exp, ln, square } from "../../math/portable.ts";
import type { Quat } from "../../math/quaternion.ts";
import type { Vec3 } from "../../math/vector.ts";

/** The reward of a finished task. */
export const FULL = 10;

/** Weights that count one axis alone, or the table's plane. */
export const X: Vec3 = [1, 0, 0];
export const Y: Vec3 = [0, 1, 0];
export const Z: Vec3 = [0, 0, 1];
export const XY: Vec3 = [1, 1, 0];
const EVEN: Vec3 = [1, 1, 1];

/** Falls from 1 at 0 to a tenth at 1. */
type Curve = (excess: number) => number;

const longTail: Curve = (excess) => 1 / (1 + square(3 * excess));
export const bell: Curve = (excess) => exp(-Math.LN10 * square(excess));

/** Metres, with each axis multiplied by its weight. */
export function gap(a: Vec3, b: Vec3, weights: Vec3 = EVEN): number {
  return Math.sqrt(
    square((a[0] - b[0]) * weights[0]) + square((a[1] - b[1]) * weights[1]) + square((a[2] - b[2]) * weights[2]),
  );
}

/** 1 up to `bound`, and a tenth at `margin` beyond it. */
export function tolerance(value: number, bound: number, margin: number, curve: Curve = longTail): number {
  if (value <= bound) return 1;
  return margin > 0 ? curve((value - bound) / margin) : 0;
}

/** The Hamacher product: a soft "and", which is 0 where either is. */
export function both(a: number, b: number): number {
  const union = a + b - a * b;
  return union > 0 ? (a * b) / union : 0;
}

/** How near `point` has come to `target`, by the distance at which it began. */
export function progress(origin: Vec3, point: Vec3, target: Vec3, radius: number, weights?: Vec3): number {
  return tolerance(gap(point, target, weights), radius, gap(origin, target, weights));
}

/** As `progress`, but a tenth exactly at the first distance. */
export function closing(first: number, now: number, radius: number, curve?: Curve): number {
  return tolerance(now, radius, Math.abs(first - radius), curve);
}

/** Metres. A floor that is 0 within `radius` of a spot and rises around it, so that the spot is entered from above. */
export function funnel(sideways: number, radius: number, steepness: number, height: number): number {
  return sideways > radius ? steepness * ln(sideways - radius) + height : 0;
}

/** Whether `height` stays over `floor`, with a centimetre's grace. */
export function clearance(height: number, floor: number, margin: number): number {
  return tolerance(floor - height, 0.01, margin);
}

/** Falls straight to 0 as the quaternion strays by `limit`. */
export function alignment(turn: Quat, ideal: Quat, limit: number): number {
  const error = Math.sqrt(turn.reduce((total, part, at) => total + square(part - ideal[at]), 0));
  return Math.max(1 - error / limit, 0);
}

/** A point with another height. */
export function atHeight([x, y]: Vec3, z: number): Vec3 {
  return [x, y, z];
}
