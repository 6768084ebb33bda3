import type { ObservationTerm } from "../../env/observer.ts";
import { clamp } from "../../math/portable.ts";
import { copyInto, type Vec3 } from "../../math/vector.ts";
import type { Scene } from "./scene.ts";
import type { MetaworldTask } from "./task.ts";

/** The hand, the opening and two objects. The observation is this frame, the one before it, the goal and any task id. */
const FRAME = 18;
const GOAL = 2 * FRAME;
const TASK_ID = GOAL + 3;
const HAND_LOW: Vec3 = [-0.525, 0.348, -0.0525];
const HAND_HIGH: Vec3 = [0.525, 1.025, 0.7];

export function observedHand(scene: Scene): Vec3 {
  const hand = scene.body("hand");
  for (let axis = 0; axis < 3; axis++) hand[axis] = clamp(hand[axis], HAND_LOW[axis], HAND_HIGH[axis]);
  return hand;
}

function boundOf(hand: Vec3, sign: number): number[] {
  const frame = [...hand, sign, ...new Array<number>(FRAME - 4).fill(sign * Infinity)];
  return [...frame, ...frame, ...new Array<number>(3).fill(sign * Infinity)];
}

export interface StateTerm extends ObservationTerm {
  /** Takes the first observation from the poses as they are, current or not. A hidden goal stays zero. */
  begin(goal: Vec3 | undefined): void;
}

export function stateTerm(scene: Scene, { objects }: MetaworldTask, taskId: readonly number[]): StateTerm {
  const state = scene.physics.allocateMemory(TASK_ID + taskId.length);
  function writeFrame(): void {
    copyInto(state, observedHand(scene));
    state[3] = scene.opening();
    for (let which = 0; which < objects.length; which++) {
      copyInto(state, objects[which].position(scene), 4 + 7 * which);
      copyInto(state, objects[which].turn(scene), 7 + 7 * which);
    }
  }
  return {
    name: "state",
    size: state.length,
    bounds: {
      low: [...boundOf(HAND_LOW, -1), ...taskId.map(() => 0)],
      high: [...boundOf(HAND_HIGH, 1), ...taskId.map(() => 1)],
    },
    begin(goal) {
      writeFrame();
      state.copyWithin(FRAME, 0, FRAME);
      if (goal) state.set(goal, GOAL);
      state.set(taskId, TASK_ID);
    },
    advance() {
      state.copyWithin(FRAME, 0, FRAME);
      writeFrame();
    },
    read: () => state,
  };
}
