import { HAND_START } from "../hand.ts";
import type { LayoutRule } from "../layout.ts";
import { PUCK } from "../observed.ts";
import { FULL, progress } from "../shaping.ts";
import { GOAL, near, TIPS } from "../success.ts";
import type { MetaworldTask } from "../task.ts";
import { asDrawn, markGoal, OPEN_TABLE, PLACED, WALLED_TABLE } from "./common.ts";

function reach(scene: string, layout: LayoutRule): MetaworldTask {
  return {
    scene,
    layout,
    objects: [PUCK],
    arrange: asDrawn,
    markers: markGoal,
    success: [near(TIPS, GOAL, PLACED)],
    reward: ({ tips, goal }) => FULL * progress(HAND_START, tips, goal, PLACED),
  };
}

export const REACHING = {
  reach: reach("reach_v3", OPEN_TABLE),
  "reach-wall": reach("reach_wall_v3", WALLED_TABLE),
};
