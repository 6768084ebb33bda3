// Takes draws through culling, projection and clipping, to the samples of a picture or the probes of a shadow.
import { clipTriangle, GUARD, polygon } from "./clip";
import { Frustum, facesAway, takesShortcuts } from "./cull";
import { Draw, Transform } from "./draws";
import {
  div,
  dot,
  first,
  fourth,
  greatest,
  highHalves,
  least,
  lowHalves,
  mul,
  second,
  splat,
  third,
  toInteger,
  zipHigh,
  zipLow,
} from "./lanes";
import { CLUSTER_BITS, CLUSTER_SIZE, Cluster, POSITION_GROUP_BYTES } from "./mesh";
import { castTriangle, hidesProbes } from "./probes";
import { Window, wholePicture } from "./samples";
import { hidesSamples, scanTriangle } from "./scan";
import { apply, applyRow, localEye, View, viewAt } from "./view";

export const FRONT_FACES = 1;
export const BACK_FACES = -1;
export const ALL_FACES = 0;

/** The cluster's positions as `scanTriangle` takes them. The last lane is set where one needs clipping. */
const projected = memory.data(16 * 3 * CLUSTER_SIZE, 16);
const frustum = new Frustum();
const box = new Window();

let view: View = viewAt(0);
let window: Window = wholePicture;
let isCasting = false;

/** Nothing outside `within` can show. */
export function aimAt(from: View, within: Window, castsShadows: bool): void {
  view = from;
  window = within;
  isCasting = castsShadows;
}

/** Whether nothing shows of what lies within these bounds, of which each lane holds a part. */
function isHidden(lowX: v128, lowY: v128, highX: v128, highY: v128, nearness: v128): bool {
  box.left = max(i32x4.extract_lane(toInteger(least(lowX)), 0) >> 8, window.left);
  box.bottom = max(i32x4.extract_lane(toInteger(least(lowY)), 0) >> 8, window.bottom);
  box.right = min(i32x4.extract_lane(toInteger(greatest(highX)), 0) >> 8, window.right);
  box.top = min(i32x4.extract_lane(toInteger(greatest(highY)), 0) >> 8, window.top);
  if (box.left > box.right || box.bottom > box.top) return true;
  const nearest = f32x4.extract_lane(greatest(nearness), 0);
  return isCasting ? hidesProbes(box, nearest) : hidesSamples(box, nearest);
}

/** Fills `projected`. False where the cluster is hidden. */
function projectCluster(cluster: Cluster, transform: Transform): bool {
  let lowX = splat(Infinity);
  let lowY = lowX;
  let highX = splat(-Infinity);
  let highY = highX;
  let nearest = highX;
  let anyIsCut = i32x4.splat(0);
  const end = projected + 16 * cluster.positionCount;
  for (let from = cluster.positions, to = projected; to < end; from += POSITION_GROUP_BYTES, to += 64) {
    const localX = v128.load(from);
    const localY = v128.load(from, 16);
    const localZ = v128.load(from, 32);
    const scale = div(splat(1), applyRow(transform, 3, localX, localY, localZ));
    const x = mul(mul(applyRow(transform, 0, localX, localY, localZ), scale), splat(256));
    const y = mul(mul(applyRow(transform, 1, localX, localY, localZ), scale), splat(256));
    const nearness = mul(applyRow(transform, 2, localX, localY, localZ), scale);
    const isInBand = v128.and(f32x4.lt(f32x4.abs(x), splat(256 * GUARD)), f32x4.lt(f32x4.abs(y), splat(256 * GUARD)));
    const isAhead = v128.and(f32x4.gt(scale, splat(0)), f32x4.le(nearness, splat(view.nearest)));
    const isCut = v128.not(v128.and(isInBand, isAhead));
    anyIsCut = v128.or(anyIsCut, isCut);
    lowX = f32x4.pmin(lowX, x);
    lowY = f32x4.pmin(lowY, y);
    highX = f32x4.pmax(highX, x);
    highY = f32x4.pmax(highY, y);
    nearest = f32x4.pmax(nearest, nearness);

    const frontXy = zipLow(toInteger(x), toInteger(y));
    const backXy = zipHigh(toInteger(x), toInteger(y));
    const frontRest = zipLow(nearness, isCut);
    const backRest = zipHigh(nearness, isCut);
    v128.store(to, lowHalves(frontXy, frontRest));
    v128.store(to, highHalves(frontXy, frontRest), 16);
    v128.store(to, lowHalves(backXy, backRest), 32);
    v128.store(to, highHalves(backXy, backRest), 48);
  }
  return !takesShortcuts || v128.any_true(anyIsCut) || !isHidden(lowX, lowY, highX, highY, nearest);
}

/** A bit for each triangle that faces `eye`. */
function facingTriangles(cluster: Cluster, eye: v128): u64 {
  let facing: u64 = 0;
  for (let n = 0, at = cluster.planes; n < cluster.triangleCount; n += 4, at += 64) {
    const towards = dot(v128.load(at), v128.load(at, 16), v128.load(at, 32), first(eye), second(eye), third(eye));
    facing |= u64(i32x4.bitmask(f32x4.gt(towards, mul(v128.load(at, 48), fourth(eye))))) << n;
  }
  return facing;
}

function emit(a: v128, b: v128, c: v128, id: i32): void {
  if (isCasting) castTriangle(a, b, c);
  else scanTriangle(a, b, c, id);
}

function emitClipped(draw: Draw, transform: Transform, triangle: i32): void {
  const a = apply(transform, v128.load(draw.mesh.vertex(3 * triangle)));
  const b = apply(transform, v128.load(draw.mesh.vertex(3 * triangle + 1)));
  const c = apply(transform, v128.load(draw.mesh.vertex(3 * triangle + 2)));
  const count = clipTriangle(a, b, c, view.nearest);
  for (let n = 2; n < count; n++)
    emit(v128.load(polygon), v128.load(polygon + 16 * n - 16), v128.load(polygon + 16 * n), draw.firstId + triangle);
}

/** `transform` takes the draw's mesh to the view that was aimed at. */
export function rasterise(draw: Draw, transform: Transform, faces: i32): void {
  const mesh = draw.mesh;
  frustum.fit(transform, window);
  if (takesShortcuts && frustum.misses(mesh.ball)) return;
  const eye = mul(localEye(draw, view), splat(f32(faces)));
  for (let index = 0; index < mesh.clusterCount; index++) {
    const cluster = mesh.cluster(index);
    if (takesShortcuts && (frustum.misses(cluster.ball) || facesAway(cluster, eye))) continue;
    if (!projectCluster(cluster, transform)) continue;
    let rest = faces === ALL_FACES ? u64.MAX_VALUE >> (64 - cluster.triangleCount) : facingTriangles(cluster, eye);
    for (; rest; rest &= rest - 1) {
      const number = i32(ctz(rest));
      const corners = cluster.corners + 4 * number;
      const a = v128.load(projected + 16 * i32(load<u8>(corners)));
      const b = v128.load(projected + 16 * i32(load<u8>(corners, 1)));
      const c = v128.load(projected + 16 * i32(load<u8>(corners, 2)));
      const triangle = (index << CLUSTER_BITS) + number;
      if (i32x4.extract_lane(v128.or(v128.or(a, b), c), 3)) emitClipped(draw, transform, triangle);
      else emit(a, b, c, draw.firstId + triangle);
    }
  }
}
