// What shading needs of a triangle. It is worked out only for those that are seen, and mostly once.
import { BACKDROP, HAZE, MAPS_POSITION } from "./constants";
import { Draw, drawOf } from "./draws";
import {
  add,
  clamp,
  div,
  first,
  fourth,
  highHalves,
  lowHalves,
  mul,
  mulAdd,
  second,
  splat,
  sub,
  third,
  zipHigh,
  zipLow,
} from "./lanes";
import { Corners, illuminate, Lighting } from "./lights";
import { height, width } from "./samples";
import { applyRow } from "./view";

/** Each value is that at the first corner, and in the next two lanes the steps to the other corners. */
@unmanaged
export class Surface {
  /** For each corner, the plane of its weight before normalising, over the pixels from `origin`. */
  perColumn: v128;
  perRow: v128;
  atOrigin: v128;
  red: v128;
  green: v128;
  blue: v128;
  alpha: v128;
  /** Where its texture is looked up; or in a pass for shadows, where the light sees it. */
  s: v128;
  t: v128;
  r: v128;
  q: v128;
  originX: f32;
  originY: f32;
  draw: Draw;
}
const SURFACE_BYTES = 192;
const SLOT_BITS = 10;

const surfaces = memory.data(SURFACE_BYTES << SLOT_BITS, 16);
const slotIds = memory.data(4 << SLOT_BITS, 16);
const corners = new Corners();
const lighting = new Lighting();
let isForShadows = false;

/** Starts a pass. Each draw's `toScreen`, and for shadows its `toLight`, must be current. */
export function lightSurfaces(viewer: v128, lights: i32, tint: f32, forShadows: bool): void {
  lighting.viewer = viewer;
  lighting.lights = lights;
  lighting.tint = tint;
  lighting.glows = !forShadows;
  isForShadows = forShadows;
  memory.fill(slotIds, 0, 4 << SLOT_BITS);
}

function asSteps(values: v128): v128 {
  return v128.shuffle<i32>(values, sub(values, first(values)), 0, 5, 6, 7);
}

/** In each corner's lane, the 2 × 2 determinant of the other two corners. */
function minors(a: v128, b: v128): v128 {
  const nextA = v128.shuffle<i32>(a, a, 1, 2, 0, 3);
  const nextB = v128.shuffle<i32>(b, b, 1, 2, 0, 3);
  const here = sub(mul(a, nextB), mul(nextA, b));
  return v128.shuffle<i32>(here, here, 1, 2, 0, 3);
}

/** Homogeneous weights hold also for a triangle that reaches behind the camera. */
function findWeights(surface: Surface, draw: Draw, x: v128, y: v128, z: v128): void {
  const wide = applyRow(draw.toScreen, 0, x, y, z);
  const high = applyRow(draw.toScreen, 1, x, y, z);
  const w = applyRow(draw.toScreen, 3, x, y, z);
  // An origin by the triangle keeps the weights of a small one precise.
  const origin = f32x4.floor(clamp(div(zipLow(wide, high), first(w)), splat(0), f32x4(f32(width), f32(height), 0, 0)));
  const across = sub(wide, mul(first(origin), w));
  const up = sub(high, mul(second(origin), w));
  surface.originX = f32x4.extract_lane(origin, 0);
  surface.originY = f32x4.extract_lane(origin, 1);
  surface.perColumn = minors(up, w);
  surface.perRow = minors(w, across);
  surface.atOrigin = minors(across, up);
}

function prepare(surface: Surface, id: i32): void {
  const draw = drawOf(id);
  const corner = 3 * (id - draw.firstId);
  const a = draw.mesh.vertex(corner);
  const b = draw.mesh.vertex(corner + 1);
  const c = draw.mesh.vertex(corner + 2);

  const xy = zipLow(v128.load(a), v128.load(b));
  const zu = zipHigh(v128.load(a), v128.load(b));
  const last = v128.load(c);
  const x = lowHalves(xy, first(last));
  const y = highHalves(xy, second(last));
  const z = lowHalves(zu, third(last));
  const u = highHalves(zu, fourth(last));
  const normalXy = zipLow(v128.load(a, 16), v128.load(b, 16));
  const normalZv = zipHigh(v128.load(a, 16), v128.load(b, 16));
  const lastNormal = v128.load(c, 16);
  const v = highHalves(normalZv, fourth(lastNormal));

  surface.draw = draw;
  findWeights(surface, draw, x, y, z);
  if (isForShadows) {
    surface.s = asSteps(applyRow(draw.toLight, 0, x, y, z));
    surface.t = asSteps(applyRow(draw.toLight, 1, x, y, z));
    surface.r = asSteps(applyRow(draw.toLight, 2, x, y, z));
    surface.q = asSteps(applyRow(draw.toLight, 3, x, y, z));
  } else if (draw.texture) {
    const mapsPosition = (draw.flags & MAPS_POSITION) !== 0;
    surface.s = asSteps(mulAdd(mapsPosition ? x : u, first(draw.textureScale), draw.textureOffset));
    surface.t = asSteps(mulAdd(mapsPosition ? y : v, second(draw.textureScale), draw.textureOffset));
    surface.r = asSteps(mul(z, third(draw.textureScale)));
  }

  if (draw.flags & BACKDROP) {
    corners.red = first(draw.rgba);
    corners.green = second(draw.rgba);
    corners.blue = third(draw.rgba);
  } else {
    corners.x = x;
    corners.y = y;
    corners.z = z;
    corners.normalX = lowHalves(normalXy, first(lastNormal));
    corners.normalY = highHalves(normalXy, second(lastNormal));
    corners.normalZ = lowHalves(normalZv, third(lastNormal));
    illuminate(draw, lighting, corners);
  }
  surface.red = asSteps(corners.red);
  surface.green = asSteps(corners.green);
  surface.blue = asSteps(corners.blue);
  surface.alpha = asSteps(draw.flags & HAZE ? u : fourth(draw.rgba));
}

/** The result is valid until the next call. */
export function surfaceOf(id: i32): Surface {
  const slot = (id * 0x61c88647) >>> (32 - SLOT_BITS);
  const surface = changetype<Surface>(surfaces + slot * SURFACE_BYTES);
  if (load<i32>(slotIds + 4 * slot) !== id) {
    store<i32>(slotIds + 4 * slot, id);
    prepare(surface, id);
  }
  return surface;
}

/** The weights of the second and third corners at the four centres of the quad that was last located. */
let secondWeight: v128 = splat(0);
let thirdWeight: v128 = splat(0);

/** A centre may lie outside the triangle, where values are extrapolated. */
export function locateQuad(surface: Surface, x: i32, y: i32): void {
  const across = add(splat(f32(x) - surface.originX), f32x4(0.5, 1.5, 0.5, 1.5));
  const up = add(splat(f32(y) - surface.originY), f32x4(0.5, 0.5, 1.5, 1.5));
  const perColumn = surface.perColumn;
  const perRow = surface.perRow;
  const atOrigin = surface.atOrigin;
  const a = mulAdd(first(perColumn), across, mulAdd(first(perRow), up, first(atOrigin)));
  const b = mulAdd(second(perColumn), across, mulAdd(second(perRow), up, second(atOrigin)));
  const c = mulAdd(third(perColumn), across, mulAdd(third(perRow), up, third(atOrigin)));
  const scale = div(splat(1), add(add(a, b), c));
  secondWeight = mul(b, scale);
  thirdWeight = mul(c, scale);
}

export function interpolate(value: v128): v128 {
  return mulAdd(third(value), thirdWeight, mulAdd(second(value), secondWeight, first(value)));
}
