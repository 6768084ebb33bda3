import type { Condition } from "../../../env/clause.ts";
import { shapesOf } from "../../../env/clause.ts";
import {
  areTouching,
  bodyPart,
  deepestTouch,
  gapBetween,
  geomPart,
  type Part,
  partWhere,
  pushes,
  separate,
} from "../../../env/scene/part.ts";
import { dot } from "../../../math/vector.ts";
import type { Physics } from "../../../physics/physics.ts";
import type { Gripper } from "../../../robots/robot.ts";
import { type ArgumentFault, declareCondition, signed } from "../declaration.ts";
import { name, optional, withDefault } from "../value-type.ts";
import { anyOf } from "./logic.ts";

/** The cosine of 120°: two pushes at least this far apart squeeze a body. */
const OPPOSED = -0.5;
/** The cosine of 45°: a push this near the vertical bears weight. */
const UPWARDS = Math.SQRT1_2;

const part = name("part", "A body with those below it, a geom, or `robot` for all of the robot.");
const geom = name("geom", "A geom that takes part in collisions.");

/** Refuses an argument that could only make its clause a constant. */
export function cannotTouch(parts: Record<string, Part>): ArgumentFault | undefined {
  const empty = Object.keys(parts).find((argument) => parts[argument].geoms.length === 0);
  if (empty === undefined) return undefined;
  return { code: "no-collision", path: [empty], message: "It has no geom that collides, so it can touch nothing." };
}

/** A condition on two parts whose margin is their overlap, or minus their gap. */
function onContact(physics: Physics, parts: [Part, Part], holds: (a: Part, b: Part) => boolean): Condition {
  const [a, b] = separate(physics.index, ...parts);
  return {
    holds: () => holds(a, b),
    margin: () => signed(holds(a, b), -gapBetween(physics, a, b)),
    shapes: () => shapesOf(physics.index, a, b),
  };
}

function touch(physics: Physics, ...parts: [Part, Part]): Condition {
  return onContact(physics, parts, (a, b) => areTouching(physics, a, b));
}

export const contactBetween = declareCondition({
  name: "contact_between",
  desc: "The two geoms touch.",
  unit: "m",
  args: { geom_a: geom, geom_b: geom },
  check: ({ geom_a, geom_b }) =>
    geom_a === geom_b ? { code: "no-collision", path: ["geom_b"], message: "A geom never touches itself." } : undefined,
  build: ({ geom_a, geom_b }, { physics }) =>
    touch(physics, geomPart(physics.index, geom_a), geomPart(physics.index, geom_b)),
});

export const contactAny = declareCondition({
  name: "contact_any",
  desc: "Anything touches anything, a body that rests on the floor included.",
  unit: "m",
  args: {},
  build: (_, { physics }) => ({
    holds: () => deepestTouch(physics) !== undefined,
    margin: () => Math.max(0, -(deepestTouch(physics) ?? 0)),
    shapes: () => [],
  }),
});

export const touching = declareCondition({
  name: "touching",
  desc: "The two bodies touch.",
  unit: "m",
  args: { body_a: part, body_b: part },
  check: cannotTouch,
  build: ({ body_a, body_b }, { physics }) => touch(physics, body_a, body_b),
});

export const onTable = declareCondition({
  name: "on_table",
  desc: "The table touches the body from below, within 45° of the vertical.",
  unit: "m",
  args: { body: part, table: withDefault("table", name("part", "The body or geom that bears it.")) },
  check: cannotTouch,
  build: ({ body, table }, { physics }) =>
    onContact(physics, [table, body], (below, above) => pushes(physics, below, above).some(([, , z]) => z > UPWARDS)),
});

function graspBy(physics: Physics, gripper: Gripper, body: Part): Condition {
  const { index } = physics;
  const fingers = gripper.fingers.map((finger) => bodyPart(index, finger));
  if (gripper.palm !== undefined) {
    const { has } = bodyPart(index, gripper.palm);
    fingers.push(partWhere(index, (_, geom) => has[geom] && !fingers.some((finger) => finger.has[geom])));
  }

  function holds(): boolean {
    // At most steps no two fingers touch it.
    let mayTouch = fingers.length;
    for (const finger of fingers) if (!areTouching(physics, finger, body) && --mayTouch < 2) return false;
    const byFinger = fingers.map((finger) => pushes(physics, finger, body));
    return byFinger.some((own, finger) => {
      const others = byFinger.slice(finger + 1).flat();
      return own.some((push) => others.some((other) => dot(push, other) < OPPOSED));
    });
  }

  function margin(): number {
    const [, secondNearest] = fingers.map((finger) => gapBetween(physics, finger, body)).sort((a, b) => a - b);
    return signed(holds(), -secondNearest);
  }

  return { holds, margin, shapes: () => shapesOf(physics.index, body, ...fingers) };
}

export const grasped = declareCondition({
  name: "grasped",
  desc: "Two fingers of a gripper or a hand press on the body from opposite sides.",
  unit: "m",
  args: {
    body: part,
    gripper_prefix: optional(
      name(
        "prefix",
        "The robot, arm or gripper that grasps; by default any. Any other text is the start of the names of geoms or bodies, and one touch of those is enough.",
      ),
    ),
  },
  check({ body, gripper_prefix: holder }, { robots }) {
    if (holder?.member?.grippers.length === 0)
      return { code: "no-gripper", path: ["gripper_prefix"], message: `This ${holder.member.kind} has no gripper.` };
    if (holder || robots.some(({ grippers }) => grippers.length > 0)) return cannotTouch({ body });
    const message = "The robot has no gripper with two fingers. Name them in its robot file, or give gripper_prefix.";
    return { code: "no-gripper", message };
  },
  build({ body, gripper_prefix: holder }, { physics, robots }) {
    if (holder && !holder.member) return touch(physics, holder, body);
    const grippers = holder?.member?.grippers ?? robots.flatMap((robot) => robot.grippers);
    const grasps = grippers.map((gripper) => graspBy(physics, gripper, body));
    return grasps.length === 1 ? grasps[0] : { ...anyOf(grasps), shapes: () => grasps.flatMap((one) => one.shapes()) };
  },
});
