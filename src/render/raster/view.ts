import { FIRST_LIGHT_VIEW, MOST_LIGHTS } from "./constants";
import { Draw, Transform } from "./draws";
import { div, first, fourth, mul, mulAdd, product, second, sub, third } from "./lanes";

/**
 * Takes a point of the world to (X, Y, Z, W). X / W and Y / W are pixels from the bottom left, and Z / W is the point's
 * nearness: it is linear across a triangle, and greater for what is nearer.
 */
@unmanaged
export class View {
  /** A position and 1; or, where rays are parallel, the direction against them and 0. */
  eye: v128;
  /** From where highlights are seen. */
  position: v128;
  /** The nearness of the two clipping planes. */
  nearest: f32;
  farthest: f32;

  /** Sixteen doubles, by columns. */
  get matrix(): usize {
    return changetype<usize>(this) + 48;
  }
}
export const VIEW_BYTES = 48 + 16 * 8;

const views = memory.data((FIRST_LIGHT_VIEW + MOST_LIGHTS) * VIEW_BYTES, 16);

export function viewAt(index: i32): View {
  return changetype<View>(views + index * VIEW_BYTES);
}

export function setView(index: i32, x: f32, y: f32, z: f32, nearest: f32, farthest: f32): void {
  const view = viewAt(index);
  view.position = f32x4(x, y, z, 1);
  view.eye = view.position;
  view.nearest = nearest;
  view.farthest = farthest;
}

export function setViewParallel(index: i32, backX: f32, backY: f32, backZ: f32): void {
  viewAt(index).eye = f32x4(backX, backY, backZ, 0);
}

export function setViewRow(index: i32, row: i32, x: f64, y: f64, z: f64, offset: f64): void {
  const address = viewAt(index).matrix + 8 * row;
  store<f64>(address, x);
  store<f64>(address, y, 32);
  store<f64>(address, z, 64);
  store<f64>(address, offset, 96);
}

function twoRows(rows: usize, point: v128): v128 {
  let sum = f64x2.mul(v128.load(rows), f64x2.promote_low_f32x4(first(point)));
  sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 32), f64x2.promote_low_f32x4(second(point))));
  sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 64), f64x2.promote_low_f32x4(third(point))));
  sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 96), f64x2.promote_low_f32x4(fourth(point))));
  return f32x4.demote_f64x2_zero(sum);
}

function seenIn(view: View, point: v128): v128 {
  return v128.shuffle<i64>(twoRows(view.matrix, point), twoRows(view.matrix + 16, point), 0, 2);
}

export function project(draw: Draw, view: View, out: Transform): void {
  out.x = seenIn(view, mul(draw.axisX, first(draw.scale)));
  out.y = seenIn(view, mul(draw.axisY, second(draw.scale)));
  out.z = seenIn(view, mul(draw.axisZ, third(draw.scale)));
  out.origin = seenIn(view, draw.position);
}

export function apply(transform: Transform, point: v128): v128 {
  const partial = mulAdd(transform.y, second(point), mulAdd(transform.x, first(point), transform.origin));
  return mulAdd(transform.z, third(point), partial);
}

/** Row `row` of `transform`, applied to four points. It rounds as `apply` does. */
export function applyRow(transform: Transform, row: i32, x: v128, y: v128, z: v128): v128 {
  const at = changetype<usize>(transform) + 4 * row;
  const partial = mulAdd(v128.load32_splat(at, 16), y, mulAdd(v128.load32_splat(at), x, v128.load32_splat(at, 48)));
  return mulAdd(v128.load32_splat(at, 32), z, partial);
}

/** The view's eye in the coordinates of the draw's mesh. */
export function localEye(draw: Draw, view: View): v128 {
  const offset = sub(view.eye, mul(draw.position, fourth(view.eye)));
  const weight = f32x4.extract_lane(view.eye, 3);
  const turned = f32x4(product(offset, draw.axisX), product(offset, draw.axisY), product(offset, draw.axisZ), weight);
  return div(turned, draw.scale);
}
