import { type FlatArray, sizeOf } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Space } from "../../core/space.ts";
import type { Tensor } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { fromTensor } from "../../wire/tensor.ts";

function badAction(message: string): BenchwrightError {
  return new BenchwrightError("bad-action", message);
}

/** How many actions a tensor of this shape holds. */
function countOf(shape: number[], space: Space): number {
  const fits = (row: number[]): boolean =>
    (row.length === 1 && row[0] === sizeOf(space.shape)) ||
    (row.length === space.shape.length && row.every((length, axis) => length === space.shape[axis]));
  if (fits(shape)) return 1;
  if (fits(shape.slice(1)) && shape[0] > 0) return shape[0];
  throw badAction(`The action has shape [${shape.join(", ")}], but the benchmark takes [${space.shape.join(", ")}].`);
}

/** Why the numbers of one action or of several cannot be played, if they cannot. */
export function describeIllegal(values: FlatArray | number[], space: Space): string | undefined {
  const width = sizeOf(space.shape);
  for (const [index, value] of values.entries()) {
    if (!Number.isFinite(value)) return `The action has ${value} at index ${index}, not a finite number.`;
    const [low, high] = [space.low[index % width], space.high[index % width]];
    if (space.discrete && !(Number.isInteger(value) && value >= low && value <= high))
      return `The action has ${value} at index ${index}, not a whole number from ${low} to ${high}.`;
  }
  return undefined;
}

/** A Step's action or chunk, checked whole before any of it is played. */
export function readActions(tensor: Tensor | undefined, space: Space, longestChunk: number): Float64Array[] {
  const values = tensor ? fromTensor(tensor) : [];
  const count = countOf(tensor?.shape.length ? tensor.shape : [values.length], space);
  if (count > longestChunk) throw new BenchwrightError("size-limit", `A chunk has at most ${longestChunk} actions.`);

  const width = sizeOf(space.shape);
  const problem = describeIllegal(values, space);
  if (problem) throw badAction(problem);
  if (count === 1) return [new Float64Array(values)];
  return Array.from({ length: count }, (_, row) => new Float64Array(values.slice(row * width, (row + 1) * width)));
}
