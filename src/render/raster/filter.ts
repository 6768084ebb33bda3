// Trilinear filtering for a quad of 2 × 2 pixels, one in each lane. The quad shares one level of detail.
import { add, clamp, div, first, mul, mulAdd, second, splat, sub, third, toInteger } from "./lanes";
import { Level, mixChannels, Texture } from "./texture";

function evenBytes(texels: v128): v128 {
  return v128.and(texels, i16x8.splat(255));
}

function oddBytes(texels: v128): v128 {
  return i16x8.shr_u(texels, 8);
}

/** The low byte of each lane, as a weight for both of the lane's halves. */
function weightOf(position: v128): v128 {
  return i16x8.shl(evenBytes(v128.shuffle<i16>(position, position, 0, 0, 2, 2, 4, 4, 6, 6)), 7);
}

function pairsAt(a: usize, b: usize): v128 {
  return v128.load64_lane(b, v128.load64_zero(a), 1);
}

function leftTexels(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 2, 4, 6);
}

function rightTexels(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 1, 3, 5, 7);
}

/** `u` and `v` are from 0 to 1. */
function bilinear(level: Level, face: v128, u: v128, v: v128): v128 {
  const rowBytes = 4 * (level.width + 2);
  const x = toInteger(mulAdd(u, splat(f32(level.width << 8)), splat(128)));
  const y = toInteger(mulAdd(v, splat(f32(level.height << 8)), splat(128)));
  let offsets = i32x4.add(i32x4.mul(i32x4.shr_u(y, 8), i32x4.splat(rowBytes)), i32x4.shl(i32x4.shr_u(x, 8), 2));
  if (level.faceStep) offsets = i32x4.add(offsets, i32x4.mul(face, i32x4.splat(level.faceStep)));
  const a = level.texels + i32x4.extract_lane(offsets, 0);
  const b = level.texels + i32x4.extract_lane(offsets, 1);
  const c = level.texels + i32x4.extract_lane(offsets, 2);
  const d = level.texels + i32x4.extract_lane(offsets, 3);
  const across = weightOf(x);

  let front = pairsAt(a, b);
  let back = pairsAt(c, d);
  let left = leftTexels(front, back);
  let right = rightTexels(front, back);
  const upperEven = mixChannels(evenBytes(left), evenBytes(right), across);
  const upperOdd = mixChannels(oddBytes(left), oddBytes(right), across);

  front = pairsAt(a + rowBytes, b + rowBytes);
  back = pairsAt(c + rowBytes, d + rowBytes);
  left = leftTexels(front, back);
  right = rightTexels(front, back);
  const down = weightOf(y);
  const even = mixChannels(upperEven, mixChannels(evenBytes(left), evenBytes(right), across), down);
  const odd = mixChannels(upperOdd, mixChannels(oddBytes(left), oddBytes(right), across), down);
  return v128.or(even, i16x8.shl(odd, 8));
}

/** The first lane of `footprint` is the square of a pixel's width in texels of the first level. */
function trilinear(texture: Texture, face: v128, u: v128, v: v128, footprint: v128): v128 {
  // A float's bits are its logarithm, linear between the powers of two. llvmpipe takes the same.
  const bits = i32x4.extract_lane(clamp(footprint, splat(1), splat(1e12)), 0);
  const detail = min((bits - reinterpret<i32>(f32(1))) >> 16, (texture.levelCount - 1) << 8);
  const fine = bilinear(texture.level(detail >> 8), face, u, v);
  if ((detail & 255) === 0) return fine;
  const coarse = bilinear(texture.level((detail >> 8) + 1), face, u, v);
  const weight = i16x8.splat(i16((detail & 255) << 7));
  const odd = mixChannels(oddBytes(fine), oddBytes(coarse), weight);
  return v128.or(mixChannels(evenBytes(fine), evenBytes(coarse), weight), i16x8.shl(odd, 8));
}

/** The differences from the quad's first pixel: to the next across in the second lane, and up in the third. */
function steps(value: v128): v128 {
  return sub(value, first(value));
}

function footprintOf(level: Level, uSteps: v128, vSteps: v128): v128 {
  const across = mul(uSteps, splat(f32(level.width)));
  const down = mul(vSteps, splat(f32(level.height)));
  const squares = mulAdd(across, across, mul(down, down));
  return f32x4.pmax(second(squares), third(squares));
}

function toUnit(value: v128): v128 {
  return clamp(value, splat(0), splat(1));
}

export function filterFlat(texture: Texture, u: v128, v: v128): v128 {
  const footprint = footprintOf(texture.level(0), steps(u), steps(v));
  return trilinear(texture, splat(0), toUnit(sub(u, f32x4.floor(u))), toUnit(sub(v, f32x4.floor(v))), footprint);
}

function byAxis(isX: v128, isZ: v128, onX: v128, onY: v128, onZ: v128): v128 {
  return v128.bitselect(onZ, v128.bitselect(onX, onY, isX), isZ);
}

/** The faces are in OpenGL's order and orientation: +x, −x, +y, −y, +z, −z. */
export function filterCube(texture: Texture, x: v128, y: v128, z: v128): v128 {
  const isX = f32x4.gt(f32x4.abs(x), f32x4.abs(y));
  const isZ = f32x4.ge(f32x4.abs(z), f32x4.pmax(f32x4.abs(x), f32x4.abs(y)));
  const major = byAxis(isX, isZ, x, y, z);
  const isNegative = f32x4.lt(major, splat(0));
  const face = i32x4.sub(byAxis(isX, isZ, i32x4.splat(0), i32x4.splat(2), i32x4.splat(4)), isNegative);
  const sign = v128.and(isNegative, splat(-0.0));
  const scale = div(splat(0.5), f32x4.abs(major));
  const u = mul(byAxis(isX, isZ, v128.xor(f32x4.neg(z), sign), x, v128.xor(x, sign)), scale);
  const v = mul(byAxis(isX, isZ, f32x4.neg(y), v128.xor(z, sign), f32x4.neg(y)), scale);

  // The whole quad on the first pixel's face, so that an edge of the cube makes no step.
  const firstIsX = first(isX);
  const firstIsZ = first(isZ);
  const firstScale = div(splat(0.5), byAxis(firstIsX, firstIsZ, x, y, z));
  const uSteps = steps(mul(byAxis(firstIsX, firstIsZ, z, x, x), firstScale));
  const vSteps = steps(mul(byAxis(firstIsX, firstIsZ, y, z, y), firstScale));
  const footprint = footprintOf(texture.level(0), uSteps, vSteps);
  return trilinear(texture, face, toUnit(add(u, splat(0.5))), toUnit(add(v, splat(0.5))), footprint);
}
