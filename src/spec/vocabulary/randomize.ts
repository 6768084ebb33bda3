import { bodyFrame } from "../../env/scene/frame.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import { editPose, poseOf } from "../../env/scene/placement.ts";
import type { Stage } from "../../env/stage.ts";
import { fromAxisAngle, multiply, quatAt, rotate } from "../../math/quaternion.ts";
import type { Rng } from "../../math/rng.ts";
import { add, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { travelShapes } from "./conditions/joint.ts";
import {
  type ArgumentFault,
  type Bound,
  type Declaration,
  declarer,
  type Fields,
  type StartStep,
  type ValueType,
} from "./declaration.ts";
import {
  editsModel,
  faultOfTarget,
  faultOfValue,
  jointsOf,
  quantitiesOf,
  TARGETS,
  VECTOR_TARGETS,
} from "./quantities.ts";
import { ROTATION_DRAW } from "./rotation-draw.ts";
import { reversedSpan } from "./span.ts";
import { either, flag, list, number, optional, vector } from "./value-type.ts";

type Amount = number | Vec3;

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

function amount(desc: string, min?: number): ValueType<Amount> {
  const unit = "as the target";
  return either(
    number(unit, `${desc} For \`body\`, \`ball\`, \`velocity\` and \`spin\`, three numbers.`, { min }),
    vector(unit, desc, { min }),
  );
}

function elements(amount: Amount): number[] {
  return typeof amount === "number" ? [amount] : amount;
}

function checkTarget(
  args: Shared,
  scene: SceneFacts,
  amounts: [path: (string | number)[], Amount][],
): ArgumentFault | undefined {
  const keys = Object.keys(TARGETS) as (keyof typeof TARGETS)[];
  const [target, second] = keys.filter((key) => args[key] !== undefined);
  if (!target || second) {
    const message = `Name exactly one of ${keys.join(", ")}.`;
    return second ? { code: "conflicting-keys", path: [second], message } : { code: "missing-key", message };
  }
  const unfit = faultOfTarget(args, scene);
  if (unfit) return unfit;
  const stray = (["yaw", "min_separation"] as const).find((key) => args[key] !== undefined && target !== "body");
  if (stray) return { code: "conflicting-keys", path: [stray], message: `${stray} goes with body.` };
  const isVector = VECTOR_TARGETS.includes(target);
  const misshapen = amounts.find(([, amount]) => Array.isArray(amount) !== isVector);
  const subject = target === "body" ? "A body's position" : target;
  const message = `${subject} needs ${isVector ? "three numbers: [x, y, z]" : "one number"}.`;
  return reversedSpan({ yaw: args.yaw }) ?? (misshapen && { code: "bad-type", path: misshapen[0], message });
}

/** Checks the ends of what can be drawn against what the target can be. */
function checkEnds(
  args: Shared,
  scene: SceneFacts,
  ends: [path: (string | number)[], Amount][],
): ArgumentFault | undefined {
  if (args.relative) return undefined;
  for (const [path, value] of ends) {
    const problem = typeof value === "number" && faultOfValue(args, scene, value);
    if (problem) return { ...problem, path };
  }
  return undefined;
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
  const { friction, relative } = args;
  const quantities = quantitiesOf(args, physics, { relative, clamps: relative || !!distribution.isUnbounded });
  const drawn = (): number[] => quantities.flatMap((quantity) => quantity.read());
  const least = distribution.spans.flat(2).reduce((a, b) => Math.min(a, b));
  return {
    apply(rng) {
      for (const quantity of quantities) quantity.write(distribution.draw(rng));
    },
    editsModel: editsModel(args),
    draw: {
      drawn: hasWidth(distribution) ? drawn : undefined,
      friction: friction && { part: friction, least: Math.max(0, least + (relative ? Math.min(...drawn()) : 0)) },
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
      return checkTarget(args, scene, ends) ?? reversal ?? checkEnds(args, scene, ends);
    },
    build(args, stage) {
      const [low, high] = [elements(args.low), elements(args.high)];
      const draw = (rng: Rng): number[] => low.map((least, axis) => rng.uniform(least, high[axis]));
      return randomize(args, stage, { draw, spans: [[low, high]] });
    },
  }),
  declare({
    name: "normal",
    desc: "Draws from a bell curve, cut off at a joint's range and at 0 for what cannot be negative.",
    args: { ...SHARED, mean: amount("The mean."), std: amount("The standard deviation.", 0) },
    check: (args, scene) =>
      checkTarget(args, scene, [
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
      return checkTarget(args, scene, values) ?? checkEnds(args, scene, values);
    },
    build(args, stage) {
      const values = args.values.map(elements);
      const draw = (rng: Rng): number[] => values[rng.integer(values.length)];
      return randomize(args, stage, { draw, spans: values.map((value) => [value, value]) });
    },
  }),
  ROTATION_DRAW,
];
