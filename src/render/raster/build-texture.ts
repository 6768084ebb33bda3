import { mulAdd, splat, sub, toInteger } from "./lanes";
import { nextSerial } from "./serial";
import { LEVEL_BYTES, Level, mixChannels, Texture } from "./texture";

const CUBE_FACES = 6;
/**
 * A cube's borders differ from face to face, even where one picture serves for all. Such a picture is repeated only in
 * levels up to this width; in larger ones the seam is too thin to be worth six times the memory.
 */
const WIDEST_REPEATED = 256;

function facesOf(level: Level): i32 {
  return level.faceStep ? CUBE_FACES : 1;
}

function copyTexel(level: Level, face: i32, x: i32, y: i32, from: usize): void {
  store<u32>(level.texel(face, x, y), load<u32>(from));
}

/** The texel that lies next to the edge of `face`, on the face that the cube folds on to. */
function acrossEdge(level: Level, face: i32, column: i32, row: i32): usize {
  // In half texels from the cube's centre, with the faces of filter.ts.
  const size = level.width;
  const u = 2 * column + 1 - size;
  const v = 2 * row + 1 - size;
  const sign = face & 1 ? -1 : 1;
  const out = sign * (size - 1);
  const x = face < 2 ? out : face < 4 ? u : sign * u;
  const y = face < 2 || face >= 4 ? -v : out;
  const z = face < 2 ? -sign * u : face < 4 ? sign * v : out;
  if (abs(x) > size) return faceTexel(level, x < 0 ? 1 : 0, x < 0 ? z : -z, -y);
  if (abs(y) > size) return faceTexel(level, y < 0 ? 3 : 2, x, y < 0 ? -z : z);
  return faceTexel(level, z < 0 ? 5 : 4, z < 0 ? -x : x, -y);
}

function faceTexel(level: Level, face: i32, u: i32, v: i32): usize {
  const last = level.width - 1;
  return level.texel(face, min(max((u + last) >> 1, 0), last), min(max((v + last) >> 1, 0), last));
}

/** What a filter finds at a place just outside a face. */
function beyond(level: Level, face: i32, x: i32, y: i32, isCube: bool): usize {
  if (level.faceStep) return acrossEdge(level, face, x, y);
  if (isCube) return level.texel(0, min(max(x, 0), level.width - 1), min(max(y, 0), level.height - 1));
  return level.texel(0, (x + level.width) % level.width, (y + level.height) % level.height);
}

function fillBorders(level: Level, isCube: bool): void {
  for (let face = 0; face < facesOf(level); face++) {
    for (let y = -1; y <= level.height; y++) {
      const step = y < 0 || y === level.height ? 1 : level.width + 1;
      for (let x = -1; x <= level.width; x += step) copyTexel(level, face, x, y, beyond(level, face, x, y, isCube));
    }
  }
}

/** Where the centre of texel `index` lies in the level above, in 256ths of its texels from the first one's centre. */
function centreAbove(index: i32, size: i32, sizeAbove: i32): i32 {
  return i32((f64(index) + 0.5) * ((256 * f64(sizeAbove)) / f64(size)) - 127.5);
}

/** Mesa's way with plain bytes, which rounds each of its two steps upwards. */
function mixBytes(upper: usize, lower: usize, across: i32, down: i32): v128 {
  const left = v128.shuffle<i64>(v128.load8x8_u(upper), v128.load8x8_u(lower), 0, 2);
  const right = v128.shuffle<i64>(v128.load8x8_u(upper), v128.load8x8_u(lower), 1, 3);
  const rows = mixChannels(left, right, i16x8.splat(i16(across << 7)));
  return mixChannels(rows, v128.shuffle<i64>(rows, rows, 1, 1), i16x8.splat(i16(down << 7)));
}

function channelsAt(texel: usize): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(texel))));
}

function mix(a: v128, b: v128, weight: i32): v128 {
  return mulAdd(sub(b, a), splat(f32(weight) / 256), a);
}

/** Mesa's way with sRGB. */
function mixFloats(upper: usize, lower: usize, across: i32, down: i32): v128 {
  const top = mix(channelsAt(upper), channelsAt(upper + 4), across);
  const rounded = toInteger(mix(top, mix(channelsAt(lower), channelsAt(lower + 4), across), down));
  return i16x8.narrow_i32x4_s(rounded, rounded);
}

/** Each texel is one bilinear sample of the level above. */
function halve(above: Level, level: Level, face: i32, isDecoded: bool): void {
  for (let y = 0; y < level.height; y++) {
    const row = centreAbove(y, level.height, above.height);
    for (let x = 0; x < level.width; x++) {
      const column = centreAbove(x, level.width, above.width);
      const upper = above.texel(face, column >> 8, row >> 8);
      const lower = upper + 4 * (above.width + 2);
      const mixed = isDecoded
        ? mixFloats(upper, lower, column & 255, row & 255)
        : mixBytes(upper, lower, column & 255, row & 255);
      store<i32>(level.texel(face, x, y), i32x4.extract_lane(i8x16.narrow_i16x8_u(mixed, mixed), 0));
    }
  }
}

/** `rgba` holds one face or six, and is freed. `height` is that of one face. */
export function createTexture(
  rgba: usize,
  width: i32,
  height: i32,
  faces: i32,
  isCube: bool,
  isDecoded: bool,
): Texture {
  const texture = new Texture();
  texture.serial = nextSerial();
  texture.isCube = isCube;
  texture.levelCount = 32 - clz(max(width, height));
  texture.levels = heap.alloc(texture.levelCount * LEVEL_BYTES);
  for (let index = 0; index < texture.levelCount; index++) {
    const level = texture.level(index);
    level.width = max(1, width >> index);
    level.height = max(1, height >> index);
    const faceBytes = 4 * (level.width + 2) * (level.height + 2);
    level.faceStep = faces > 1 || (isCube && level.width <= WIDEST_REPEATED) ? faceBytes : 0;
    level.texels = heap.alloc(facesOf(level) * faceBytes);
    for (let face = 0; face < facesOf(level); face++) {
      if (index > 0) halve(texture.level(index - 1), level, face, isDecoded);
      else
        for (let y = 0; y < height; y++)
          memory.copy(level.texel(face, 0, y), rgba + 4 * width * ((face % faces) * height + y), 4 * width);
    }
    fillBorders(level, isCube);
  }
  heap.free(rgba);
  return texture;
}

export function freeTexture(texture: Texture): void {
  for (let index = 0; index < texture.levelCount; index++) heap.free(texture.level(index).texels);
  heap.free(texture.levels);
  heap.free(changetype<usize>(texture));
}
