import type { Observation } from "../benchmark/env.ts";
import type { Space } from "../robots/controller.ts";

/** Where each term lies when terms are put end to end. */
export interface ObservationLayout {
  terms: { name: string; offset: number; length: number }[];
  length: number;
}

export function layOut(spaces: readonly Space[]): ObservationLayout {
  let length = 0;
  const terms = spaces.map(({ name, shape }) => {
    const term = { name, offset: length, length: shape.reduce((product, size) => product * size, 1) };
    length += term.length;
    return term;
  });
  return { terms, length };
}

export function flatten(observation: Observation, layout: ObservationLayout): Float64Array<ArrayBuffer> {
  const flat = new Float64Array(layout.length);
  for (const { name, offset } of layout.terms) flat.set(observation[name], offset);
  return flat;
}

/** A flat table as its rows, which are views of it. */
export function rowsOf(table: Float64Array, count: number): Float64Array[] {
  const width = table.length / count;
  return Array.from({ length: count }, (_, row) => table.subarray(row * width, (row + 1) * width));
}
