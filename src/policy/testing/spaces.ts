import type { Space } from "../../core/space.ts";

export function box(name: string, length: number, low = -Infinity, high = Infinity): Space {
  return { name, dtype: "float64", shape: [length], low: Array(length).fill(low), high: Array(length).fill(high) };
}

export const spaces = {
  observationSpaces: [box("position", 3), box("goal", 2)],
  actionSpace: box("action", 2),
  instruction: "Go there.",
};

export const observation = { position: Float64Array.of(1, 2, 3), goal: Float64Array.of(4, 5) };

export const image: Space = { name: "image", dtype: "uint8", shape: [1, 3, 1], low: [0], high: [255] };

/** `observation` after a costly image, which counts how often it is read. */
export function withCamera(compute = () => Uint8Array.of(0, 7, 255)) {
  const camera = {
    reads: 0,
    spaces: { ...spaces, observationSpaces: [{ ...image, costly: true }, ...spaces.observationSpaces] },
    observation: {
      get image() {
        camera.reads++;
        return compute();
      },
      ...observation,
    },
  };
  return camera;
}
