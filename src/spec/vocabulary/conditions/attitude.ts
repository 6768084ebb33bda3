import type { Shape } from "../../../env/clause.ts";
import { angularVelocity, type Frame, linearVelocity, tiltOf } from "../../../env/scene/frame.ts";
import { acos, atan2, clamp } from "../../../math/portable.ts";
import { conjugate, multiply, type Quat, rotate, toRotationVector } from "../../../math/quaternion.ts";
import { cross, dot, norm, scale, type Vec3 } from "../../../math/vector.ts";
import type { Physics } from "../../../physics/physics.ts";
import { body, tiltTolerance } from "../arguments.ts";
import { declareCondition, strictly } from "../declaration.ts";
import { either, list, number, oriented, vector, withDefault } from "../value-type.ts";

export function tiltCone(physics: Physics, frame: Frame, tilt: number): Shape[] {
  return [{ kind: "cone", apex: frame.position(physics), axis: [0, 0, 1], halfAngle: acos(clamp(1 - tilt, -1, 1)) }];
}

function angleBetween(a: Vec3, b: Vec3): number {
  return atan2(norm(cross(a, b)), dot(a, b));
}

export const bodyUpright = declareCondition({
  name: "body_upright",
  desc: "The body's z axis is tilted from the vertical by less than `tol`.",
  unit: "",
  args: { body, tol: tiltTolerance },
  build: ({ body, tol }, { physics }) =>
    strictly(
      () => tol - tiltOf(physics, body),
      () => tiltCone(physics, body, tol),
    ),
});

export const axisAligned = declareCondition({
  name: "axis_aligned",
  desc: "An axis of the body points within `tol` of a direction in the world, or of the same axis of another body.",
  unit: "rad",
  args: {
    body,
    axis: vector("", "A direction in the body's own frame."),
    direction: either(
      oriented("A direction in the world, or a body, a site or a rotation variable whose own `axis` gives it."),
      vector("", "A direction in the world."),
    ),
    tol: withDefault(0.2, number("rad", "The largest angle between them.", { min: 0, max: Math.PI })),
  },
  check(args) {
    const zero = (["axis", "direction"] as const).find((key) => Array.isArray(args[key]) && norm(args[key]) === 0);
    return zero && { code: "out-of-range", path: [zero], message: "A direction cannot have length 0." };
  },
  build({ body, axis, direction, tol }, { physics }) {
    const wanted = (): Vec3 => (Array.isArray(direction) ? direction : rotate(direction.quat(physics), axis));
    return strictly(
      () => tol - angleBetween(rotate(body.quat(physics), axis), wanted()),
      () => [{ kind: "cone", apex: body.position(physics), axis: scale(wanted(), 1 / norm(wanted())), halfAngle: tol }],
    );
  },
});

export const orientationWithin = declareCondition({
  name: "orientation_within",
  desc: "The shortest turn from the body's orientation to the goal's is less than `tol`.",
  unit: "rad",
  args: {
    body,
    goal: either(
      oriented("A body or a site, a rotation variable, or a quaternion (w, x, y, z)."),
      list(number("", "A part of the quaternion."), "A quaternion (w, x, y, z), of any length.", { length: 4 }),
    ),
    tol: withDefault(0.2, number("rad", "The angle allowed.", { min: 0, max: Math.PI })),
  },
  check: ({ goal }) =>
    Array.isArray(goal) && goal.every((part) => part === 0)
      ? { code: "out-of-range", path: ["goal"], message: "A quaternion cannot have length 0." }
      : undefined,
  build({ body, goal, tol }, { physics }) {
    const wanted = (): Quat => (Array.isArray(goal) ? (goal as Quat) : goal.quat(physics));
    return strictly(
      () => tol - norm(toRotationVector(multiply(conjugate(wanted()), body.quat(physics)))),
      () => [{ kind: "body", body: body.body }],
    );
  },
});

export const atRest = declareCondition({
  name: "at_rest",
  desc: "The body moves and turns more slowly than the limits. It also holds at the top of a throw: use it in `hold`.",
  unit: "m/s or rad/s",
  args: {
    body,
    linear_tol: withDefault(0.02, number("m/s", "The limit on its speed.", { above: 0 })),
    angular_tol: withDefault(0.2, number("rad/s", "The limit on its rate of turn.", { above: 0 })),
  },
  build: ({ body, linear_tol, angular_tol }, { physics }) =>
    strictly(
      () =>
        Math.min(linear_tol - norm(linearVelocity(physics, body)), angular_tol - norm(angularVelocity(physics, body))),
      () => [{ kind: "body", body: body.body }],
    ),
});
