// Values that are drawn for each episode, and perhaps again within it.

import { fromAxisAngle, type Quat, uniformRotation } from "../../math/quaternion.ts";
import type { Rng } from "../../math/rng.ts";
import type { ArgumentFault, Bound, ValueType } from "./declaration.ts";
import { span } from "./span.ts";
import { choice, condition, either, list, map, name, number, optional, record } from "./value-type.ts";

export type VariableValue = number | number[] | string;

export interface Variable {
  name: string;
  kind: "number" | "vector" | "rotation" | "name";
  /** How many numbers it has in `Stage.variables`. A name has one: its place among `options`. */
  size: number;
  /** Whether it can change within an episode. */
  isRedrawn: boolean;
  /** The values that stand for all that it can be: each choice, or the ends of a range. */
  candidates: readonly VariableValue[];
  /** Of a choice. */
  options?: readonly VariableValue[];
  /** What the instruction says for each of `options`, where that is not the option itself. */
  labels?: readonly string[];
  /** Gives the numbers, and then the place among `options`. */
  draw(rng: Rng): [numbers: readonly number[], option: number];
}

const MOST_OPTIONS = 1000;
const LONGEST_VECTOR = 64;

const numbers = list(number("", "A part of a vector."), "A vector.", { nonEmpty: true });
const word: ValueType<string | number> = { kind: "text", orNumber: true, nonEmpty: true, desc: "A name or a number." };
const option = either(word, numbers);
const OPTIONS_DESC = "Draws one of a list. In a map, each key is what the instruction says for its value.";

/** The keys that say what a variable can be. */
export const DRAW_FIELDS = {
  uniform: optional(
    list(
      either(number("", "An end."), numbers),
      "Draws evenly between two numbers, or in the box between two vectors.",
      {
        length: 2,
      },
    ),
  ),
  choice: optional(either(map(option, OPTIONS_DESC), list(option, OPTIONS_DESC, { nonEmpty: true }))),
  rotation: optional(choice(["uniform", "yaw"], "Draws a quaternion: any orientation, or any turn about z.")),
  zero_chance: optional(number("", "The chance that a draw of `uniform` is all zero.", { min: 0, max: 1 })),
  zero_below: optional(number("", "Zeroes each part of a draw of `uniform` that is nearer 0 than this.", { min: 0 })),
};
export type VariableDraw = Bound<typeof DRAW_FIELDS>;

const FIELDS = {
  ...DRAW_FIELDS,
  every: optional(span("s", "Draws it again after this long.", { above: 0 })),
  when: optional(condition("Draws it again after each step at which this holds.")),
  moves: optional(name("body", "A mocap body that is kept at this point, or in this orientation.")),
};
export type BoundVariable = Bound<typeof FIELDS>;

const KINDS = ["uniform", "choice", "rotation"] as const;

export const VARIABLE = record(FIELDS, "A value that each episode draws. Write `$name` to use it.", KINDS);

function optionsOf({ choice = [] }: VariableDraw): VariableValue[] {
  return [...choice.values()];
}

/** Equal for values that can stand in one place. */
function formOf(value: VariableValue): string | number {
  return Array.isArray(value) ? value.length : typeof value;
}

export function faultOfDraw(draw: VariableDraw): ArgumentFault | undefined {
  const key = draw.uniform ? "uniform" : "choice";
  const values = draw.uniform ?? optionsOf(draw);
  const fault = (code: string, message: string): ArgumentFault => ({ code, message, path: [key] });
  const stray = (["zero_chance", "zero_below"] as const).find((key) => draw[key] !== undefined);
  if (stray && !draw.uniform)
    return { code: "conflicting-keys", path: [stray], message: `${stray} goes with uniform.` };
  if (draw.choice && values.length === 0) return fault("bad-length", "There is nothing to choose from.");
  if (values.length > MOST_OPTIONS) return fault("too-large", `A choice has at most ${MOST_OPTIONS} values.`);
  if (new Set(values.map(formOf)).size > 1)
    return fault("bad-type", "These must be all names, all numbers, or all vectors of one length.");
  if (Array.isArray(values[0]) && values[0].length > LONGEST_VECTOR)
    return fault("too-large", `A vector has at most ${LONGEST_VECTOR} parts.`);
  const [low, high] = (draw.uniform ?? [[], []]).map((end) => [end].flat());
  return low.some((least, part) => least > high[part]) ? fault("bad-range", "The range is reversed.") : undefined;
}

type Domain = Omit<Variable, "name" | "isRedrawn">;

function formedAs(value: VariableValue): Pick<Variable, "kind" | "size"> {
  if (Array.isArray(value)) return { kind: "vector", size: value.length };
  return { kind: typeof value === "string" ? "name" : "number", size: 1 };
}

function uniformDomain(ends: (number | number[])[], { zero_chance = 0, zero_below = 0 }: VariableDraw): Domain {
  const [low, high] = ends.map((end) => [end].flat());
  const asWritten = (parts: number[]): VariableValue => (Array.isArray(ends[0]) ? parts : parts[0]);
  const isZeroed = (part: number): boolean => zero_chance > 0 || (low[part] < zero_below && high[part] > -zero_below);
  const zeroed = low.map((least, part) => (isZeroed(part) ? 0 : least));
  return {
    ...formedAs(ends[0]),
    candidates: [...ends, ...(low.some((_, part) => isZeroed(part)) ? [asWritten(zeroed)] : [])],
    draw(rng) {
      const parts = low.map((least, part) => rng.uniform(least, high[part]));
      const isZero = rng.random() < zero_chance;
      return [parts.map((part) => (isZero || Math.abs(part) < zero_below ? 0 : part)), 0];
    },
  };
}

function choiceDomain(draw: VariableDraw): Domain {
  const options = optionsOf(draw);
  return {
    ...formedAs(options[0]),
    candidates: options,
    options,
    labels: draw.choice instanceof Map ? [...draw.choice.keys()] : undefined,
    draw(rng) {
      const place = rng.integer(options.length);
      const value = options[place];
      return [typeof value === "string" ? [place] : [value].flat(), place];
    },
  };
}

function rotationDomain(isYaw: boolean): Domain {
  const axes = isYaw ? [0, 3] : [0, 1, 2, 3];
  const turn = (rng: Rng): Quat =>
    isYaw ? fromAxisAngle([0, 0, 1], rng.uniform(-Math.PI, Math.PI)) : uniformRotation(rng);
  return {
    kind: "rotation",
    size: 4,
    candidates: [1, -1].flatMap((end) => axes.map((axis) => [0, 0, 0, 0].with(axis, end))),
    draw: (rng) => [turn(rng), 0],
  };
}

/** Nothing where the keys do not go together. */
export function describeVariable(name: string, draw: VariableDraw, isRedrawn: boolean): Variable | undefined {
  if (KINDS.filter((key) => draw[key] !== undefined).length !== 1 || faultOfDraw(draw)) return undefined;
  if (draw.rotation) return { name, isRedrawn, ...rotationDomain(draw.rotation === "yaw") };
  return { name, isRedrawn, ...(draw.uniform ? uniformDomain(draw.uniform, draw) : choiceDomain(draw)) };
}
