// The costs and rewards that make a gait smooth.
import { shapesOf } from "../../../env/clause.ts";
import { areTouching, partWhere } from "../../../env/scene/part.ts";
import { square } from "../../../math/portable.ts";
import { weight } from "../arguments.ts";
import { cannotTouch } from "../conditions/contact.ts";
import { declareTerm } from "../declaration.ts";
import { names, number, optional, withDefault } from "../value-type.ts";

export const actionRate = declareTerm({
  name: "action_rate",
  desc: "−weight × the sum of the squares of the clipped action's change in this step. Before the first, it is zeros.",
  args: { weight },
  signs: ({ weight }) => [-weight],
  build: ({ weight }, { action: { clipped, before } }) => ({
    value() {
      let total = 0;
      for (let at = 0; at < clipped.length; at++) total += square(clipped[at] - before[at]);
      return -weight * total;
    },
    shapes: () => [],
  }),
});

export const torqueCost = declareTerm({
  name: "torque_cost",
  desc: "−weight × the sum of the squares of what the actuators exert on the joints at the step's end, in N·m or N.",
  args: { weight, joints: optional(names("joint", "By default, every joint of the scene.")) },
  signs: ({ weight }) => [-weight],
  build({ weight, joints }, { physics }) {
    const dofs = joints?.map((joint) => physics.index.joints[joint].dofAddress) ?? [...Array(physics.index.nv).keys()];
    return {
      value() {
        const torques = physics.data.qfrc_actuator;
        let total = 0;
        for (let at = 0; at < dofs.length; at++) total += square(torques[dofs[at]]);
        return -weight * total;
      },
      shapes: () => [],
    };
  },
});

export const feetAirTime = declareTerm({
  name: "feet_air_time",
  desc: "For each foot that lands in this step, weight × (the time since it last touched − threshold). A foot touches what is not of its own tree of bodies.",
  args: {
    feet: names("part", "The feet: bodies or geoms."),
    threshold: withDefault(0.5, number("s", "A shorter stride costs, and a longer one pays.", { min: 0 })),
    weight,
  },
  check({ feet }) {
    const faults = feet.map((foot) => cannotTouch({ foot }));
    const place = faults.findIndex(Boolean);
    return faults[place] && { ...faults[place], path: ["feet", place] };
  },
  signs: ({ threshold, weight }) => [weight, -weight * threshold],
  build({ feet, threshold, weight }, { physics, controlPeriod }) {
    const { index } = physics;
    const rootOf = (geom: number): number => physics.model.body_rootid[index.geoms[geom].body];
    const grounds = feet.map(({ geoms }) => partWhere(index, (_, geom) => rootOf(geom) !== rootOf(geoms[0])));
    const [stepsAloft, paid] = [physics.allocateMemory(feet.length), physics.allocateMemory(1)];
    return {
      start() {
        stepsAloft.fill(0);
        paid[0] = 0;
      },
      advance() {
        paid[0] = 0;
        for (let foot = 0; foot < feet.length; foot++) {
          const touches = areTouching(physics, feet[foot], grounds[foot]);
          if (touches && stepsAloft[foot] > 0) paid[0] += (stepsAloft[foot] + 1) * controlPeriod - threshold;
          stepsAloft[foot] = touches ? 0 : stepsAloft[foot] + 1;
        }
      },
      value: () => weight * paid[0],
      shapes: () => shapesOf(index, ...feet),
    };
  },
});
