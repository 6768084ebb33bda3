import type { Space } from "../../robots/controller.ts";

export function box(name: string, length: number, low = -Infinity, high = Infinity): Space {
  return { name, dtype: "float64", shape: [length], low: Array(length).fill(low), high: Array(length).fill(high) };
}

export const spaces = {
  observationSpaces: [box("position", 3), box("goal", 2)],
  actionSpace: box("action", 2),
  instruction: "Go there.",
};

export const observation = { position: Float64Array.of(1, 2, 3), goal: Float64Array.of(4, 5) };
