import { atGeom } from "../observed.ts";
import { AFTER_ARM } from "../scene.ts";
import { both, closing, FULL, gap, progress, tolerance } from "../shaping.ts";
import { atGoal } from "../success.ts";
import type { MetaworldTask, RewardInputs } from "../task.ts";
import { box, fixture, markGoal, PLACED } from "./common.ts";

/** Pays for coming near the plate, then for sliding it with the fingertips down on it. */
function slideByTouch({ origin, object, goal, tips, startTips }: RewardInputs): number {
  const [left, reach] = [gap(object, goal), gap(tips, object)];
  if (left < PLACED) return FULL;
  if (tips[2] <= 0.03 && reach < 0.07) return 2 + 7 * closing(gap(origin, goal), left, PLACED);
  return 1.5 * closing(gap(startTips, origin), reach, PLACED);
}

/** `slides` are the positions of the plate's two joints. */
function plate(scene: string, slides: readonly number[]): Omit<MetaworldTask, "layout"> {
  return {
    scene,
    objects: [atGeom("puck")],
    arrange({ object, goal }, scene) {
      scene.put(AFTER_ARM, slides);
      return { goal, origin: object };
    },
    markers: markGoal,
    success: [atGoal(0.07)],
    reward: slideByTouch,
  };
}

export const PLATES = {
  "plate-slide": {
    ...plate("plate_slide", [0, 0]),
    layout: { object: box(0, 0.6, 0), goal: box([-0.1, 0.1], [0.85, 0.9], 0) },
    fixtures: ({ goal }) => ({ puck_goal: goal }),
    reward({ origin, object, goal, tips, startTips }) {
      if (gap(object, goal) < PLACED) return FULL;
      const reached = tolerance(gap(tips, object), PLACED, gap(startTips, origin));
      return 8 * both(reached, progress(origin, object, goal, PLACED));
    },
  },
  "plate-slide-side": {
    ...plate("plate_slide_sideway", [0, 0]),
    layout: { object: box(0, 0.6, 0), goal: box([-0.3, -0.25], [0.54, 0.66], 0) },
  },
  "plate-slide-back": {
    ...plate("plate_slide", [0, 0.15]),
    layout: { object: box(0, 0.85, 0), goal: box([-0.1, 0.1], 0.6, 0.015) },
  },
  "plate-slide-back-side": {
    ...plate("plate_slide_sideway", [-0.15, 0]),
    layout: { object: box(-0.25, 0.6, 0), goal: box([-0.05, 0.15], 0.6, 0.015) },
    fixtures: fixture("puck_goal"),
  },
} satisfies Record<string, MetaworldTask>;
