// Sorts a mesh's triangles so that each run of CLUSTER_SIZE makes a good cluster.
import { add, mul, splat, sub } from "./lanes";
import { CLUSTER_BITS, CLUSTER_SIZE, Mesh } from "./mesh";

/** A triangle's centre, its number, its weighted normal and nothing. */
const KEY_BYTES = 32;
const NUMBER_LANE: u8 = 3;
/** Opposite normals count as far apart as twice this share of the mesh's radius. */
const NORMAL_WEIGHT: f32 = 0.3;

const bounds = memory.data(KEY_BYTES, 16);

/** The unit normal of a triangle, or zeros where it has no area. Doubles keep that of a sliver right. */
export function faceNormal(mesh: Mesh, triangle: i32): v128 {
  const a = mesh.vertex(3 * triangle);
  const b = mesh.vertex(3 * triangle + 1);
  const c = mesh.vertex(3 * triangle + 2);
  const x = span(a, b, 1) * span(a, c, 2) - span(a, b, 2) * span(a, c, 1);
  const y = span(a, b, 2) * span(a, c, 0) - span(a, b, 0) * span(a, c, 2);
  const z = span(a, b, 0) * span(a, c, 1) - span(a, b, 1) * span(a, c, 0);
  const length = sqrt(x * x + y * y + z * z);
  return length > 0 ? f32x4(f32(x / length), f32(y / length), f32(z / length), 0) : splat(0);
}

function span(from: usize, to: usize, axis: i32): f64 {
  return f64(load<f32>(to + 4 * axis)) - f64(load<f32>(from + 4 * axis));
}

function widestLane(keys: usize, count: i32): i32 {
  for (let half = 0; half < KEY_BYTES; half += 16) {
    let low = splat(Infinity);
    let high = splat(-Infinity);
    for (let n = 0; n < count; n++) {
      const key = v128.load(keys + n * KEY_BYTES + half);
      low = f32x4.pmin(low, key);
      high = f32x4.pmax(high, key);
    }
    v128.store(bounds + half, f32x4.replace_lane(sub(high, low), NUMBER_LANE, 0));
  }
  let widest = 0;
  for (let lane = 1; lane < 8; lane++) if (load<f32>(bounds + 4 * lane) > load<f32>(bounds + 4 * widest)) widest = lane;
  return widest;
}

function swap(a: usize, b: usize): void {
  for (let half = 0; half < KEY_BYTES; half += 16) {
    const kept = v128.load(a + half);
    v128.store(a + half, v128.load(b + half));
    v128.store(b + half, kept);
  }
}

/** Quickselect: brings the `middle` keys that are least in `lane` to the front. */
function partition(keys: usize, count: i32, middle: i32, lane: i32): void {
  const values = keys + 4 * lane;
  let left = 0;
  let right = count - 1;
  while (left < right) {
    const pivot = load<f32>(values + ((left + right) >> 1) * KEY_BYTES);
    let low = left;
    let high = right;
    while (low <= high) {
      while (load<f32>(values + low * KEY_BYTES) < pivot) low++;
      while (load<f32>(values + high * KEY_BYTES) > pivot) high--;
      if (low <= high) swap(keys + low++ * KEY_BYTES, keys + high-- * KEY_BYTES);
    }
    if (high < middle) left = low;
    if (middle < low) right = high;
  }
}

function split(keys: usize, count: i32): void {
  if (count <= CLUSTER_SIZE) return;
  const middle = ((count + CLUSTER_SIZE - 1) >> (CLUSTER_BITS + 1)) << CLUSTER_BITS;
  partition(keys, count, middle, widestLane(keys, count));
  split(keys, middle);
  split(keys + middle * KEY_BYTES, count - middle);
}

export function orderTriangles(mesh: Mesh, count: i32): void {
  const keys = heap.alloc(count * KEY_BYTES);
  const weight = splat(NORMAL_WEIGHT * f32x4.extract_lane(mesh.ball, 3));
  for (let n = 0; n < count; n++) {
    let sum = splat(0);
    for (let corner = 0; corner < 3; corner++) sum = add(sum, v128.load(mesh.vertex(3 * n + corner)));
    v128.store(keys + n * KEY_BYTES, i32x4.replace_lane(mul(sum, splat(1.0 / 3)), NUMBER_LANE, n));
    v128.store(keys + n * KEY_BYTES, mul(faceNormal(mesh, n), weight), 16);
  }
  split(keys, count);
  const ordered = heap.alloc(12 * count);
  for (let n = 0; n < count; n++)
    memory.copy(ordered + 12 * n, mesh.triangles + 12 * load<i32>(keys + n * KEY_BYTES + 4 * NUMBER_LANE), 12);
  heap.free(keys);
  heap.free(mesh.triangles);
  mesh.triangles = ordered;
}
