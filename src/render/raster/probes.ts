// A shadow map is read at far fewer texels than it has. So it is never drawn: each read becomes a probe, the probes are
// sorted into a grid, and each triangle is tested against those under it. That gives what the map would have held.
import { LARGEST_SHADOW_MAP } from "./constants";
import { first, mul, mulAdd, second, splat, sub, third } from "./lanes";
import { Window } from "./samples";
import { Scratch } from "./scratch";

/** Light that a pixel's samples get unless something shades them. */
@unmanaged
export class Probe {
  /** The texel. */
  x: u16;
  y: u16;
  nearness: f32;
  /** The pixel's offset in a table of samples, with a bit for each sample in the low four. */
  samples: u32;
  colour: u32;
}
const PROBE_BYTES = 16;
/** Cells along each side. They are smallest where the probes are thickest. */
const GRID = 160;
const CELLS = GRID * GRID;
/** OpenGL's slope-scaled bias, in texels. */
const SLOPE_BIAS: f32 = 1.5;

const probes = new Scratch();
const tables = new Scratch();
export let probeCount = 0;
/** The texels that have probes. */
export const probed = new Window();

// For each texel along an axis: how many probes it has, which is 0 between sorts, and its strip of the grid.
const columnCounts = memory.data(4 * LARGEST_SHADOW_MAP, 4);
const rowCounts = memory.data(4 * LARGEST_SHADOW_MAP, 4);
const columnOf = memory.data(LARGEST_SHADOW_MAP);
const rowOf = memory.data(LARGEST_SHADOW_MAP);

// The probes in the order of the cells, and for each cell four times the number of those before it.
const cellStarts = memory.data(4 * (CELLS + 1), 4);
let xs: usize = 0;
let ys: usize = 0;
/** Infinity once it is in shadow. */
let nearnesses: usize = 0;
let numbers: usize = 0;

let slopeBias: f32 = 0;
let constantBias: f32 = 0;

export function probeAt(index: i32): Probe {
  return changetype<Probe>(probes.start + index * PROBE_BYTES);
}

/** `bias` is in nearness. Where it is 0, there is no bias for slopes either. */
export function clearProbes(bias: f32): void {
  probeCount = 0;
  constantBias = bias;
  slopeBias = bias > 0 ? SLOPE_BIAS : 0;
}

export function addProbe(): Probe {
  if (usize((probeCount + 1) * PROBE_BYTES) > probes.size) probes.extend((probeCount + 1) * PROBE_BYTES);
  return probeAt(probeCount++);
}

function cellAt(x: i32, y: i32): usize {
  return cellStarts + 4 * (i32(load<u8>(rowOf + y)) * GRID + i32(load<u8>(columnOf + x)));
}

/** Shares the texels along one axis among the grid's strips, so that each strip has about as many probes. */
function divideAxis(counts: usize, stripOf: usize, low: i32, high: i32): void {
  const perStrip = probeCount / GRID + 1;
  for (let texel = low, before = 0; texel <= high; texel++) {
    store<u8>(stripOf + texel, before / perStrip);
    before += load<i32>(counts + 4 * texel);
    store<i32>(counts + 4 * texel, 0);
  }
}

function increase(count: usize, step: i32): void {
  store<i32>(count, load<i32>(count) + step);
}

function fitGrid(): void {
  let low = i16x8.splat(-1);
  let high = i16x8.splat(0);
  for (let n = 0; n < probeCount; n++) {
    const probe = probeAt(n);
    low = i16x8.min_u(low, v128.load(changetype<usize>(probe)));
    high = i16x8.max_u(high, v128.load(changetype<usize>(probe)));
    increase(columnCounts + 4 * i32(probe.x), 1);
    increase(rowCounts + 4 * i32(probe.y), 1);
  }
  probed.left = i16x8.extract_lane_u(low, 0);
  probed.bottom = i16x8.extract_lane_u(low, 1);
  probed.right = i16x8.extract_lane_u(high, 0);
  probed.top = i16x8.extract_lane_u(high, 1);
  divideAxis(columnCounts, columnOf, probed.left, probed.right);
  divideAxis(rowCounts, rowOf, probed.bottom, probed.top);
}

/** There must be at least one. */
export function sortProbes(): void {
  fitGrid();
  // A vector that is read at the last probe reaches three further.
  const tableBytes = 4 * (probeCount + 4);
  xs = tables.reserve(4 * tableBytes);
  ys = xs + tableBytes;
  nearnesses = ys + tableBytes;
  numbers = nearnesses + tableBytes;

  memory.fill(cellStarts, 0, 4 * (CELLS + 1));
  for (let n = 0; n < probeCount; n++) increase(cellAt(probeAt(n).x, probeAt(n).y), 4);
  for (let cell = 0, total = 0; cell <= CELLS; cell++) {
    total += load<i32>(cellStarts + 4 * cell);
    store<i32>(cellStarts + 4 * cell, total);
  }
  for (let n = 0; n < probeCount; n++) {
    const probe = probeAt(n);
    const cell = cellAt(probe.x, probe.y);
    const at = load<i32>(cell) - 4;
    store<i32>(cell, at);
    store<f32>(xs + at, f32((i32(probe.x) << 8) + 128));
    store<f32>(ys + at, f32((i32(probe.y) << 8) + 128));
    store<f32>(nearnesses + at, probe.nearness);
    store<i32>(numbers + at, n);
  }
  v128.store(nearnesses + 4 * probeCount, splat(Infinity));
}

/** Takes the colour from each probe that was found in shadow. */
export function darkenShaded(): void {
  for (let at = 0; at < 4 * probeCount; at += 4)
    if (load<f32>(nearnesses + at) === Infinity) probeAt(load<i32>(numbers + at)).colour = 0;
}

/** Whether every probe within `box` is nearer, or already in shadow. */
export function hidesProbes(box: Window, nearness: f32): bool {
  const limit = splat(nearness);
  const middleX = splat(f32((box.left + box.right + 1) << 7));
  const middleY = splat(f32((box.bottom + box.top + 1) << 7));
  const halfWidth = splat(f32((box.right - box.left + 1) << 7));
  const halfHeight = splat(f32((box.top - box.bottom + 1) << 7));
  const firstRow = cellAt(box.left, box.bottom);
  const length = cellAt(box.right, box.bottom) + 4 - firstRow;
  for (let row = firstRow, last = cellAt(box.left, box.top); row <= last; row += 4 * GRID)
    for (let at = load<i32>(row), end = load<i32>(row + length); at < end; at += 16) {
      const isAcross = f32x4.lt(f32x4.abs(sub(v128.load(xs + at), middleX)), halfWidth);
      const isInBox = v128.and(isAcross, f32x4.lt(f32x4.abs(sub(v128.load(ys + at), middleY)), halfHeight));
      if (v128.any_true(v128.and(isInBox, f32x4.lt(v128.load(nearnesses + at), limit)))) return false;
    }
  return true;
}

function nearnessOf(vertex: v128): f32 {
  return f32x4.extract_lane(vertex, 2);
}

/** The slopes of a triangle's nearness along x and y, and its value at `a` less the bias. */
function biasedPlane(a: v128, b: v128, c: v128, atCorners: v128): v128 {
  const abX = f64(f32x4.extract_lane(sub(b, a), 0));
  const abY = f64(f32x4.extract_lane(sub(b, a), 1));
  const acX = f64(f32x4.extract_lane(sub(c, a), 0));
  const acY = f64(f32x4.extract_lane(sub(c, a), 1));
  const area = abX * acY - abY * acX;
  if (area === 0) return f32x4(0, 0, -Infinity, 0);
  const atA = f32x4.extract_lane(atCorners, 0);
  const toB = f64(f32x4.extract_lane(atCorners, 1) - atA);
  const toC = f64(f32x4.extract_lane(atCorners, 2) - atA);
  const slopeX = f32((toB * acY - toC * abY) / area);
  const slopeY = f32((toC * abX - toB * acX) / area);
  return f32x4(slopeX, slopeY, atA - 256 * slopeBias * max(abs(slopeX), abs(slopeY)) - constantBias, 0);
}

/** The corners are as for `scanTriangle`, in 256ths of a texel. */
export function castTriangle(a: v128, b: v128, c: v128): void {
  const low = i32x4.shr_s(i32x4.add(i32x4.min_s(i32x4.min_s(a, b), c), i32x4.splat(127)), 8);
  const high = i32x4.shr_s(i32x4.sub(i32x4.max_s(i32x4.max_s(a, b), c), i32x4.splat(128)), 8);
  const left = max(i32x4.extract_lane(low, 0), probed.left);
  const bottom = max(i32x4.extract_lane(low, 1), probed.bottom);
  const right = min(i32x4.extract_lane(high, 0), probed.right);
  const top = min(i32x4.extract_lane(high, 1), probed.top);
  if ((left > right) | (bottom > top)) return;

  const cornerA = f32x4.convert_i32x4_s(a);
  const cornerB = f32x4.convert_i32x4_s(b);
  const cornerC = f32x4.convert_i32x4_s(c);
  const nearest = third(f32x4.pmax(f32x4.pmax(a, b), c));
  // Most triangles have no probe under them, and never need it.
  let plane = splat(0);
  let hasPlane = false;

  const firstRow = cellAt(left, bottom);
  const length = cellAt(right, bottom) + 4 - firstRow;
  for (let row = firstRow, last = cellAt(left, top); row <= last; row += 4 * GRID) {
    for (let at = load<i32>(row), end = load<i32>(row + length); at < end; at += 16) {
      const x = v128.load(xs + at);
      const y = v128.load(ys + at);
      const fromAx = sub(x, first(cornerA));
      const fromAy = sub(y, second(cornerA));
      const fromBx = sub(x, first(cornerB));
      const fromBy = sub(y, second(cornerB));
      const fromCx = sub(x, first(cornerC));
      const fromCy = sub(y, second(cornerC));
      // Two triangles round the function of the edge that they share alike, so no light leaks between them.
      const ab = sub(mul(fromAx, fromBy), mul(fromAy, fromBx));
      const bc = sub(mul(fromBx, fromCy), mul(fromBy, fromCx));
      const ca = sub(mul(fromCx, fromAy), mul(fromCy, fromAx));
      const isLeftOfAll = f32x4.ge(f32x4.pmin(f32x4.pmin(ab, bc), ca), splat(0));
      const isRightOfAll = f32x4.le(f32x4.pmax(f32x4.pmax(ab, bc), ca), splat(0));
      const before = v128.load(nearnesses + at);
      const isUnder = v128.and(v128.xor(isLeftOfAll, isRightOfAll), f32x4.lt(before, nearest));
      if (!v128.any_true(isUnder)) continue;
      if (!hasPlane) {
        plane = biasedPlane(cornerA, cornerB, cornerC, f32x4(nearnessOf(a), nearnessOf(b), nearnessOf(c), 0));
        hasPlane = true;
      }
      const nearness = mulAdd(first(plane), fromAx, mulAdd(second(plane), fromAy, third(plane)));
      v128.store(
        nearnesses + at,
        v128.bitselect(splat(Infinity), before, v128.and(isUnder, f32x4.gt(nearness, before))),
      );
    }
  }
}
