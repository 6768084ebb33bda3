// Success, in the words of the predicate library. A point may be computed, and need not be on any body.
import type { Condition } from "../../env/clause.ts";
import type { Frame } from "../../env/scene/frame.ts";
import type { Stage } from "../../env/stage.ts";
import type { Vec3 } from "../../math/vector.ts";
import { contactBetween } from "../../spec/vocabulary/conditions/contact.ts";
import { jointAbove, jointBelow } from "../../spec/vocabulary/conditions/joint.ts";
import { beyondPlane, distanceLessThan, planarDistanceLessThan } from "../../spec/vocabulary/conditions/position.ts";
import { signed, strictly } from "../../spec/vocabulary/declaration.ts";
import type { Scene } from "./scene.ts";

/** What points are computed from, for the current state. */
export interface Sight {
  scene: Scene;
  object(which: 0 | 1): Vec3;
  goal(): Vec3;
  origin(): Vec3;
}

export interface Point {
  label: string;
  at(sight: Sight): Vec3;
}

export interface Check {
  label: string;
  unit: string;
  build(sight: Sight, stage: Stage): Condition;
}

type Axis = "x" | "y" | "z";

export const OBJECT: Point = { label: "object", at: (sight) => sight.object(0) };
export const SECOND: Point = { label: "second object", at: (sight) => sight.object(1) };
export const GOAL: Point = { label: "goal", at: (sight) => sight.goal() };
export const ORIGIN: Point = { label: "start", at: (sight) => sight.origin() };
export const TIPS: Point = { label: "fingertips", at: ({ scene }) => scene.tips() };

export function site(name: string): Point {
  return { label: name, at: ({ scene }) => scene.site(name) };
}

function frameOf(point: Pick<Point, "at">, sight: Sight): Frame {
  return { body: 0, position: () => point.at(sight), quat: () => [1, 0, 0, 0] };
}

function indexOf(axis: Axis): 0 | 1 | 2 {
  return "xyz".indexOf(axis) as 0 | 1 | 2;
}

export function near(point: Point, target: Point, threshold: number, predicate = distanceLessThan): Check {
  return {
    label: `${predicate.name}(${point.label}, ${target.label}, ${threshold})`,
    unit: "m",
    build: (sight, stage) =>
      predicate.build({ body_a: frameOf(point, sight), body_b: frameOf(target, sight), threshold }, stage),
  };
}

export function atGoal(threshold: number): Check {
  return near(OBJECT, GOAL, threshold);
}

export function nearFromAbove(point: Point, target: Point, threshold: number): Check {
  return near(point, target, threshold, planarDistanceLessThan);
}

/** Only `axis` counts. */
export function nearAlong(axis: Axis, threshold: number, point = OBJECT, target = GOAL): Check {
  const index = indexOf(axis);
  const at = (sight: Sight): Vec3 => point.at(sight).with(index, target.at(sight)[index]) as Vec3;
  return near(point, { label: `${target.label}.${axis}`, at }, threshold);
}

/** Each axis of the distance is multiplied by its weight. */
export function nearWeighted(point: Point, target: Point, threshold: number, weights: Vec3): Check {
  function at(sight: Sight): Vec3 {
    const centre = target.at(sight);
    return point.at(sight).map((value, axis) => centre[axis] + weights[axis] * (value - centre[axis])) as Vec3;
  }
  return near({ label: `${point.label} × [${weights.join(", ")}]`, at }, target, threshold);
}

/** `point` is further along `axis` than `other`, by more than `offset`. */
export function beyond(axis: Axis, point: Point, other: Point, offset = 0): Check {
  const index = indexOf(axis);
  return {
    label: `${point.label}.${axis} > ${other.label}.${axis}${offset ? ` + ${offset}` : ""}`,
    unit: "m",
    build(sight, { physics }) {
      const frame = frameOf(point, sight);
      const plane = (): Condition => beyondPlane(physics, frame, index, 1, other.at(sight)[index] + offset);
      return strictly(
        () => plane().margin(),
        () => plane().shapes(),
      );
    },
  };
}

export function jointPast(name: string, side: "above" | "below", value: number): Check {
  const predicate = side === "above" ? jointAbove : jointBelow;
  return {
    label: `${predicate.name}(${name}, ${Number(value.toFixed(4))})`,
    unit: "m or rad",
    build: ({ scene }, stage) => predicate.build({ joint: scene.id("joints", name), value }, stage),
  };
}

/** As `contact_between`, but a contact that carries no force does not count. */
export function presses(pad: string, geom: string): Check {
  return {
    label: `contact_between(${pad}, ${geom})`,
    unit: "m",
    build({ scene }, stage) {
      const [geom_a, geom_b] = [scene.id("geoms", pad), scene.id("geoms", geom)];
      const touch = contactBetween.build({ geom_a, geom_b }, stage);
      const { contacts } = stage.physics;
      function holds(): boolean {
        for (let contact = 0, count = contacts.count; contact < count; contact++) {
          const pair = [contacts.geom(contact, 0), contacts.geom(contact, 1)];
          if (pair.includes(geom_a) && pair.includes(geom_b) && contacts.normalForce(contact) > 0) return true;
        }
        return false;
      }
      return { holds, margin: () => signed(holds(), touch.margin()), shapes: touch.shapes };
    },
  };
}
