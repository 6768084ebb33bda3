import type { FlatArray } from "../../core/array.ts";
import type { CameraView } from "../../env/env.ts";

type Rgb = [red: number, green: number, blue: number];

/** A picture of the observation, ready for a canvas. */
export interface Painting {
  /** Four bytes a pixel, with rows from the top. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  /** What its colours mean. */
  legend: { color: Rgb; label: string }[];
}

const BLACK: Rgb = [0, 0, 0];
/** Of the farthest surface, which must stand out from the background. */
const DARKEST_GREY = 48;
/** Radians. Hues this far apart are slowest to come round again. */
const GOLDEN_ANGLE = 2.39996;

function grey(level: number): Rgb {
  return [level, level, level];
}

function fill(count: number, colorAt: (pixel: number) => Rgb): Painting["pixels"] {
  const pixels = new Uint8ClampedArray(4 * count).fill(255);
  for (let pixel = 0; pixel < count; pixel++) {
    const color = colorAt(pixel);
    for (let channel = 0; channel < 3; channel++) pixels[4 * pixel + channel] = color[channel];
  }
  return pixels;
}

/** By inverse depth, so that a floor that runs to the horizon leaves most of the greys to what is near. */
function paintDepth(metres: Float32Array): Painting {
  const background = metres.reduce((most, each) => Math.max(most, each));
  const near = metres.reduce((least, each) => Math.min(least, each));
  const far = metres.reduce((most, each) => (each < background ? Math.max(most, each) : most), near);
  const scale = near < far ? (255 - DARKEST_GREY) / (1 / near - 1 / far) : 0;
  const colorOf = (depth: number): Rgb =>
    depth === background ? BLACK : grey(Math.round(255 - scale * (1 / near - 1 / depth)));
  return {
    pixels: fill(metres.length, (pixel) => colorOf(metres[pixel])),
    legend: [...new Set([near, far])].map((depth) => ({ color: colorOf(depth), label: `${depth.toPrecision(3)} m` })),
  };
}

function colorOfBody(body: number): Rgb {
  if (body <= 0) return body < 0 ? BLACK : grey(96);
  const middle = body % 2 === 0 ? 130 : 165;
  return [0, 1, 2].map((third) =>
    Math.round(middle + 90 * Math.cos(body * GOLDEN_ANGLE + (2 * Math.PI * third) / 3)),
  ) as Rgb;
}

function paintBodies(bodies: Int32Array, names: readonly { name: string }[]): Painting {
  const colors = new Map([...new Set(bodies)].sort((a, b) => a - b).map((body) => [body, colorOfBody(body)]));
  return {
    pixels: fill(bodies.length, (pixel) => colors.get(bodies[pixel]) as Rgb),
    legend: [...colors].flatMap(([body, color]) =>
      body < 0 ? [] : { color, label: names[body].name || `body ${body}` },
    ),
  };
}

function paintColors(bytes: FlatArray, { width, height, isBottomUp }: CameraView): Painting {
  const pixels = fill(width * height, (pixel) => {
    const row = Math.floor(pixel / width);
    const at = 3 * (isBottomUp ? pixel + (height - 1 - 2 * row) * width : pixel);
    return [bytes[at], bytes[at + 1], bytes[at + 2]] as Rgb;
  });
  return { pixels, legend: [] };
}

export function paint(data: FlatArray, view: CameraView, bodies: readonly { name: string }[]): Painting {
  if (data instanceof Float32Array) return paintDepth(data);
  return data instanceof Int32Array ? paintBodies(data, bodies) : paintColors(data, view);
}
