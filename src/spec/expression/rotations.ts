// The functions of quaternions.
import { atan2, cos, sin } from "../../math/portable.ts";
import { angleOf, compose, cross, dot, inverse, negate, norm, rotate, scale, unit } from "./algebra.ts";
import { alike } from "./functions.ts";
import { NOT_NEGATIVE } from "./interval.ts";
import { ExpressionFault } from "./syntax.ts";
import type { Register, Tape } from "./tape.ts";
import { describeValue, type MathFunction, single, type Value } from "./value.ts";

/** Four numbers of any length but 0 stand for a rotation. */
function turnOf(tape: Tape, { parts, isRotation }: Value): Register[] {
  return isRotation ? parts : unit(tape, parts);
}

export function rotation(parts: Register[]): Value {
  return { parts, isRotation: true };
}

function rowsOf(tape: Tape, q: Value): Register[][] {
  const back = inverse(tape, turnOf(tape, q));
  const places = [0, 1, 2];
  return places.map((row) =>
    rotate(
      tape,
      back,
      places.map((column) => tape.constant(Number(row === column))),
    ),
  );
}

export const ROTATION_FUNCTIONS: readonly MathFunction[] = [
  {
    name: "angle",
    desc: "The angle between two orientations, or between two vectors of 3, from 0 to π.",
    takes: { a: "numbers", b: "numbers" },
    compile(tape, a, b) {
      const [{ length }] = alike(a, b);
      if (length === 4) return single(angleOf(tape, compose(tape, inverse(tape, turnOf(tape, a)), turnOf(tape, b))));
      if (length !== 3)
        throw new ExpressionFault("bad-type", `angle takes quaternions or vectors of 3, not ${describeValue(a)}.`);
      const [one, other] = [unit(tape, a.parts), unit(tape, b.parts)];
      return single(tape.call(atan2, norm(tape, cross(tape, one, other)), dot(tape, one, other)));
    },
    bounds: () => NOT_NEGATIVE,
  },
  {
    name: "compose",
    desc: "The product of quaternions: the last turns first.",
    takes: { a: "rotation", "b…": "rotation" },
    compile: (tape, ...turns) => rotation(turns.map((q) => turnOf(tape, q)).reduce((a, b) => compose(tape, a, b))),
  },
  {
    name: "inverse",
    desc: "The opposite turn.",
    takes: { q: "rotation" },
    compile: (tape, q) => rotation(inverse(tape, turnOf(tape, q))),
  },
  {
    name: "rotate",
    desc: "The vector, turned. With a body's `quat`, it goes from the body's axes to the world's.",
    takes: { q: "rotation", v: "vector" },
    compile: (tape, q, v) => ({ parts: rotate(tape, turnOf(tape, q), v.parts) }),
  },
  {
    name: "axis_angle",
    desc: "The quaternion of a turn about an axis.",
    takes: { axis: "vector", angle: "number" },
    compile(tape, axis, { parts: [angle] }) {
      const half = tape.apply("divide", angle, tape.constant(2));
      return rotation([tape.call(cos, half), ...scale(tape, unit(tape, axis.parts), tape.call(sin, half))]);
    },
  },
  {
    name: "matrix",
    desc: "The nine elements of the rotation matrix, row by row.",
    takes: { q: "rotation" },
    compile: (tape, q) => ({ parts: rowsOf(tape, q).flat() }),
  },
  {
    name: "euler",
    desc: "Roll, pitch and yaw, as x, y and z: the turns about the world's x, then y, then z.",
    takes: { q: "rotation" },
    compile(tape, q) {
      const [[xx], [yx], [zx, zy, zz]] = rowsOf(tape, q);
      const pitch = tape.call(atan2, negate(tape, zx), norm(tape, [zy, zz]));
      return { parts: [tape.call(atan2, zy, zz), pitch, tape.call(atan2, yx, xx)] };
    },
  },
];
