// Turns the samples into a picture whose rows run from the top. Each result is valid until the next.
import { drawOf } from "./draws";
import { height, offsetOf, PIXEL_BYTES, seen, width } from "./samples";
import { Scratch } from "./scratch";

const picture = new Scratch();

/** Three bytes for each pixel: the mean of its samples. */
export function readColours(): usize {
  let to = picture.reserve(3 * width * height + 1);
  for (let y = height - 1; y >= 0; y--) {
    const row = seen.colours + offsetOf(0, y);
    for (let from = row, end = row + width * PIXEL_BYTES; from < end; from += PIXEL_BYTES, to += 3) {
      const pairs = i16x8.add(v128.load8x8_u(from), v128.load8x8_u(from, 8));
      const sums = i16x8.add(pairs, v128.shuffle<i64>(pairs, pairs, 1, 1));
      const means = i16x8.shr_u(i16x8.add(sums, i16x8.splat(2)), 2);
      store<i32>(to, i32x4.extract_lane(i8x16.narrow_i16x8_u(means, means), 0));
    }
  }
  return picture.start;
}

function readFirstSamples(table: usize): usize {
  let to = picture.reserve(4 * width * height);
  for (let y = height - 1; y >= 0; y--)
    for (let x = 0; x < width; x++, to += 4) store<u32>(to, load<u32>(table + offsetOf(x, y)));
  return picture.start;
}

/** A float for each pixel: the nearness of its first sample. */
export function readNearness(): usize {
  return readFirstSamples(seen.nearness);
}

/** An integer for each pixel: the label of the draw at its first sample, or −1. */
export function readLabels(): usize {
  const start = readFirstSamples(seen.ids);
  for (let at = start, end = start + 4 * width * height; at < end; at += 4)
    store<i32>(at, load<i32>(at) ? drawOf(load<i32>(at)).label : -1);
  return start;
}
