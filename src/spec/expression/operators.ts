import { pow } from "../../math/portable.ts";
import { absolute, negate } from "./algebra.ts";
import { ANY, corners, NOT_NEGATIVE, negated, quotient, ZERO_TO_ONE } from "./interval.ts";
import { ExpressionFault } from "./syntax.ts";
import type { Register, Tape } from "./tape.ts";
import { describeValue, each, type Operation, type Value } from "./value.ts";

/** The margin of what is true or false with nothing between. */
const FLAT_MARGIN = 1;

export function flatCondition(tape: Tape, holds: Register): Value {
  return {
    parts: [holds],
    margin: tape.apply("select", holds, tape.constant(FLAT_MARGIN), tape.constant(-FLAT_MARGIN)),
  };
}

function not(tape: Tape, { parts: [holds], margin }: Value): Value {
  return { parts: [tape.apply("subtract", tape.constant(1), holds)], margin: negate(tape, margin as Register) };
}

/** Where `a` does not hold, `b` need have no value. */
function and(tape: Tape, a: Value, b: Value): Value {
  const holds = tape.apply("select", a.parts[0], b.parts[0], tape.constant(0));
  return { parts: [holds], margin: tape.apply("least", a.margin as Register, b.margin as Register) };
}

function above(tape: Tape, { parts: [a] }: Value, { parts: [b] }: Value): Value {
  return { parts: [tape.apply("above", a, b)], margin: tape.apply("subtract", a, b) };
}

function differ(tape: Tape, a: Value, b: Value): Value {
  if (!a.texts && !b.texts) {
    const margin = absolute(tape, tape.apply("subtract", a.parts[0], b.parts[0]));
    return { parts: [tape.apply("above", margin, tape.constant(0))], margin };
  }
  const { texts: left } = a;
  const { texts: right } = b;
  if (!left || !right)
    throw new ExpressionFault("bad-type", `This compares ${describeValue(a)} with ${describeValue(b)}.`);
  return flatCondition(
    tape,
    tape.call((one, other) => Number(left[one] !== right[other]), a.parts[0], b.parts[0]),
  );
}

const COMPARE: Record<string, (tape: Tape, a: Value, b: Value) => Value> = {
  ">": above,
  "<": (tape, a, b) => above(tape, b, a),
  "<=": (tape, a, b) => not(tape, above(tape, a, b)),
  ">=": (tape, a, b) => not(tape, above(tape, b, a)),
  "!=": differ,
  "==": (tape, a, b) => not(tape, differ(tape, a, b)),
};

/** `a < b < c` is `a < b and b < c`. */
function comparison(operators: readonly string[]): Operation {
  return {
    takes: { "a…": operators.every((operator) => operator === "==" || operator === "!=") ? "comparable" : "number" },
    compile: (tape, ...args) =>
      operators
        .map((operator, at) => COMPARE[operator](tape, args[at], args[at + 1]))
        .reduce((a, b) => and(tape, a, b)),
    bounds: () => ZERO_TO_ONE,
  };
}

function logic(compile: Operation["compile"]): Operation {
  return { takes: { "a…": "condition" }, compile, bounds: () => ZERO_TO_ONE };
}

function arithmetic(name: "add" | "subtract" | "multiply" | "divide", bounds: Operation["bounds"]): Operation {
  return {
    takes: { a: "numbers", b: "numbers" },
    compile(tape, a, b) {
      if ((a.isRotation || b.isRotation) && a.parts.length > 1 && b.parts.length > 1) {
        const message =
          "Arithmetic goes element by element, which means nothing for a rotation. Use compose, rotate or angle.";
        throw new ExpressionFault("bad-type", message);
      }
      return each([a, b], (...parts) => tape.apply(name, ...parts));
    },
    bounds,
  };
}

/** `pow` alone takes some huge even exponents for odd. */
function power(base: number, exponent: number): number {
  return pow(exponent % 2 === 0 ? Math.abs(base) : base, exponent);
}

const PREFIXES: Record<string, Operation> = {
  "+": { takes: { a: "numbers" }, compile: (_, { parts }) => ({ parts }), bounds: (a) => a },
  "-": { takes: { a: "numbers" }, compile: (tape, a) => each([a], (part) => negate(tape, part)), bounds: negated },
  not: logic(not),
};

const INFIXES: Record<string, Operation> = {
  "+": arithmetic("add", (a, b) => [a[0] + b[0], a[1] + b[1]]),
  "-": arithmetic("subtract", (a, b) => [a[0] - b[1], a[1] - b[0]]),
  "*": arithmetic("multiply", (a, b) => corners(a, b, (one, other) => one * other)),
  "/": arithmetic("divide", quotient),
  "^": {
    takes: { a: "numbers", b: "numbers" },
    compile: (tape, a, b) =>
      each([a, b], (base, exponent) =>
        exponent === tape.constant(2) ? tape.apply("multiply", base, base) : tape.call(power, base, exponent),
      ),
    bounds: ([least], [low, high]) => (least >= 0 || (low === high && low % 2 === 0) ? NOT_NEGATIVE : ANY),
  },
  and: logic(and),
  or: logic((tape, a, b) => not(tape, and(tape, not(tape, a), not(tape, b)))),
};

export function operationOf(operators: readonly string[], operandCount: number): Operation {
  return (operandCount === 1 ? PREFIXES : INFIXES)[operators[0]] ?? comparison(operators);
}
