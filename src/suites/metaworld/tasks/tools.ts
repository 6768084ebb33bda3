import { add, type Vec3 } from "../../../math/vector.ts";
import { grasp, isCarried } from "../caging.ts";
import { SUBSTEPS } from "../hand.ts";
import { atBody, atSite, noTurn, xyzw } from "../observed.ts";
import type { Scene } from "../scene.ts";
import {
  alignment,
  atHeight,
  both,
  clearance,
  closing,
  FULL,
  funnel,
  gap,
  progress,
  tolerance,
  XY,
} from "../shaping.ts";
import { atGoal, beyond, GOAL, jointPast, near, nearAlong, OBJECT, ORIGIN, presses, SECOND, site } from "../success.ts";
import type { MetaworldTask, Start } from "../task.ts";
import { box, HAND_BACK, markGoal, PLACED } from "./common.ts";
import { alongHandle, HANDLE_CAGE, LYING_ACROSS, lifting } from "./wielding.ts";

const STICK = atBody("stick", xyzw("bodies", "stick"));
const STICK_END = site("stick_end");
const FLASK = atSite("insertion", noTurn, [0, 0.09, 0]);
/** Metres from the goal at which the flask has arrived. */
const ARRIVED = 0.12;
/** How far the stick's end may be from the middle of the flask's handle, once it is through. */
const THREADED = { y: 0.04, z: 0.06 };
const FLASK_SLIDES = 16;

/** The landmark is the flask's base. Its slides come one later in `qpos` than in `qvel`; the original overlooks that. */
function layOutStick(scene: Scene, stick: Vec3, slides: readonly number[], goal: Vec3): Start {
  const origin = scene.putObject(atHeight(stick, 0.02));
  scene.put(FLASK_SLIDES, slides, [FLASK_SLIDES, FLASK_SLIDES + 2]);
  return { goal, origin, landmark: scene.body("object") };
}

function isThreaded(end: Vec3, handle: Vec3): boolean {
  return (
    end[0] >= handle[0] && Math.abs(end[1] - handle[1]) <= THREADED.y && Math.abs(end[2] - handle[2]) <= THREADED.z
  );
}

export const TOOLS = {
  hammer: {
    scene: "hammer",
    handStart: HAND_BACK,
    layout: { object: box([-0.1, 0.1], [0.4, 0.5], 0) },
    objects: [atBody("hammer"), atBody("nail_link")],
    arrange: ({ object }, scene) => ({ goal: scene.site("goal"), origin: scene.putObject(object) }),
    success: [jointPast("NailSlideJoint", "above", 0.09)],
    reward(inputs) {
      const aimed = lifting(add(inputs.object, [0.16, 0.06, 0]), inputs.goal);
      const grasped = grasp(alongHandle(inputs, 0.14), HANDLE_CAGE);
      const shaped = (2 * grasped + 6 * aimed) * alignment(inputs.turn, [1, 0, 0, 0], 0.4);
      // A nail that was driven in without the hammer earns no more.
      return inputs.succeeded && shaped > 5 ? FULL : shaped;
    },
  },

  "box-close": {
    scene: "box",
    layout: { object: box([-0.05, 0.05], [0.5, 0.55], 0.02), goal: box([-0.1, 0.1], [0.7, 0.8], 0.133), apart: 0.25 },
    objects: [atBody("top_link")],
    fixtures: ({ goal }) => ({ boxbody: atHeight(goal, 0) }),
    arrange({ object, goal }, scene) {
      scene.physics.step(SUBSTEPS);
      return { goal, origin: scene.putObject(object) };
    },
    markers: markGoal,
    success: [atGoal(0.08)],
    reward({ succeeded, hand, object, goal, grip, turn }) {
      const level = alignment(turn, LYING_ACROSS, 0.2);
      if (succeeded) return FULL * level;
      const lid = add(object, [0, 0, 0.02]);
      const floor = funnel(gap(hand, lid, XY), 0.02, 0.04, 0.4);
      const ready = both(clearance(hand[2], floor, floor / 2), tolerance(gap(hand, lid), 0.02, 0.5));
      const placed = 0.2 * Number(lid[2] > 0.04) + 0.8 * tolerance(gap(lid, goal, [1, 1, 3]), PLACED, 0.25);
      return (2 * both((grip + 1) / 2, ready) + 8 * placed) * level;
    },
  },

  "stick-push": {
    scene: "stick_obj",
    layout: {
      object: box([-0.08, -0.03], [0.58, 0.62], [0, 0.001]),
      goal: box([0.399, 0.401], [0.55, 0.6], [0.1319, 0.1321]),
      apart: 0.1,
    },
    objects: [STICK, FLASK],
    arrange: ({ object, goal }, scene) =>
      layOutStick(scene, object, [0, 0], atHeight(goal, scene.site("insertion")[2])),
    markers: markGoal,
    success: [
      near(SECOND, GOAL, ARRIVED),
      beyond("z", OBJECT, ORIGIN, 0.01),
      presses("leftpad_geom", "objGeom"),
      presses("rightpad_geom", "objGeom"),
    ],
    reward(inputs) {
      const { scene, origin, landmark, goal } = inputs;
      const held = { ...inputs, object: add(inputs.object, [0.015, 0, 0]) };
      if (!isCarried(held, 0.02)) return grasp(held, { radius: 0.04, slack: 0.01 });
      const left = gap(FLASK.position(scene), goal);
      if (left <= ARRIVED) return FULL;
      const stickPlaced = closing(gap(origin, goal), gap(held.object, goal), ARRIVED);
      return 2 + 5 * stickPlaced + 3 * closing(gap(landmark, goal), left, ARRIVED);
    },
  },

  "stick-pull": {
    scene: "stick_obj",
    handLow: [-0.5, 0.35, 0.05],
    layout: {
      object: box([-0.1, 0], [0.55, 0.65], [0, 0.001]),
      goal: box([0.35, 0.45], [0.45, 0.55], [0.0199, 0.0201]),
      apart: 0.1,
    },
    objects: [STICK, atSite("insertion")],
    arrange: ({ object, goal }, scene) => layOutStick(scene, object, [0, 0.09], atHeight(goal, 0.02)),
    markers: markGoal,
    success: [
      near(SECOND, GOAL, ARRIVED),
      beyond("x", STICK_END, SECOND),
      nearAlong("y", THREADED.y, STICK_END, SECOND),
      nearAlong("z", THREADED.z, STICK_END, SECOND),
    ],
    reward(inputs) {
      const { scene, origin, landmark, object, goal } = inputs;
      const handle = scene.site("insertion");
      const [toFlask, weights]: Vec3[] = [
        [0.05, 0, 0],
        [1, 1, 2],
      ];
      const flask = add(handle, toFlask);
      const brought = tolerance(gap(object, flask, weights), PLACED, gap(origin, add(landmark, toFlask), weights));
      // The original scales this grasp by where the flask began, not the stick.
      if (!isCarried(inputs, 0.02))
        return both(grasp({ ...inputs, origin: landmark }, { radius: 0.014, slack: 0.01 }), brought);
      if (!isThreaded(scene.site("stick_end"), handle)) return 1 + 6 * brought;
      if (inputs.succeeded) return FULL;
      return 6 + brought + 2 * progress(origin, object, goal, PLACED) + progress(landmark, flask, goal, PLACED);
    },
  },
} satisfies Record<string, MetaworldTask>;
