import { together } from "../../../env/hooks.ts";
import { jointPosition } from "../../../env/scene/placement.ts";
import { exp, ln, square } from "../../../math/portable.ts";
import { distance, inner } from "../../../math/vector.ts";
import { body, container, containerBox, joint, particles, weight } from "../arguments.ts";
import { boxAround, depthInside } from "../conditions/containment.ts";
import { travelShapes } from "../conditions/joint.ts";
import { declareTerm } from "../declaration.ts";
import { condition, number, optional, withDefault } from "../value-type.ts";

export const distanceNeg = declareTerm({
  name: "distance_neg",
  desc: "−weight × the distance between the origins of two bodies.",
  args: { body_a: body, body_b: body, weight },
  signs: ({ weight }) => [-weight],
  build: ({ body_a, body_b, weight }, { physics }) => ({
    value: () => -weight * distance(body_a.position(physics), body_b.position(physics)),
    shapes: () => [{ kind: "segment", from: body_a.position(physics), to: body_b.position(physics) }],
  }),
});

export const jointProgress = declareTerm({
  name: "joint_progress",
  desc: "weight × the joint's change in this step; with `target`, −weight × its distance from the target.",
  args: { joint, target: optional(number("m or rad", "The position to reach.")), weight },
  signs: ({ target, weight }) => (target === undefined ? [-weight, weight] : [-weight]),
  build({ joint, target, weight }, { physics }) {
    if (target !== undefined) {
      return {
        value: () => -weight * Math.abs(jointPosition(physics, joint) - target),
        shapes: () => travelShapes(physics, joint, target),
      };
    }
    const beforeAndAfter = physics.allocateMemory(2);
    return {
      start() {
        beforeAndAfter.fill(jointPosition(physics, joint));
      },
      advance() {
        beforeAndAfter[0] = beforeAndAfter[1];
        beforeAndAfter[1] = jointPosition(physics, joint);
      },
      value: () => weight * (beforeAndAfter[1] - beforeAndAfter[0]),
      shapes: () => [{ kind: "body", body: physics.index.joints[joint].body }],
    };
  },
});

export const particlesInsideFraction = declareTerm({
  name: "particles_inside_fraction",
  desc: "weight × the share of the particles within a box around the container.",
  args: { particles, container, ...containerBox, weight },
  signs: ({ weight }) => [weight],
  build: (args, { physics }) => ({
    value() {
      const inside = args.particles.filter((particle) => depthInside(physics, particle, args.container, args) >= 0);
      return (args.weight * inside.length) / args.particles.length;
    },
    shapes: () => [boxAround(physics, args.container, args)],
  }),
});

export const constant = declareTerm({
  name: "constant",
  desc: "The same value at every step.",
  args: { value: number("", "The value.") },
  signs: ({ value }) => [value],
  build: ({ value }) => ({ value: () => value, shapes: () => [] }),
});

export const controlCost = declareTerm({
  name: "control_cost",
  desc: "−weight × the sum of the squares of the action, after it is clipped to its space.",
  args: { weight },
  signs: ({ weight }) => [-weight],
  build: ({ weight }, { action: { clipped } }) => ({
    value: () => -weight * inner(clipped, 0, clipped, 0, clipped.length),
    shapes: () => [],
  }),
});

export const indicator = declareTerm({
  name: "indicator",
  desc: "weight where the condition holds, otherwise 0.",
  args: { condition: condition("What is paid for."), weight },
  signs: ({ weight }) => [weight],
  build({ condition, weight }, stage) {
    const paidFor = condition.build(stage);
    return { ...together([paidFor]), value: () => (paidFor.holds() ? weight : 0), shapes: () => [] };
  },
});

export const tolerance = declareTerm({
  name: "tolerance",
  desc: "weight where the condition holds, falling towards 0 along a bell curve as the condition's margin grows negative.",
  args: {
    condition: condition("The bounds, such as `distance_less_than`."),
    margin: number("as the condition", "The shortfall at which the term is down to `value_at_margin`.", { above: 0 }),
    value_at_margin: withDefault(0.1, number("", "The share of the weight paid there.", { above: 0, below: 1 })),
    weight,
  },
  signs: ({ weight }) => [weight],
  build({ condition, margin, value_at_margin, weight }, stage) {
    const bounds = condition.build(stage);
    const decay = ln(value_at_margin);
    return {
      ...together([bounds]),
      value: () => weight * exp(decay * square(Math.min(bounds.margin(), 0) / margin)),
      shapes: () => [],
    };
  },
});
