// The functions of numbers and vectors.
import { acos, asin, atan2, clamp, cos, exp, ln, sin, tanh } from "../../math/portable.ts";
import { absolute, cross, dot, norm, pairwise, total, unit } from "./algebra.ts";
import { corners, hull, type Interval, NOT_NEGATIVE, sameSign } from "./interval.ts";
import type { Register } from "./tape.ts";
import { each, type MathFunction, mismatch, single, type Value } from "./value.ts";

/** How far rounding may take a sine or a cosine, such as the dot product of two unit vectors, past ±1. */
const ROUNDING = 1e-9;
const TURN = 2 * Math.PI;

function ofEach(
  name: string,
  desc: string,
  portable: (x: number) => number,
  bounds?: (x: Interval) => Interval,
): MathFunction {
  return {
    name,
    desc,
    takes: { x: "numbers" },
    compile: (tape, x) => each([x], (part) => tape.call(portable, part)),
    bounds,
  };
}

function stepwise(name: string, desc: string, rising: (x: number) => number): MathFunction {
  return ofEach(name, desc, rising, ([low, high]) => [rising(low), rising(high)]);
}

function forgiving(inverse: (x: number) => number): (x: number) => number {
  return (x) => inverse(Math.abs(x) <= 1 + ROUNDING ? clamp(x, -1, 1) : x);
}

function modulo(x: number, period: number): number {
  const rest = x % period;
  return rest !== 0 && rest < 0 !== period < 0 ? rest + period : rest;
}

function extreme(name: "min" | "max", word: string): MathFunction {
  return {
    name,
    desc: `The ${word} element of one vector, or the ${word} of several arguments.`,
    takes: { "x…": "numbers" },
    compile(tape, ...args) {
      const pick = (...parts: Register[]): Register => parts.reduce((a, b) => tape.apply(name, a, b));
      return args.length === 1 ? single(pick(...args[0].parts)) : each(args, pick);
    },
    bounds: (...args) => args.reduce((a, b) => corners(a, b, Math[name])),
  };
}

export function alike(a: Value, b: Value): [Register[], Register[]] {
  if (a.parts.length !== b.parts.length) throw mismatch(a, b);
  return [a.parts, b.parts];
}

export const NUMBER_FUNCTIONS: readonly MathFunction[] = [
  {
    name: "abs",
    desc: "The absolute value.",
    takes: { x: "numbers" },
    compile: (tape, x) => each([x], (part) => absolute(tape, part)),
    bounds: ([low, high]) => [0, Math.max(-low, high)],
  },
  stepwise("sign", "−1, 0 or 1.", Math.sign),
  stepwise("floor", "The whole number at or below x.", Math.floor),
  stepwise("round", "The nearest whole number. A half goes up.", Math.round),
  ofEach("sqrt", "The square root.", Math.sqrt, () => NOT_NEGATIVE),
  ofEach("exp", "e to the power of x.", exp, ([, high]) => [0, high <= 0 ? 1 : Infinity]),
  ofEach("ln", "The natural logarithm.", ln, ([low, high]) => sameSign([low - 1, high - 1])),
  ofEach("tanh", "The hyperbolic tangent.", tanh, (x) => sameSign(x, 1)),
  ofEach("sin", "The sine of an angle in radians.", sin, () => [-1, 1]),
  ofEach("cos", "The cosine.", cos, () => [-1, 1]),
  ofEach("tan", "The tangent.", (x) => sin(x) / cos(x)),
  ofEach("asin", "The angle with this sine.", forgiving(asin), (x) => sameSign(x)),
  ofEach("acos", "The angle with this cosine.", forgiving(acos), () => NOT_NEGATIVE),
  {
    name: "atan2",
    desc: "The angle of the point (x, y), from −π to π.",
    takes: { y: "numbers", x: "numbers" },
    compile: (tape, ...args) => each(args, (y, x) => tape.call(atan2, y, x)),
  },
  ofEach("wrap", "The same angle, from −π to π.", (x) => modulo(x + Math.PI, TURN) - Math.PI),
  {
    name: "mod",
    desc: "The remainder, with the sign of the period.",
    takes: { x: "numbers", period: "numbers" },
    compile: (tape, ...args) => each(args, (x, period) => tape.call(modulo, x, period)),
    bounds: (_, period) => hull([[0, 0], period]),
  },
  extreme("min", "least"),
  extreme("max", "greatest"),
  {
    name: "clip",
    desc: "min(max(x, low), high).",
    takes: { x: "numbers", low: "numbers", high: "numbers" },
    compile: (tape, ...args) => each(args, (x, low, high) => tape.apply("min", tape.apply("max", x, low), high)),
    bounds: (x, low, high) => corners(corners(x, low, Math.max), high, Math.min),
  },
  {
    name: "if",
    desc: "`a` where the condition holds, otherwise `b`. The other need have no value.",
    takes: { condition: "condition", a: "numbers", b: "numbers" },
    compile(tape, test, a, b) {
      const select = (...parts: Register[]): Register => tape.apply("select", test.parts[0], ...parts);
      const margin = a.margin === undefined || b.margin === undefined ? undefined : select(a.margin, b.margin);
      return { ...each([a, b], select), margin, isRotation: a.isRotation && b.isRotation };
    },
    bounds: (_, a, b) => hull([a, b]),
  },
];

export const VECTOR_FUNCTIONS: readonly MathFunction[] = [
  {
    name: "sum",
    desc: "The sum of the elements.",
    takes: { v: "numbers" },
    compile: (tape, { parts }) => single(total(tape, parts)),
    bounds: (v) => sameSign(v),
  },
  {
    name: "mean",
    desc: "The mean of the elements.",
    takes: { v: "numbers" },
    compile: (tape, { parts }) => single(tape.apply("divide", total(tape, parts), tape.constant(parts.length))),
    bounds: (v) => sameSign(v),
  },
  {
    name: "norm",
    desc: "The length.",
    takes: { v: "numbers" },
    compile: (tape, { parts }) => single(norm(tape, parts)),
    bounds: () => NOT_NEGATIVE,
  },
  {
    name: "unit",
    desc: "The vector divided by its length.",
    takes: { v: "numbers" },
    compile: (tape, { parts }) => ({ parts: unit(tape, parts) }),
  },
  {
    name: "distance",
    desc: "norm(a − b).",
    takes: { a: "numbers", b: "numbers" },
    compile: (tape, a, b) => single(norm(tape, pairwise(tape, "subtract", ...alike(a, b)))),
    bounds: () => NOT_NEGATIVE,
  },
  {
    name: "dot",
    desc: "The dot product.",
    takes: { a: "numbers", b: "numbers" },
    compile: (tape, a, b) => single(dot(tape, ...alike(a, b))),
  },
  {
    name: "cross",
    desc: "The cross product.",
    takes: { a: "vector", b: "vector" },
    compile: (tape, a, b) => ({ parts: cross(tape, a.parts, b.parts) }),
  },
];
