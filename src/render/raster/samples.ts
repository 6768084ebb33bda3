// The picture that is being drawn. A pixel's four samples lie in the four lanes of a vector; rows run from the bottom.
import { Scratch } from "./scratch";

export const PIXEL_BYTES = 16;

export let width = 0;
export let height = 0;
/** Rows and columns are padded to whole quads. */
export let rowBytes = 0;
export let planeBytes = 0;

/** Where the samples lie, in eighths of a pixel from its bottom left. */
export let sampleX: v128 = i32x4.splat(0);
export let sampleY: v128 = i32x4.splat(0);
/** The same in 256ths, as pairs of 16 bits. */
export let samplePairs: v128 = i32x4.splat(0);

/** Tables with an entry for each sample. */
@unmanaged
export class Samples {
  nearness: usize = 0;
  /** The triangle that is seen, or 0. */
  ids: usize = 0;
  /** Red, green and blue bytes, and one without meaning. */
  colours: usize = 0;
  /** The texture's colour, which each light with shadows needs again. Absent without such lights. */
  texels: usize = 0;
  bytes: usize = 0;
  private memory: Scratch = new Scratch();

  /** The tables lie one after the other, from `nearness`. */
  reserve(hasTexels: bool): void {
    this.bytes = (hasTexels ? 4 : 3) * planeBytes;
    this.nearness = this.memory.reserve(this.bytes);
    this.ids = this.nearness + planeBytes;
    this.colours = this.ids + planeBytes;
    this.texels = hasTexels ? this.colours + planeBytes : 0;
  }

  clear(farthest: f32): void {
    const end = this.ids;
    for (let at = this.nearness; at < end; at += PIXEL_BYTES) v128.store(at, f32x4.splat(farthest));
    memory.fill(this.ids, 0, 2 * planeBytes);
  }
}

export const seen = new Samples();
export const mirrored = new Samples();

/** A rectangle of pixels, with its edges. */
@unmanaged
export class Window {
  left: i32 = 0;
  bottom: i32 = 0;
  right: i32 = 0;
  top: i32 = 0;

  set(left: i32, bottom: i32, right: i32, top: i32): Window {
    this.left = left;
    this.bottom = bottom;
    this.right = right;
    this.top = top;
    return this;
  }
}

export const wholePicture = new Window();

/** Without multisampling, all four samples lie at the pixel's centre. */
export function setPicture(columns: i32, rows: i32, multisamples: bool): void {
  width = columns;
  height = rows;
  rowBytes = ((columns + 1) & ~1) * PIXEL_BYTES;
  planeBytes = ((rows + 1) & ~1) * rowBytes;
  sampleX = multisamples ? i32x4(3, 7, 1, 5) : i32x4.splat(4);
  sampleY = multisamples ? i32x4(1, 3, 5, 7) : i32x4.splat(4);
  samplePairs = i32x4.shl(v128.or(sampleX, i32x4.shl(sampleY, 16)), 5);
  wholePicture.set(0, 0, columns - 1, rows - 1);
}

export function offsetOf(x: i32, y: i32): usize {
  return y * rowBytes + x * PIXEL_BYTES;
}

/** The offset of pixel 0 to 3 within a quad. */
export function quadOffset(pixel: i32): usize {
  return (pixel >> 1) * rowBytes + (pixel & 1) * PIXEL_BYTES;
}

/** A bit for each of the sixteen samples of the quad at `ids` that shows triangle `id`. */
export function samplesOf(ids: usize, id: i32): i32 {
  const wanted = i32x4.splat(id);
  const above = ids + rowBytes;
  const lower = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(ids), wanted), i32x4.eq(v128.load(ids, 16), wanted));
  const upper = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(above), wanted), i32x4.eq(v128.load(above, 16), wanted));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(lower, upper));
}

/** The id at the first of `samples` in the quad at `ids`. */
export function firstIdOf(ids: usize, samples: i32): i32 {
  const sample = ctz(samples);
  return load<i32>(ids + (sample >> 3) * rowBytes + 4 * (sample & 7));
}
