// Colours the samples, a quad of 2 × 2 pixels at a time. Each triangle is shaded once in a pixel, at its centre.
import { drawOf } from "./draws";
import { filterCube, filterFlat } from "./filter";
import { clamp, first, fourth, laneMask, mul, second, splat, third, toInteger } from "./lanes";
import { firstIdOf, offsetOf, PIXEL_BYTES, quadOffset, rowBytes, Samples, samplesOf, Window } from "./samples";
import { interpolate, locateQuad, Surface, surfaceOf } from "./surface";
import { mixChannels } from "./texture";

export const ALL_SAMPLES = 0xffff;

function texelsOf(surface: Surface): v128 {
  const texture = surface.draw.texture;
  if (!texture) return i32x4.splat(-1);
  const s = interpolate(surface.s);
  const t = interpolate(surface.t);
  return texture.isCube ? filterCube(texture, s, t, interpolate(surface.r)) : filterFlat(texture, s, t);
}

/** `texels` has the channel in each lane's low byte. */
function litChannel(light: v128, texels: v128): v128 {
  const channel = f32x4.convert_i32x4_s(v128.and(texels, i32x4.splat(255)));
  return toInteger(clamp(mul(light, channel), splat(0), splat(255)));
}

export function litColours(surface: Surface, texels: v128): v128 {
  const red = litChannel(interpolate(surface.red), texels);
  const green = litChannel(interpolate(surface.green), i32x4.shr_u(texels, 8));
  const blue = litChannel(interpolate(surface.blue), i32x4.shr_u(texels, 16));
  return v128.or(v128.or(red, i32x4.shl(green, 8)), i32x4.shl(blue, 16));
}

function paintPixel(address: usize, value: v128, mask: v128): void {
  v128.store(address, v128.bitselect(value, v128.load(address), mask));
}

/** Gives each pixel's value to those of its samples that show triangle `id`. */
function paintQuad(table: usize, ids: usize, id: i32, values: v128): void {
  const wanted = i32x4.splat(id);
  const above = rowBytes;
  paintPixel(table, first(values), i32x4.eq(v128.load(ids), wanted));
  paintPixel(table + PIXEL_BYTES, second(values), i32x4.eq(v128.load(ids + PIXEL_BYTES), wanted));
  paintPixel(table + above, third(values), i32x4.eq(v128.load(ids + above), wanted));
  paintPixel(table + above + PIXEL_BYTES, fourth(values), i32x4.eq(v128.load(ids + above + PIXEL_BYTES), wanted));
}

/** Shades what the samples show, but for the draws that have one of the flags `skipped`. */
export function shadeOpaque(target: Samples, window: Window, skipped: i32): void {
  for (let y = window.bottom & ~1; y <= window.top; y += 2) {
    for (let x = window.left & ~1; x <= window.right; x += 2) {
      const offset = offsetOf(x, y);
      const ids = target.ids + offset;
      let rest = ALL_SAMPLES;
      while (rest) {
        const id = firstIdOf(ids, rest);
        rest &= ~samplesOf(ids, id);
        if (id === 0 || (skipped && drawOf(id).flags & skipped)) continue;
        const surface = surfaceOf(id);
        locateQuad(surface, x, y);
        const texels = texelsOf(surface);
        paintQuad(target.colours + offset, ids, id, litColours(surface, texels));
        if (target.texels) paintQuad(target.texels + offset, ids, id, texels);
      }
    }
  }
}

const blended = memory.data(32, 16);

/** Blends triangle `id` over the samples in which it has been marked, and takes the marks away. */
export function blendMarked(target: Samples, id: i32, left: i32, bottom: i32, right: i32, top: i32): void {
  for (let y = bottom & ~1; y <= top; y += 2) {
    for (let x = left & ~1; x <= right; x += 2) {
      const offset = offsetOf(x, y);
      const samples = samplesOf(target.ids + offset, id);
      if (!samples) continue;
      const surface = surfaceOf(id);
      locateQuad(surface, x, y);
      const texels = texelsOf(surface);
      v128.store(blended, litColours(surface, texels));
      v128.store(blended, litChannel(interpolate(surface.alpha), i32x4.shr_u(texels, 24)), 16);
      for (let pixel = 0; pixel < 4; pixel++) {
        const at = offset + quadOffset(pixel);
        const mask = laneMask(samples >> (4 * pixel));
        const over = i16x8.extend_low_i8x16_u(v128.load32_splat(blended + 4 * pixel));
        const weight = i16x8.splat(i16((load<i32>(blended + 4 * pixel, 16) * 32767) / 255));
        const under = v128.load(target.colours + at);
        const low = mixChannels(i16x8.extend_low_i8x16_u(under), over, weight);
        const high = mixChannels(i16x8.extend_high_i8x16_u(under), over, weight);
        paintPixel(target.colours + at, i8x16.narrow_i16x8_u(low, high), mask);
        paintPixel(target.ids + at, i32x4.splat(0), mask);
      }
    }
  }
}
