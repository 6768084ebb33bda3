import { add, type Vec3 } from "../../../math/vector.ts";
import { carrying, isAtHand, reachingGrasp } from "../caging.ts";
import type { Layout } from "../layout.ts";
import { atBody, xyzw } from "../observed.ts";
import { AFTER_ARM, type Scene } from "../scene.ts";
import { FULL, gap, progress } from "../shaping.ts";
import { atGoal } from "../success.ts";
import type { MetaworldTask } from "../task.ts";
import { box, HAND_BACK, PLACED } from "./common.ts";

const WEIGHTS: Vec3 = [2, 2, 1];
const AT_MACHINE = box([-0.05, 0.05], [0.7, 0.75], [-0.001, 0.001]);
const AWAY = box([-0.1, 0.1], [0.55, 0.65], [-0.001, 0.001]);

/** The mug's joint comes first here, yet the original stops the velocities that follow the ninth, as it does elsewhere. */
export function putMug(scene: Scene, position: Vec3): Vec3 {
  scene.put(0, position, [AFTER_ARM, AFTER_ARM + 6]);
  return position;
}

/** The machine stands behind the layout's point `atMachine`. */
function moveMug(atMachine: keyof Layout): MetaworldTask {
  const [object, goal] = atMachine === "object" ? [AT_MACHINE, AWAY] : [AWAY, AT_MACHINE];
  return {
    scene: "coffee",
    handStart: HAND_BACK,
    layout: { object, goal, apart: 0.15 },
    objects: [atBody("obj", xyzw("geoms", "mug"))],
    fixtures: (layout) => ({ coffee_machine: add(layout[atMachine], [0, 0.22, 0]) }),
    arrange: ({ object, goal }, scene) => ({ goal, origin: putMug(scene, object) }),
    markers: ({ goal }) => ({ mug_goal: goal }),
    success: [atGoal(0.07)],
    reward(inputs) {
      const { origin, object, goal } = inputs;
      if (gap(object, goal, WEIGHTS) < PLACED) return FULL;
      const grasped = reachingGrasp(inputs, { radius: 0.02, slack: 0.05, effort: 0.7 }, 0.04);
      return carrying(grasped, progress(origin, object, goal, PLACED, WEIGHTS), isAtHand(inputs, 0.04));
    },
  };
}

export const COFFEE = { "coffee-pull": moveMug("object"), "coffee-push": moveMug("goal") };
