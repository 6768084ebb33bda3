// Uses the shut fingers as a peg in the slot between the door and its handle, and carries the peg round the hinge.
import { apart, CLOSE, descend, type Observation, type Point, shift, steer, view } from "./steering.ts";

/** The goal is at (−0.3, −0.45) from the safe's centre, and the hinge at (−0.185, −0.1). */
const GOAL_TO_HINGE = [0.115, 0.35, 0] as const;
/** From the hinge, along the shut door and out of it: the handle's centre, and the middle of the slot behind its bar. */
const HANDLE = [0.376, -0.107];
const SLOT = [0.39, -0.054];
/** The door's top edge is 12 cm above the handle, and the fingertips are 4.5 cm below the wrist. */
const OVER_DOOR = 0.17;
/** Radians by which the peg leads the door. */
const LEAD = 0.15;

export function act(observation: Observation): number[] {
  const { hand, object, goal } = view(observation);
  const hinge = shift(goal, ...GOAL_TO_HINGE);
  const opened = Math.atan2(object[1] - hinge[1], object[0] - hinge[0]) - Math.atan2(HANDLE[1], HANDLE[0]);

  function slotAt(angle: number): Point {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return shift(hinge, cos * SLOT[0] - sin * SLOT[1], sin * SLOT[0] + cos * SLOT[1], 0);
  }

  const slot = slotAt(opened);
  const isIn = hand[2] - slot[2] < 0.05 && apart(hand, slot) < 0.07;
  return (isIn ? undefined : descend(hand, slot, OVER_DOOR, 0.025, CLOSE)) ?? steer(hand, slotAt(opened - LEAD), CLOSE);
}
