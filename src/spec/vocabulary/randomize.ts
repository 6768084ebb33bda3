import type { Draw } from "../../env/clause.ts";
import { bodyFrame } from "../../env/scene/frame.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import { editPose, jointPosition, placeJoint, poseOf } from "../../env/scene/placement.ts";
import type { Stage } from "../../env/stage.ts";
import { clamp } from "../../math/portable.ts";
import { fromAxisAngle, multiply, quatAt, rotate } from "../../math/quaternion.ts";
import type { Rng } from "../../math/rng.ts";
import { add, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { JointEntry } from "../../physics/scene-index.ts";
import { cannotTouch } from "./conditions/contact.ts";
import { travelShapes } from "./conditions/joint.ts";
import {
  type ArgumentFault,
  type Bound,
  type Declaration,
  declarer,
  type Fields,
  type ValueType,
} from "./declaration.ts";
import { either, flag, list, name, names, number, optional, vector } from "./value-type.ts";

/** One step of `init_state`. */
export interface StartStep {
  apply(rng: Rng): void;
  /** The body that it places, and how far in x and y that must be from the other placed bodies. */
  placed?: { body: number; separation: number };
  draw?: Draw;
}

type Amount = number | Vec3;

const TARGETS = {
  joint: optional(name("joint", "Draws this joint's position, in m or rad.")),
  joints: optional(names("joint", "Draws each of these joints' positions on its own.")),
  body: optional(name("body", "Draws this body's position in its parent's frame, in m.")),
  mass: optional(name("body", "Draws this body's mass, in kg. Its inertia follows.")),
  friction: optional(name("part", "Draws the sliding friction of this body's geoms, or of this geom.")),
  damping: optional(name("joint", "Draws this joint's damping.")),
};

const SHARED = {
  ...TARGETS,
  relative: flag(false, "Whether the draw is added to the current value."),
  yaw: optional(
    list(number("rad", "A turn about z.", { min: -6.3, max: 6.3 }), "The range of a uniform turn of `body` about z.", {
      length: 2,
    }),
  ),
  min_separation: optional(number("m", "How far `body` stays from the other placed bodies, in x and y.", { min: 0 })),
};
type Shared = Bound<typeof SHARED>;

/** Of a normal distribution's mass, 95% lies within this many deviations. */
const DRAWN_DEVIATIONS = 2;
/** A normal draw of a mass is cut off here, in kg, because the engine needs a positive one. */
const LIGHTEST = 1e-6;

function amount(desc: string, min?: number): ValueType<Amount> {
  const unit = "as the target";
  return either(number(unit, `${desc} For \`body\`, three numbers.`, { min }), vector(unit, desc, { min }));
}

function elements(amount: Amount): number[] {
  return typeof amount === "number" ? [amount] : amount;
}

function checkTarget(args: Shared, amounts: [path: (string | number)[], Amount][]): ArgumentFault | undefined {
  const keys = Object.keys(TARGETS) as (keyof typeof TARGETS)[];
  const [target, second] = keys.filter((key) => args[key] !== undefined);
  if (!target || second) {
    const message = `Name exactly one of ${keys.join(", ")}.`;
    return second ? { code: "conflicting-keys", path: [second], message } : { code: "missing-key", message };
  }
  if (args.body === 0 || args.mass === 0)
    return { code: "wrong-kind", path: [target], message: "The world cannot be changed." };
  const frictionless = args.friction && cannotTouch({ friction: args.friction });
  if (frictionless) return frictionless;
  const stray = (["yaw", "min_separation"] as const).find((key) => args[key] !== undefined && target !== "body");
  if (stray) return { code: "conflicting-keys", path: [stray], message: `${stray} goes with body.` };
  if (args.yaw && args.yaw[0] > args.yaw[1])
    return { code: "bad-range", path: ["yaw"], message: "The range is reversed." };
  const misshapen = amounts.find(([, amount]) => Array.isArray(amount) !== (target === "body"));
  const message =
    target === "body" ? "A body's position needs three numbers: [x, y, z]." : `${target} needs one number.`;
  return misshapen && { code: "bad-type", path: misshapen[0], message };
}

export function outsideRange(
  { name, range }: JointEntry,
  value: number,
): (ArgumentFault & { severity: "warning" }) | undefined {
  if (!range || (value >= range[0] && value <= range[1])) return undefined;
  const message = `${value} is outside the range of "${name}", ${range[0]} to ${range[1]}; its limit will push it back.`;
  return { severity: "warning", code: "outside-joint-range", message };
}

/** Checks the ends of what can be drawn against what the target can be. */
function checkEnds(
  args: Shared,
  { index }: SceneFacts,
  ends: [path: (string | number)[], Amount][],
): ArgumentFault | undefined {
  if (args.relative) return undefined;
  for (const [path, value] of ends) {
    if (typeof value !== "number") continue;
    if (args.mass !== undefined && value <= 0)
      return { code: "out-of-range", path, message: "A mass must be above 0." };
    if ((args.friction || args.damping !== undefined) && value < 0) {
      return { code: "out-of-range", path, message: "Friction and damping cannot be negative." };
    }
    for (const joint of jointsOf(args)) {
      const problem = outsideRange(index.joints[joint], value);
      if (problem) return { ...problem, path };
    }
  }
  return undefined;
}

function jointsOf({ joint, joints }: Shared): number[] {
  return joints ?? (joint === undefined ? [] : [joint]);
}

interface Distribution {
  draw(rng: Rng): number[];
  /** Boxes that cover what is drawn, for the viewport. */
  spans: [low: number[], high: number[]][];
  /** Whether draws can fall anywhere, so that they must be kept within a joint's range. */
  isUnbounded?: boolean;
}

function hasWidth({ spans }: Distribution): boolean {
  return new Set(spans.flat().map(String)).size > 1;
}

function placeBody(physics: Physics, body: number, args: Shared, distribution: Distribution): StartStep {
  const { draw, spans } = distribution;
  const varies = hasWidth(distribution) || args.yaw?.[0] !== args.yaw?.[1];
  const origin = physics.allocateMemory(3);
  return {
    placed: { body, separation: args.min_separation ?? 0 },
    apply(rng) {
      editPose(physics, body, ({ position, quat }) => {
        if (args.relative) origin.set(position);
        position.set(add(vec3At(origin, 0), draw(rng) as Vec3));
        if (args.yaw)
          quat.set(multiply(fromAxisAngle([0, 0, 1], rng.uniform(args.yaw[0], args.yaw[1])), quatAt(quat, 0)));
      });
    },
    draw: {
      drawn: varies ? () => Object.values(poseOf(physics, body)).flatMap((values) => [...values]) : undefined,
      shapes() {
        const parent = bodyFrame(physics.index.bodies[body].parent);
        const quat = parent.quat(physics);
        return (spans as [Vec3, Vec3][]).map(([low, high]) => {
          const middle = add(vec3At(origin, 0), scale(add(low, high), 0.5));
          const center = add(parent.position(physics), rotate(quat, middle));
          return { kind: "box", center, halfSize: scale(subtract(high, low), 0.5), quat };
        });
      },
    },
  };
}

function randomize(args: Shared, { physics }: Stage, distribution: Distribution): StartStep {
  if (args.body !== undefined) return placeBody(physics, args.body, args, distribution);
  const { index, data, model } = physics;
  const { mass, friction, damping, relative } = args;
  const next = (value: number, current: number): number => (relative ? current + value : value);
  const drawn = (): number[] => [
    ...jointsOf(args).map((joint) => jointPosition(physics, joint)),
    ...(mass === undefined ? [] : [model.body_mass[mass]]),
    ...(friction?.geoms ?? []).map((geom) => model.geom_friction[3 * geom]),
    ...(damping === undefined ? [] : [model.dof_damping[index.joints[damping].dofAddress]]),
  ];
  const least = distribution.spans.flat(2).reduce((a, b) => Math.min(a, b));
  return {
    apply(rng) {
      for (const joint of jointsOf(args)) {
        const { qposAddress, range } = index.joints[joint];
        const position = next(distribution.draw(rng)[0], data.qpos[qposAddress]);
        placeJoint(
          physics,
          joint,
          range && (relative || distribution.isUnbounded) ? clamp(position, ...range) : position,
        );
      }
      if (mass !== undefined) {
        const before = model.body_mass[mass];
        const after = Math.max(LIGHTEST, next(distribution.draw(rng)[0], before));
        model.body_mass[mass] = after;
        if (before > 0) model.body_inertia.set(scale(vec3At(model.body_inertia, mass), after / before), 3 * mass);
        physics.updateConstants();
      }
      if (friction) {
        const [value] = distribution.draw(rng);
        for (const geom of friction.geoms)
          model.geom_friction[3 * geom] = Math.max(0, next(value, model.geom_friction[3 * geom]));
      }
      if (damping !== undefined) {
        const dof = index.joints[damping].dofAddress;
        model.dof_damping[dof] = Math.max(0, next(distribution.draw(rng)[0], model.dof_damping[dof]));
      }
    },
    draw: {
      drawn: hasWidth(distribution) ? drawn : undefined,
      friction: friction && { part: friction, least: Math.max(0, next(least, Math.min(...drawn()))) },
      shapes: () =>
        (relative ? [] : jointsOf(args)).flatMap((joint) =>
          distribution.spans
            .flat(2)
            .flatMap((end) => travelShapes(physics, joint, end).filter(({ kind }) => kind !== "body")),
        ),
    },
  };
}

function declare<F extends Fields>(declaration: Declaration<StartStep, F>): Declaration<StartStep> {
  return declarer<StartStep>()(declaration);
}

export const DISTRIBUTIONS: readonly Declaration<StartStep>[] = [
  declare({
    name: "uniform",
    desc: "Draws evenly between `low` and `high`.",
    args: { ...SHARED, low: amount("The least value."), high: amount("The greatest value.") },
    check(args, scene) {
      const ends: [string[], Amount][] = [
        [["low"], args.low],
        [["high"], args.high],
      ];
      const isReversed = elements(args.low).some((low, axis) => low > elements(args.high)[axis]);
      const reversal = isReversed ? { code: "bad-range", path: ["high"], message: "high is below low." } : undefined;
      return checkTarget(args, ends) ?? reversal ?? checkEnds(args, scene, ends);
    },
    build(args, stage) {
      const [low, high] = [elements(args.low), elements(args.high)];
      const draw = (rng: Rng): number[] => low.map((least, axis) => rng.uniform(least, high[axis]));
      return randomize(args, stage, { draw, spans: [[low, high]] });
    },
  }),
  declare({
    name: "normal",
    desc: "Draws from a bell curve, cut off at a joint's range and at 0 for mass, friction and damping.",
    args: { ...SHARED, mean: amount("The mean."), std: amount("The standard deviation.", 0) },
    check: (args, scene) =>
      checkTarget(args, [
        [["mean"], args.mean],
        [["std"], args.std],
      ]) ?? checkEnds(args, scene, [[["mean"], args.mean]]),
    build(args, stage) {
      const [mean, std] = [elements(args.mean), elements(args.std)];
      const at = (deviations: number): number[] => mean.map((middle, axis) => middle + deviations * std[axis]);
      const draw = (rng: Rng): number[] => mean.map((middle, axis) => rng.normal(middle, std[axis]));
      return randomize(args, stage, {
        draw,
        spans: [[at(-DRAWN_DEVIATIONS), at(DRAWN_DEVIATIONS)]],
        isUnbounded: true,
      });
    },
  }),
  declare({
    name: "choice",
    desc: "Draws one of `values`, each as likely as the others.",
    args: { ...SHARED, values: list(amount("A value."), "What can be drawn.", { nonEmpty: true }) },
    check(args, scene) {
      const values = args.values.map((value, place): [(string | number)[], Amount] => [["values", place], value]);
      return checkTarget(args, values) ?? checkEnds(args, scene, values);
    },
    build(args, stage) {
      const values = args.values.map(elements);
      const draw = (rng: Rng): number[] => values[rng.integer(values.length)];
      return randomize(args, stage, { draw, spans: values.map((value) => [value, value]) });
    },
  }),
];
