import { add, type Vec3 } from "../../../math/vector.ts";
import { atBody, atSite, noTurn, wxyz } from "../observed.ts";
import { AFTER_ARM } from "../scene.ts";
import { bell, both, closing, FULL, gap, tolerance, X } from "../shaping.ts";
import { atGoal, nearAlong } from "../success.ts";
import type { MetaworldTask } from "../task.ts";
import { box, fixture, HAND_BACK, markGoal, PLACED } from "./common.ts";

/** Metres that the drawer and the window travel. */
const TRAVEL = 0.2;
const SHUT_HANDLE: Vec3 = [0, -0.16, 0.09];
const PUSHED_HANDLE = atBody("drawer_link", noTurn, [0, -0.16, 0.05]);

const DRAWER = {
  scene: "drawer",
  layout: { object: box([-0.1, 0.1], 0.9, 0) },
  fixtures: fixture("drawer"),
  markers: markGoal,
} satisfies Partial<MetaworldTask>;

const WINDOW = {
  scene: "window_horizontal",
  handStart: HAND_BACK,
  fixtures: fixture("window"),
  markers: markGoal,
  success: [nearAlong("x", PLACED)],
} satisfies Partial<MetaworldTask>;

export const SLIDERS = {
  "drawer-open": {
    ...DRAWER,
    objects: [atBody("drawer_link", wxyz("drawer_link"), [0, -0.16, 0])],
    arrange({ object }) {
      const handle = add(object, SHUT_HANDLE);
      return { goal: add(handle, [0, -TRAVEL, 0]), origin: handle };
    },
    success: [atGoal(0.03)],
    reward({ origin, object, goal, hand, startTips }) {
      const weights: Vec3 = [3, 3, 1];
      const hooked = tolerance(gap(hand, object, weights), 0.01, gap(startTips, origin, weights));
      return 5 * (hooked + tolerance(gap(object, goal), 0.02, TRAVEL));
    },
  },

  "drawer-close": {
    ...DRAWER,
    objects: [PUSHED_HANDLE],
    arrange({ object }, scene) {
      scene.put(AFTER_ARM, [-0.15]);
      return { goal: add(object, SHUT_HANDLE), origin: PUSHED_HANDLE.position(scene) };
    },
    success: [atGoal(0.065)],
    reward({ succeeded, origin, object, goal, tips, startTips, grip }) {
      if (succeeded) return FULL;
      const reached = both(closing(gap(startTips, origin), gap(tips, object), 0.005, bell), Math.max(grip, 0));
      return FULL * both(reached, closing(gap(origin, goal), gap(object, goal), PLACED));
    },
  },

  "window-open": {
    ...WINDOW,
    layout: { object: box([-0.1, 0.1], [0.7, 0.9], 0.16) },
    objects: [atSite("handleOpenStart")],
    arrange({ object }, scene) {
      scene.physics.data.qpos[AFTER_ARM] = 0;
      return { goal: add(object, [TRAVEL, 0, 0]), origin: object, landmark: scene.site("handleOpenStart") };
    },
    reward({ origin, landmark, object, goal, tips, startTips }) {
      const reached = closing(gap(startTips, landmark), gap(tips, object), 0.02);
      return FULL * both(reached, closing(gap(origin, goal, X), gap(object, goal, X), PLACED));
    },
  },

  "window-close": {
    ...WINDOW,
    layout: { object: box(0, [0.75, 0.9], 0.2) },
    objects: [atSite("handleCloseStart")],
    arrange({ object }, scene) {
      // Poses are not refreshed, so the first observation still shows the window shut.
      scene.physics.data.qpos[AFTER_ARM] = TRAVEL;
      return { goal: object, origin: add(scene.site("handleCloseStart"), [TRAVEL, 0, 0]) };
    },
    reward({ origin, object, goal, tips, startTips }) {
      const reached = closing(gap(startTips, origin), gap(tips, object), 0.02, bell);
      return FULL * both(reached, closing(gap(origin, goal, X), gap(object, goal, X), PLACED));
    },
  },
} satisfies Record<string, MetaworldTask>;
