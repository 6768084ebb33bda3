// Vectors and quaternions as operations on a tape.
import { atan2 } from "../../math/portable.ts";
import type { Register, Tape } from "./tape.ts";

type Parts = readonly Register[];

export function negate(tape: Tape, a: Register): Register {
  return tape.apply("subtract", tape.constant(0), a);
}

export function absolute(tape: Tape, a: Register): Register {
  return tape.apply("max", a, negate(tape, a));
}

export function total(tape: Tape, parts: Parts): Register {
  return parts.reduce((sum, part) => tape.apply("add", sum, part));
}

export function pairwise(tape: Tape, operation: "add" | "subtract" | "multiply", a: Parts, b: Parts): Register[] {
  return a.map((part, at) => tape.apply(operation, part, b[at]));
}

export function scale(tape: Tape, a: Parts, factor: Register): Register[] {
  return a.map((part) => tape.apply("multiply", part, factor));
}

export function dot(tape: Tape, a: Parts, b: Parts): Register {
  return total(tape, pairwise(tape, "multiply", a, b));
}

export function norm(tape: Tape, a: Parts): Register {
  return tape.apply("root", dot(tape, a, a));
}

export function unit(tape: Tape, a: Parts): Register[] {
  const length = norm(tape, a);
  return a.map((part) => tape.apply("divide", part, length));
}

export function cross(tape: Tape, [ax, ay, az]: Parts, [bx, by, bz]: Parts): Register[] {
  const ahead = pairwise(tape, "multiply", [ay, az, ax], [bz, bx, by]);
  return pairwise(tape, "subtract", ahead, pairwise(tape, "multiply", [az, ax, ay], [by, bz, bx]));
}

export function inverse(tape: Tape, [w, ...axis]: Parts): Register[] {
  return [w, ...axis.map((part) => negate(tape, part))];
}

export function compose(tape: Tape, a: Parts, [w, x, y, z]: Parts): Register[] {
  const [minusX, minusY, minusZ] = [x, y, z].map((part) => negate(tape, part));
  const columns = [
    [w, minusX, minusY, minusZ],
    [x, w, z, minusY],
    [y, minusZ, w, x],
    [z, y, minusX, w],
  ];
  return columns.map((column) => dot(tape, a, column));
}

export function rotate(tape: Tape, [w, ...axis]: Parts, vector: Parts): Register[] {
  const twice = scale(tape, cross(tape, axis, vector), tape.constant(2));
  return pairwise(tape, "add", pairwise(tape, "add", vector, scale(tape, twice, w)), cross(tape, axis, twice));
}

/** (0, 0, −1) in the axes of a frame, in half the operations of `rotate`. */
export function downIn(tape: Tape, [w, x, y, z]: Parts): Register[] {
  const [left, right] = [
    pairwise(tape, "multiply", [w, w, x], [y, x, x]),
    pairwise(tape, "multiply", [x, y, y], [z, z, y]),
  ];
  return [
    tape.apply("multiply", tape.constant(2), tape.apply("subtract", left[0], right[0])),
    tape.apply("multiply", tape.constant(-2), tape.apply("add", left[1], right[1])),
    tape.apply(
      "subtract",
      tape.apply("multiply", tape.constant(2), tape.apply("add", left[2], right[2])),
      tape.constant(1),
    ),
  ];
}

/** Of the shorter turn, from 0 to π. */
export function angleOf(tape: Tape, [w, ...axis]: Parts): Register {
  return tape.apply("multiply", tape.constant(2), tape.call(atan2, norm(tape, axis), absolute(tape, w)));
}
