import type { Condition } from "../../../env/clause.ts";
import type { Frame } from "../../../env/scene/frame.ts";
import { areTouching, bodyPart, gapBetween, separate } from "../../../env/scene/part.ts";
import { add, distance, planarDistance, scale, subtract, type Vec3 } from "../../../math/vector.ts";
import type { Physics } from "../../../physics/physics.ts";
import { body } from "../arguments.ts";
import { declareCondition, inclusively, signed, strictly } from "../declaration.ts";
import { flag, name, number, vector, withDefault } from "../value-type.ts";
import { cannotTouch } from "./contact.ts";

const height = number("m", "A height above the world's origin, not above the ground.");

/** Holds where a coordinate of the frame lies strictly beyond `limit`, on the side that `sign` gives. */
export function beyondPlane(physics: Physics, frame: Frame, axis: 0 | 1 | 2, sign: 1 | -1, limit: number): Condition {
  const normal: Vec3 = [0, 0, 0];
  normal[axis] = sign;
  return strictly(
    () => sign * (frame.position(physics)[axis] - limit),
    () => [{ kind: "plane", center: frame.position(physics).with(axis, limit) as Vec3, normal }],
  );
}

export const bodyAboveZ = declareCondition({
  name: "body_above_z",
  desc: "The body is higher than `z`.",
  unit: "m",
  args: { body, z: height },
  build: ({ body, z }, { physics }) => beyondPlane(physics, body, 2, 1, z),
});

export const bodyBelowZ = declareCondition({
  name: "body_below_z",
  desc: "The body is lower than `z`.",
  unit: "m",
  args: { body, z: height },
  build: ({ body, z }, { physics }) => beyondPlane(physics, body, 2, -1, z),
});

export const distanceLessThan = declareCondition({
  name: "distance_less_than",
  desc: "The origins of the two bodies are nearer than `threshold`.",
  unit: "m",
  args: { body_a: body, body_b: body, threshold: number("m", "The distance in 3D.", { min: 0 }) },
  build: ({ body_a, body_b, threshold }, { physics }) =>
    strictly(
      () => threshold - distance(body_a.position(physics), body_b.position(physics)),
      () => [
        { kind: "sphere", center: body_b.position(physics), radius: threshold },
        { kind: "segment", from: body_a.position(physics), to: body_b.position(physics) },
      ],
    ),
});

export const planarDistanceLessThan = declareCondition({
  name: "planar_distance_less_than",
  desc: "Seen from above, the origins of the two bodies are nearer than `threshold`.",
  unit: "m",
  args: { body_a: body, body_b: body, threshold: number("m", "The distance in x and y.", { min: 0 }) },
  build: ({ body_a, body_b, threshold }, { physics }) =>
    strictly(
      () => threshold - planarDistance(body_a.position(physics), body_b.position(physics)),
      () => [
        { kind: "cylinder", center: body_b.position(physics), radius: threshold, halfHeight: threshold / 10 },
        { kind: "segment", from: body_a.position(physics), to: body_b.position(physics) },
      ],
    ),
});

export const insideRegion = declareCondition({
  name: "inside_region",
  desc: "The body's origin is within a box in the world, bounds included.",
  unit: "m",
  args: { body, min: vector("m", "The box's lowest corner."), max: vector("m", "The box's highest corner.") },
  check({ min, max }) {
    const axis = min.findIndex((low, axis) => low > max[axis]);
    if (axis < 0) return undefined;
    return { code: "bad-range", path: ["max", axis], message: `In ${"xyz"[axis]}, max is below min (${min[axis]}).` };
  },
  build: ({ body, min, max }, { physics }) =>
    inclusively(
      () => Math.min(...body.position(physics).map((at, axis) => Math.min(at - min[axis], max[axis] - at))),
      () => [{ kind: "box", center: scale(add(min, max), 0.5), halfSize: scale(subtract(max, min), 0.5) }],
    ),
});

export const bodyOn = declareCondition({
  name: "body_on",
  desc: "The first body is over the second. Without `require_contact` it may hover at any height.",
  unit: "m",
  args: {
    body_a: name("frame", "The upper body."),
    body_b: name("frame", "The lower body."),
    z_offset: withDefault(0.02, number("m", "How much higher the upper origin must be.")),
    xy_tol: withDefault(0.15, number("m", "How far apart the origins may be, seen from above.", { min: 0 })),
    require_contact: flag(false, "Whether the two must also touch."),
  },
  check: ({ body_a, body_b, require_contact }, { index }) =>
    require_contact
      ? cannotTouch({ body_a: bodyPart(index, body_a.body), body_b: bodyPart(index, body_b.body) })
      : undefined,
  build({ body_a, body_b, z_offset, xy_tol, require_contact }, { physics }) {
    const { index } = physics;
    const parts = separate(index, bodyPart(index, body_a.body), bodyPart(index, body_b.body));
    const sideways = (): number => xy_tol - planarDistance(body_a.position(physics), body_b.position(physics));
    const upwards = (): number => body_a.position(physics)[2] - (body_b.position(physics)[2] + z_offset);
    const isTouchMissing = (): boolean => require_contact && !areTouching(physics, ...parts);
    const holds = (): boolean => sideways() >= 0 && upwards() > 0 && !isTouchMissing();
    return {
      holds,
      margin: () =>
        signed(holds(), Math.min(sideways(), upwards(), isTouchMissing() ? -gapBetween(physics, ...parts) : Infinity)),
      shapes() {
        const halfHeight = xy_tol / 2;
        const center = add(body_b.position(physics), [0, 0, z_offset + halfHeight]);
        return [{ kind: "cylinder", center, radius: xy_tol, halfHeight }];
      },
    };
  },
});
