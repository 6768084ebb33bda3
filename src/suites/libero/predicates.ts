import type { Condition, Shape } from "../../env/clause.ts";
import { siteFrame } from "../../env/scene/frame.ts";
import { areTouching, gapBetween } from "../../env/scene/part.ts";
import { conjugate, type Quat, rotate } from "../../math/quaternion.ts";
import { add, planarDistance, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import { travelShapes } from "../../spec/vocabulary/conditions/joint.ts";
import { allOf, anyOf } from "../../spec/vocabulary/conditions/logic.ts";
import { inclusively, signed, strictly } from "../../spec/vocabulary/declaration.ts";
import type { Requirement } from "../robosuite/goal.ts";
import type { Rig } from "../robosuite/rig.ts";
import type { Arena } from "./arenas.ts";
import {
  type Area,
  type Fact,
  type Instance,
  jointsOf,
  labelOf,
  ownerOf,
  type Rectangle,
  type SiteRegion,
} from "./task.ts";

// Metres.
export const CENTRED = 0.03;
const AREA_HALF_HEIGHT = 0.007;
/** How far below and above a region's upper face an object is on it. */
const ON_REGION = { below: 0.005, above: 0.1 };
const FLOOR_SLACK = 0.01;

interface Box {
  center: Vec3;
  halfSize: Vec3;
  quat: Quat;
}

export function boxOfRectangle({ origin, regionHeight }: Arena, { x, y }: Rectangle): Box {
  return {
    center: [origin[0] + (x[0] + x[1]) / 2, origin[1] + (y[0] + y[1]) / 2, regionHeight],
    halfSize: [(x[1] - x[0]) / 2, (y[1] - y[0]) / 2, AREA_HALF_HEIGHT],
    quat: [1, 0, 0, 0],
  };
}

/** Only an area's first rectangle counts in a goal. Areas are not in the model, so editing one compiles nothing. */
export function boxOf(rig: Rig, arena: Arena, region: Area | SiteRegion): Box {
  if (region.kind === "area") return boxOfRectangle(arena, region.rectangles[0]);
  const { physics } = rig;
  const site = rig.id("sites", region.name);
  const frame = siteFrame(site, physics.index.sites[site].body);
  return {
    center: frame.position(physics),
    halfSize: vec3At(physics.model.site_size, site),
    quat: frame.quat(physics),
  };
}

/** Adds the need for a touch. The gap is slow to measure, so it counts only once `condition` holds. */
function andTouching(rig: Rig, a: Instance, b: Instance, condition: Condition): Condition {
  const { physics } = rig;
  const [first, second] = [rig.partOf(a.name), rig.partOf(b.name)];
  const holds = (): boolean => condition.holds() && areTouching(physics, first, second);
  return {
    holds,
    margin: () =>
      holds() || !condition.holds() ? condition.margin() : signed(false, -gapBetween(physics, first, second)),
    shapes: condition.shapes,
  };
}

function onInstance(rig: Rig, subject: Instance, support: Instance): Condition {
  const [upper, lower] = [subject, support].map(({ name }) => `${name}_main`);
  const rise = (): number => rig.position(upper)[2] - rig.position(lower)[2];
  const slack = (): number => CENTRED - planarDistance(rig.position(upper), rig.position(lower));
  return andTouching(rig, subject, support, {
    holds: () => rise() >= 0 && slack() > 0,
    margin: () => Math.min(rise(), slack()),
    shapes: () => [
      { kind: "body", body: rig.id("bodies", upper) },
      { kind: "cylinder", center: add(rig.position(lower), [0, 0, CENTRED]), radius: CENTRED, halfHeight: CENTRED },
    ],
  });
}

/** LIBERO turns the offset by the region's rotation where its inverse would be right, and its verdicts rest on that. */
function onRegion(rig: Rig, body: string, box: () => Box): Condition {
  return strictly(
    () => {
      const { center, halfSize, quat } = box();
      const [x, y, z] = rotate(quat, subtract(rig.position(body), center));
      const rise = z - halfSize[2];
      return Math.min(
        halfSize[0] - Math.abs(x),
        halfSize[1] - Math.abs(y),
        rise + ON_REGION.below,
        ON_REGION.above - rise,
      );
    },
    () => {
      const { center, halfSize, quat } = box();
      const back = conjugate(quat);
      const middle = rotate(back, [0, 0, halfSize[2] + (ON_REGION.above - ON_REGION.below) / 2]);
      const halfHeight = (ON_REGION.above + ON_REGION.below) / 2;
      return [
        { kind: "body", body: rig.id("bodies", body) },
        { kind: "box", center: add(center, middle), halfSize: [halfSize[0], halfSize[1], halfHeight], quat: back },
      ];
    },
  );
}

/** LIBERO tests an upright box whose corner is the region's own corner, turned. */
function inRegion(rig: Rig, body: string, box: () => Box): Condition {
  function upright(): Extract<Shape, { kind: "box" }> {
    const { center, halfSize, quat } = box();
    const extent = rotate(quat, halfSize).map(Math.abs) as Vec3;
    return {
      kind: "box",
      center: add(center, [0, 0, -FLOOR_SLACK / 2]),
      halfSize: add(extent, [0, 0, FLOOR_SLACK / 2]),
    };
  }
  return strictly(
    () => {
      const { center, halfSize } = upright();
      return Math.min(...subtract(rig.position(body), center).map((offset, axis) => halfSize[axis] - Math.abs(offset)));
    },
    () => [{ kind: "body", body: rig.id("bodies", body) }, upright()],
  );
}

function jointState(rig: Rig, predicate: string, subject: Instance | SiteRegion): Condition & { unit: string } {
  const { side, limit } = ownerOf(subject).type.states[predicate];
  const joints = jointsOf(subject);
  const members = joints.map((joint) =>
    (side === "≥" ? inclusively : strictly)(
      () => (side === "<" ? limit - rig.joint(joint) : rig.joint(joint) - limit),
      () => travelShapes(rig.physics, rig.id("joints", joint), limit),
    ),
  );
  const { holds, margin } = (predicate === "open" || predicate === "turnon" ? anyOf : allOf)(members);
  const unit = rig.physics.index.joints[rig.id("joints", joints[0])].type === "slide" ? "m" : "rad";
  return { holds, margin, unit, shapes: () => members.flatMap((member) => member.shapes()) };
}

export function requirementOf(rig: Rig, arena: Arena, fact: Fact): Requirement {
  const common = { label: labelOf(fact), unit: "m" };
  if (!("place" in fact)) return { ...common, ...jointState(rig, fact.predicate, fact.subject) };
  const { predicate, subject, place } = fact;
  if (place.kind === "instance") return { ...common, ...onInstance(rig, subject, place) };
  const condition = (predicate === "in" ? inRegion : onRegion)(rig, `${subject.name}_main`, () =>
    boxOf(rig, arena, place),
  );
  const needsTouch = predicate === "on" && place.kind === "site";
  return { ...common, ...(needsTouch ? andTouching(rig, subject, place.parent, condition) : condition) };
}
