// Cuts a triangle at the near plane, and at a guard band around the picture within which fixed point holds.
import { div, fourth, mul, splat, toInteger } from "./lanes";

/** Pixels from the origin. In 256ths it stays under 2²². */
export const GUARD: f32 = 12000;
const PLANES = 5;
/** Each plane adds at most one corner, and rounding may add more. */
const MOST_CORNERS = 32;

/** The corners of the polygon: X, Y, Z and W before `clipTriangle` returns, and then as `scanTriangle` takes them. */
export const polygon = memory.data(16 * MOST_CORNERS, 16);
const cut = memory.data(16 * MOST_CORNERS, 16);

/** Positive on the side that is kept. */
function sideOf(plane: i32, point: v128, nearest: f32): f64 {
  const w = f64(f32x4.extract_lane(point, 3));
  if (plane === 0) return f64(nearest) * w - f64(f32x4.extract_lane(point, 2));
  const along = f64(plane < 3 ? f32x4.extract_lane(point, 0) : f32x4.extract_lane(point, 1));
  return f64(GUARD) * w + (plane & 1 ? along : -along);
}

function lowBetween(from: v128, to: v128, share: f64): v128 {
  const start = f64x2.promote_low_f32x4(from);
  const way = f64x2.sub(f64x2.promote_low_f32x4(to), start);
  return f32x4.demote_f64x2_zero(f64x2.add(start, f64x2.mul(way, f64x2.splat(share))));
}

/** Always from the inside, so that both triangles at an edge cut it at the same point. */
function crossing(inside: v128, insideSide: f64, outside: v128, outsideSide: f64): v128 {
  const share = insideSide / (insideSide - outsideSide);
  const high = lowBetween(v128.shuffle<i64>(inside, inside, 1, 1), v128.shuffle<i64>(outside, outside, 1, 1), share);
  return v128.shuffle<i64>(lowBetween(inside, outside, share), high, 0, 2);
}

/** Returns the number of corners that are left in `polygon`. */
export function clipTriangle(a: v128, b: v128, c: v128, nearest: f32): i32 {
  v128.store(polygon, a);
  v128.store(polygon, b, 16);
  v128.store(polygon, c, 32);
  let count = 3;
  for (let plane = 0; plane < PLANES; plane++) {
    let kept = 0;
    let previous = v128.load(polygon + 16 * (count - 1));
    let previousSide = sideOf(plane, previous, nearest);
    for (let n = 0; n < count; n++) {
      const point = v128.load(polygon + 16 * n);
      const side = sideOf(plane, point, nearest);
      if (side >= 0 && previousSide < 0) v128.store(cut + 16 * kept++, crossing(point, side, previous, previousSide));
      if (side < 0 && previousSide >= 0) v128.store(cut + 16 * kept++, crossing(previous, previousSide, point, side));
      if (side >= 0) v128.store(cut + 16 * kept++, point);
      previous = point;
      previousSide = side;
    }
    if (kept < 3) return 0;
    count = kept;
    memory.copy(polygon, cut, 16 * count);
  }
  for (let n = 0; n < count; n++) {
    const point = v128.load(polygon + 16 * n);
    const projected = mul(point, div(splat(1), fourth(point)));
    if (i32x4.bitmask(f32x4.le(f32x4.abs(projected), f32x4(1.01 * GUARD, 1.01 * GUARD, f32.MAX_VALUE, 2))) !== 15)
      return 0;
    v128.store(polygon + 16 * n, v128.shuffle<i64>(toInteger(mul(projected, splat(256))), projected, 0, 3));
  }
  return count;
}
