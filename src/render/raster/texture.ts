/** One mipmap. Each face has a border of one texel, so that a filter never has to wrap or clamp. */
@unmanaged
export class Level {
  texels: usize;
  width: i32;
  height: i32;
  /** Bytes from one face to the next; 0 where one face serves for all six. */
  faceStep: i32;

  /** `x` and `y` start from −1. */
  texel(face: i32, x: i32, y: i32): usize {
    return this.texels + face * this.faceStep + 4 * ((y + 1) * (this.width + 2) + x + 1);
  }
}
export const LEVEL_BYTES = 16;

@unmanaged
export class Texture {
  isCube: bool;
  levelCount: i32;
  levels: usize;
  serial: i32;

  level(index: i32): Level {
    return changetype<Level>(this.levels + index * LEVEL_BYTES);
  }
}

/** Mixes 16-bit channels. `weight` is the share of `b`, of 2¹⁵. */
export function mixChannels(a: v128, b: v128, weight: v128): v128 {
  return i16x8.add(a, i16x8.q15mulr_sat_s(i16x8.sub(b, a), weight));
}
