// Finds the samples that a triangle covers. A vertex is (x, y, nearness), with x and y in whole 256ths of a pixel.
import { add, clamp, div, first, greatest, least, lowHalves, mul, mulAdd, splat, sub, toInteger } from "./lanes";
import {
  height,
  offsetOf,
  PIXEL_BYTES,
  planeBytes,
  rowBytes,
  Samples,
  samplePairs,
  sampleX,
  sampleY,
  seen,
  Window,
  width,
} from "./samples";
import { blendMarked } from "./shade";

/** Pixels. Along a run, an edge's function changes by less than `FAR_FROM_EDGE`. */
const RUN = 16;
/** Pixels. No side of a triangle within it reaches 2¹⁴ in 256ths. */
const SMALL_AREA = 120;
const FAR_FROM_EDGE: f64 = 1073741824;

let target: Samples = seen;
let isBlending = false;
let isPlain = true;

export function scanInto(samples: Samples, blends: bool): void {
  target = samples;
  isBlending = blends;
  isPlain = !blends && samples === seen;
}

/** Whether every sample of `box` already shows something nearer. */
export function hidesSamples(box: Window, nearness: f32): bool {
  const limit = splat(nearness);
  const length = (box.right - box.left) * PIXEL_BYTES;
  let row = target.nearness + offsetOf(box.left, box.bottom);
  for (let y = box.bottom; y <= box.top; y++, row += rowBytes) {
    let isOpen = i32x4.splat(0);
    for (let at = row; at <= row + length; at += PIXEL_BYTES) isOpen = v128.or(isOpen, f32x4.le(v128.load(at), limit));
    if (v128.any_true(isOpen)) return false;
  }
  return true;
}

function nearnessOf(vertex: v128): v128 {
  return v128.shuffle<i32>(vertex, vertex, 2, 2, 2, 2);
}

/** An edge's function at a pixel's corner, in steps of an eighth of a pixel. It is negative outside. */
function edgeAt(alongX: i32, alongY: i32, toX: i32, toY: i32): f64 {
  // A sample on an edge belongs to the triangle that has it on the left or at the bottom.
  const excludesEdge = (alongY > 0) | ((alongY === 0) & (alongX < 0));
  return f64((i64(alongX) * toY - i64(alongY) * toX - i64(excludesEdge)) >> 5);
}

/** What an edge's function gains from a pixel's corner to each sample. */
function toSamples(alongX: i32, alongY: i32): v128 {
  return i32x4.sub(i32x4.mul(i32x4.splat(alongX), sampleY), i32x4.mul(i32x4.splat(alongY), sampleX));
}

/** Two whole doubles as integers, in the first and third lanes. What is too large keeps its sign. */
function narrowed(values: v128): v128 {
  const held = f64x2.pmin(f64x2.splat(FAR_FROM_EDGE), f64x2.pmax(f64x2.splat(-FAR_FROM_EDGE), values));
  return f64x2.add(held, f64x2.splat(6755399441055744));
}

/** Goes along each row only where the edges allow. Their functions are exact in doubles, and in 32 bits for a run. */
function scanLarge(a: v128, second: v128, third: v128, id: i32, left: i32, bottom: i32, right: i32, top: i32): void {
  const ax = i32x4.extract_lane(a, 0);
  const ay = i32x4.extract_lane(a, 1);
  const signedArea =
    f64(i32x4.extract_lane(second, 0) - ax) * f64(i32x4.extract_lane(third, 1) - ay) -
    f64(i32x4.extract_lane(second, 1) - ay) * f64(i32x4.extract_lane(third, 0) - ax);
  if (signedArea === 0) return;
  const b = signedArea > 0 ? second : third;
  const c = signedArea > 0 ? third : second;
  const abX = i32x4.extract_lane(b, 0) - ax;
  const abY = i32x4.extract_lane(b, 1) - ay;
  const caX = ax - i32x4.extract_lane(c, 0);
  const caY = ay - i32x4.extract_lane(c, 1);
  const bcX = -abX - caX;
  const bcY = -abY - caY;
  const toX = (left << 8) - ax;
  const toY = (bottom << 8) - ay;

  const atA = f64(f32x4.extract_lane(a, 2));
  const toB = (f64(f32x4.extract_lane(b, 2)) - atA) / abs(signedArea);
  const toC = (f64(f32x4.extract_lane(c, 2)) - atA) / abs(signedArea);
  const slopeX = -toB * f64(caY) - toC * f64(abY);
  const slopeY = toC * f64(abX) + toB * f64(caX);
  const acrossPixel = mul(splat(f32(32 * slopeX)), f32x4.convert_i32x4_s(sampleX));
  const withinPixel = mulAdd(splat(f32(32 * slopeY)), f32x4.convert_i32x4_s(sampleY), acrossPixel);
  const perColumn = splat(f32(256 * slopeX));
  // Rounding must not bring a sample nearer than all corners, or culling by them would change the picture.
  const nearest = nearnessOf(f32x4.pmax(f32x4.pmax(a, b), c));
  let rowNearness = atA + slopeX * f64(toX) + slopeY * f64(toY);

  // With an edge in each of three lanes.
  const perRow = f32x4.convert_i32x4_s(i32x4.shl(i32x4(abX, bcX, caX, 0), 3));
  const perPixel = f32x4.convert_i32x4_s(i32x4.shl(i32x4(-abY, -bcY, -caY, 0), 3));
  const mostInPixel = add(f32x4.pmax(perRow, splat(0)), f32x4.pmax(perPixel, splat(0)));
  const toColumns = div(splat(-1), perPixel);
  const span = splat(f32(right - left));
  let firstTwo = f64x2(edgeAt(abX, abY, toX, toY), edgeAt(bcX, bcY, toX - abX, toY - abY));
  let lastOne = f64x2(edgeAt(caX, caY, toX, toY), 0);
  const abSamples = toSamples(abX, abY);
  const bcSamples = toSamples(bcX, bcY);
  const caSamples = toSamples(caX, caY);
  const ids = i32x4.splat(id);
  const toIds = planeBytes;
  // In a mirror, only what lies behind its surface shows.
  const toSeen = seen.nearness - target.nearness;

  for (let y = bottom; y <= top; y++) {
    const atLeft = lowHalves(f32x4.demote_f64x2_zero(firstTwo), f32x4.demote_f64x2_zero(lastOne));
    const crossings = clamp(mul(add(atLeft, mostInPixel), toColumns), splat(-1), add(span, splat(1)));
    const from = i32x4.extract_lane(toInteger(greatest(v128.and(crossings, f32x4.gt(perPixel, splat(0))))), 0);
    const ends = v128.bitselect(crossings, span, f32x4.lt(perPixel, splat(0)));
    const to = i32x4.extract_lane(toInteger(least(ends)), 0);
    for (let column = from; column <= to; column += RUN) {
      const columns = f64x2.splat(f64(column));
      const two = narrowed(f64x2.add(firstTwo, f64x2.mul(columns, f64x2(f64(-8 * abY), f64(-8 * bcY)))));
      const one = narrowed(f64x2.add(lastOne, f64x2.mul(columns, f64x2.splat(f64(-8 * caY)))));
      let ab = i32x4.add(first(two), abSamples);
      let bc = i32x4.add(v128.shuffle<i32>(two, two, 2, 2, 2, 2), bcSamples);
      let ca = i32x4.add(first(one), caSamples);
      let plane = add(splat(f32(rowNearness + 256 * slopeX * f64(column))), withinPixel);
      const start = target.nearness + offsetOf(left + column, y);
      for (let at = start, last = start + min(to - column, RUN - 1) * PIXEL_BYTES; at <= last; at += PIXEL_BYTES) {
        const nearness = f32x4.pmin(plane, nearest);
        const before = v128.load(at);
        const idsBefore = v128.load(at + toIds);
        let shows = v128.andnot(f32x4.ge(nearness, before), i32x4.shr_s(v128.or(v128.or(ab, bc), ca), 31));
        if (toSeen) shows = v128.and(shows, f32x4.lt(nearness, v128.load(at + toSeen)));
        if (!isBlending) {
          shows = v128.and(shows, v128.or(f32x4.gt(nearness, before), i32x4.gt_s(ids, idsBefore)));
          v128.store(at, v128.bitselect(nearness, before, shows));
        }
        v128.store(at + toIds, v128.bitselect(ids, idsBefore, shows));
        ab = i32x4.sub(ab, i32x4.splat(8 * abY));
        bc = i32x4.sub(bc, i32x4.splat(8 * bcY));
        ca = i32x4.sub(ca, i32x4.splat(8 * caY));
        plane = add(plane, perColumn);
      }
    }
    firstTwo = f64x2.add(firstTwo, f64x2(f64(8 * abX), f64(8 * bcX)));
    lastOne = f64x2.add(lastOne, f64x2.splat(f64(8 * caX)));
    rowNearness += 256 * slopeY;
  }
}

/** Twice the area between an edge and each of four points, whose x and y are pairs of 16 bits. */
function edgeWeights(points: v128, edge: v128): v128 {
  return i32x4.dot_i16x8_s(points, edge);
}

/** What `edgeWeights` takes for an edge. */
function packEdge(alongX: i32, alongY: i32): v128 {
  return i32x4.splat((alongX << 16) | (-alongY & 0xffff));
}

/** −1 where a sample on the edge is inside, by the rule of `edgeAt`, and otherwise 0. */
function belowInside(alongX: i32, alongY: i32): v128 {
  return i32x4.splat(((alongY << 16) - alongX - 1) >> 31);
}

/** Most triangles cover a few samples. They need far less set-up in 16 bits, and with one loop over the pixels. */
function scanSmall(a: v128, second: v128, third: v128, id: i32, left: i32, bottom: i32, right: i32, top: i32): void {
  let b = second;
  let c = third;
  const ax = i32x4.extract_lane(a, 0);
  const ay = i32x4.extract_lane(a, 1);
  let area =
    (i32x4.extract_lane(b, 0) - ax) * (i32x4.extract_lane(c, 1) - ay) -
    (i32x4.extract_lane(b, 1) - ay) * (i32x4.extract_lane(c, 0) - ax);
  if (area <= 0) {
    if (area === 0) return;
    b = third;
    c = second;
    area = -area;
  }
  const abX = i32x4.extract_lane(b, 0) - ax;
  const abY = i32x4.extract_lane(b, 1) - ay;
  const caX = ax - i32x4.extract_lane(c, 0);
  const caY = ay - i32x4.extract_lane(c, 1);
  const ab = packEdge(abX, abY);
  const ca = packEdge(caX, caY);
  const belowAb = belowInside(abX, abY);
  const belowCa = belowInside(caX, caY);
  const aboveBoth = i32x4.sub(i32x4.splat(area), belowInside(-abX - caX, -abY - caY));
  const perArea = splat(1 / f32(area));
  const atA = nearnessOf(a);
  const toB = mul(sub(nearnessOf(b), atA), perArea);
  const toC = mul(sub(nearnessOf(c), atA), perArea);
  const nearest = f32x4.pmax(f32x4.pmax(atA, nearnessOf(b)), nearnessOf(c));
  const firstSamples = i16x8.add(
    samplePairs,
    i32x4.splat((((bottom << 8) - ay) << 16) | (((left << 8) - ax) & 0xffff)),
  );
  const ids = i32x4.splat(id);
  const toIds = planeBytes;

  // The column and the row from the first pixel, in 256ths, as a pair of 16 bits.
  let pixel = 0;
  const lastColumn = (right - left) << 8;
  const toNextRow = rowBytes - (right - left) * PIXEL_BYTES;
  const last = target.nearness + offsetOf(right, top);
  for (let at = target.nearness + offsetOf(left, bottom); at <= last; ) {
    const points = i16x8.add(firstSamples, i32x4.splat(pixel));
    const weightC = edgeWeights(points, ab);
    const weightB = edgeWeights(points, ca);
    const isInsideTwo = v128.and(i32x4.gt_s(weightC, belowAb), i32x4.gt_s(weightB, belowCa));
    const isInside = v128.and(isInsideTwo, i32x4.gt_s(aboveBoth, i32x4.add(weightB, weightC)));
    const rise = mulAdd(f32x4.convert_i32x4_s(weightB), toB, mul(f32x4.convert_i32x4_s(weightC), toC));
    const nearness = f32x4.pmin(add(atA, rise), nearest);
    const before = v128.load(at);
    const idsBefore = v128.load(at + toIds);
    const winsTie = v128.and(f32x4.eq(nearness, before), i32x4.gt_s(ids, idsBefore));
    const shows = v128.and(isInside, v128.or(f32x4.gt(nearness, before), winsTie));
    v128.store(at, v128.bitselect(nearness, before, shows));
    v128.store(at + toIds, v128.bitselect(ids, idsBefore, shows));

    const endsRow = -i32((pixel & 0xffff) === lastColumn);
    at += PIXEL_BYTES + (endsRow & (toNextRow - PIXEL_BYTES));
    pixel += 256 + (endsRow & ((256 << 16) - 256 - lastColumn));
  }
}

/** Of two triangles that are equally near, the greater id shows. So the order of scanning does not matter. */
export function scanTriangle(a: v128, b: v128, c: v128, id: i32): void {
  const low = i32x4.min_s(i32x4.min_s(a, b), c);
  const high = i32x4.max_s(i32x4.max_s(a, b), c);
  const firstX = (i32x4.extract_lane(low, 0) + 31) >> 8;
  const firstY = (i32x4.extract_lane(low, 1) + 31) >> 8;
  const lastX = (i32x4.extract_lane(high, 0) - 32) >> 8;
  const lastY = (i32x4.extract_lane(high, 1) - 32) >> 8;
  const left = max(firstX, 0);
  const bottom = max(firstY, 0);
  const right = min(lastX, width - 1);
  const top = min(lastY, height - 1);
  if ((left > right) | (bottom > top)) return;

  const isSmall = (lastX - firstX + 2) * (lastY - firstY + 2) <= SMALL_AREA;
  if (isSmall & isPlain) scanSmall(a, b, c, id, left, bottom, right, top);
  else scanLarge(a, b, c, id, left, bottom, right, top);
  if (isBlending) blendMarked(target, id, left, bottom, right, top);
}
