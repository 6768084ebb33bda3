import { NUMBER_FUNCTIONS, VECTOR_FUNCTIONS } from "./functions.ts";
import { QUANTITIES } from "./quantities.ts";
import { ROTATION_FUNCTIONS } from "./rotations.ts";
import type { MathFunction, Quantity } from "./value.ts";

const FUNCTIONS = [...NUMBER_FUNCTIONS, ...VECTOR_FUNCTIONS, ...ROTATION_FUNCTIONS];

export const WORDS: readonly (Quantity | MathFunction)[] = [...QUANTITIES, ...FUNCTIONS];

export function quantityCalled(word: string): Quantity | undefined {
  return QUANTITIES.find(({ name }) => name === word);
}

export function functionCalled(word: string): MathFunction | undefined {
  return FUNCTIONS.find(({ name }) => name === word);
}
