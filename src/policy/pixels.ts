import { allocate, type Dtype, type FlatArray } from "../core/array.ts";
import { clamp, sum } from "../math/portable.ts";

export type ImageShape = readonly [height: number, width: number, channels: number];

/** Pillow's weights are whole multiples of one over this. */
const UNIT = 0x400000;

export function flip(
  pixels: Uint8Array,
  [height, width, channels]: ImageShape,
  rows: boolean,
  columns: boolean,
): Uint8Array {
  const flipped = new Uint8Array(pixels.length);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = channels * ((rows ? height - 1 - y : y) * width + (columns ? width - 1 - x : x));
      for (let channel = 0; channel < channels; channel++) flipped[to++] = pixels[from + channel];
    }
  }
  return flipped;
}

export function channelsFirst(pixels: ArrayLike<number>, channels: number, dtype: Dtype): FlatArray {
  const [planes, area] = [allocate(dtype, pixels.length), pixels.length / channels];
  for (let at = 0; at < area; at++)
    for (let channel = 0; channel < channels; channel++) planes[channel * area + at] = pixels[channels * at + channel];
  return planes;
}

/** A triangle filter, which widens as the picture shrinks. */
function tapsOf(place: number, from: number, to: number): { first: number; weights: number[] } {
  const reach = Math.max(from / to, 1);
  const centre = (place + 0.5) * (from / to);
  const [first, end] = [-reach, reach].map((side) => clamp(Math.trunc(centre + side + 0.5), 0, from));
  const heights = Array.from({ length: end - first }, (_, tap) =>
    Math.max(0, 1 - Math.abs((first + tap - centre + 0.5) * (1 / reach))),
  );
  const total = sum(heights);
  return { first, weights: heights.map((height) => Math.trunc(0.5 + (height / total) * UNIT)) };
}

/** Scales one axis, whose neighbours lie `stride` apart. */
function resample(pixels: Uint8Array, stride: number, from: number, to: number): Uint8Array {
  const lines = pixels.length / from / stride;
  const scaled = new Uint8Array(lines * to * stride);
  for (let place = 0; place < to; place++) {
    const { first, weights } = tapsOf(place, from, to);
    for (let line = 0; line < lines; line++) {
      for (let inner = 0; inner < stride; inner++) {
        const start = (line * from + first) * stride + inner;
        let total = UNIT / 2;
        for (let tap = 0; tap < weights.length; tap++) total += weights[tap] * pixels[start + tap * stride];
        scaled[(line * to + place) * stride + inner] = Math.min(255, total / UNIT);
      }
    }
  }
  return scaled;
}

/** Into the middle of a black square. It gives the bytes of Pillow's bilinear filter, which openpi's client uses. */
export function resizeWithPadding(pixels: Uint8Array, [height, width, channels]: ImageShape, side: number): Uint8Array {
  const ratio = Math.max(height / side, width / side);
  const [rows, columns] = [height, width].map((length) => Math.max(1, Math.trunc(length / ratio)));
  const row = columns * channels;
  const scaled = resample(resample(pixels, channels, width, columns), row, height, rows);
  const [top, left] = [rows, columns].map((length) => Math.floor((side - length) / 2));
  const square = new Uint8Array(side * side * channels);
  for (let y = 0; y < rows; y++)
    square.set(scaled.subarray(y * row, (y + 1) * row), channels * ((top + y) * side + left));
  return square;
}
