import type { Shape } from "../../../env/clause.ts";
import { jointPosition } from "../../../env/scene/placement.ts";
import { fromAxisAngle, rotate } from "../../../math/quaternion.ts";
import { add, scale, subtract, vec3At } from "../../../math/vector.ts";
import type { Physics } from "../../../physics/physics.ts";
import { joint } from "../arguments.ts";
import { declareCondition, type LiveCondition, strictly } from "../declaration.ts";
import { number } from "../value-type.ts";

/** Metres. */
const MARK_RADIUS = 0.012;

const value = number("m or rad", "A position of the joint: metres for a slide, radians for a hinge.");

/** The joint's body, and the way from its centre of mass to where that would be with the joint at `target`. */
export function travelShapes(physics: Physics, joint: number, target: number): Shape[] {
  const { body, type } = physics.index.joints[joint];
  const axis = vec3At(physics.data.xaxis, joint);
  const anchor = vec3At(physics.data.xanchor, joint);
  const from = vec3At(physics.data.xipos, body);
  const travel = target - jointPosition(physics, joint);
  const to =
    type === "slide"
      ? add(from, scale(axis, travel))
      : add(anchor, rotate(fromAxisAngle(axis, travel), subtract(from, anchor)));
  return [
    { kind: "body", body },
    { kind: "segment", from, to },
    { kind: "sphere", center: to, radius: MARK_RADIUS },
  ];
}

function beyond(physics: Physics, joint: number, sign: 1 | -1, limit: number): LiveCondition {
  return {
    ...strictly(
      () => sign * (jointPosition(physics, joint) - limit),
      () => travelShapes(physics, joint, limit),
    ),
    unit: physics.index.joints[joint].type === "slide" ? "m" : "rad",
  };
}

export const jointAbove = declareCondition({
  name: "joint_above",
  desc: "The joint's position is greater than `value`.",
  unit: "m or rad",
  args: { joint, value },
  build: ({ joint, value }, { physics }) => beyond(physics, joint, 1, value),
});

export const jointBelow = declareCondition({
  name: "joint_below",
  desc: "The joint's position is less than `value`.",
  unit: "m or rad",
  args: { joint, value },
  build: ({ joint, value }, { physics }) => beyond(physics, joint, -1, value),
});
