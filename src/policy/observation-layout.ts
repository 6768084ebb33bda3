import { sizeOf } from "../core/array.ts";
import { BenchwrightError } from "../core/error.ts";
import type { Space } from "../core/space.ts";
import { unknownWord } from "../core/suggest.ts";
import type { Observation } from "../env/env.ts";

/** Where each term lies when terms are put end to end. */
export interface ObservationLayout {
  terms: { name: string; offset: number; length: number }[];
  length: number;
}

export function layOut(spaces: readonly Space[]): ObservationLayout {
  let length = 0;
  const terms = spaces.map(({ name, shape }) => {
    const term = { name, offset: length, length: sizeOf(shape) };
    length += term.length;
    return term;
  });
  return { terms, length };
}

/** The layout of the terms that `owner`, a policy's settings, lists. */
export function layOutNamed(spaces: readonly Space[], names: readonly string[], owner: string): ObservationLayout {
  const known = spaces.map((space) => space.name);
  const missing = names.find((name) => !known.includes(name));
  if (missing === undefined) return layOut(names.map((name) => spaces[known.indexOf(name)]));
  throw new BenchwrightError(
    "bad-policy-config",
    `${owner}: ${unknownWord("observation term", missing, known).message}`,
  );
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
