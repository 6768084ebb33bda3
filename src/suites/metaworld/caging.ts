// Shares for having the gripper around an object. Its fingers close along the world's y axis.
import { clamp } from "../../math/portable.ts";
import type { Vec3 } from "../../math/vector.ts";
import { both, closing, gap, tolerance } from "./shaping.ts";
import type { RewardInputs } from "./task.ts";

const XZ: Vec3 = [1, 0, 1];
/** Metres from the object within which a finger pad counts as beside it, unless a task says otherwise. */
const PAD_REACH = 0.05;

export interface Cage {
  /** Half the object's width: a pad that is nearer than this has missed it. */
  radius: number;
  pad?: number;
  /** How far the fingertips may be from the object in x and z. */
  slack: number;
  /** The grip that counts as closed. */
  effort?: number;
}

function inBand(value: number, low: number, high: number, margin: number): number {
  return tolerance(Math.max(low - value, value - high), 0, margin);
}

function padPlaces({ scene }: RewardInputs): [left: number, right: number] {
  return [scene.body("leftpad")[1], scene.body("rightpad")[1]];
}

function centred({ tips, startTips, origin, object }: RewardInputs, slack: number): number {
  return tolerance(gap(tips, object, XZ), slack, gap(startTips, origin, XZ) - slack);
}

/** Each pad is the right distance from the object, on whichever side. */
function caged(inputs: RewardInputs, { radius, pad = PAD_REACH, slack }: Cage): number {
  const { object, origin } = inputs;
  const [left, right] = padPlaces(inputs).map((y) =>
    inBand(Math.abs(y - object[1]), radius, pad, Math.abs(Math.abs(y - origin[1]) - pad)),
  );
  return both(both(left, right), centred(inputs, slack));
}

/** Each pad is from `nearest` to `farthest` from the object, on its own side. */
function straddled(inputs: RewardInputs, nearest: number, farthest: number): number {
  const [left, right] = padPlaces(inputs);
  const share = (offset: number): number => inBand(offset, nearest, farthest, Math.abs(Math.abs(offset) - PAD_REACH));
  return both(share(left - inputs.object[1]), share(inputs.object[1] - right));
}

function closedOn(caging: number, grip: number, effort = 1): number {
  return caging > 0.97 ? both(caging, clamp(grip / effort, 0, 1)) : 0;
}

/** Pays only for closing on a caged object. */
export function strictGrasp(inputs: RewardInputs, cage: Cage): number {
  return closedOn(caged(inputs, cage), inputs.grip, cage.effort);
}

/** Half for caging, half for closing. */
export function grasp(inputs: RewardInputs, cage: Cage): number {
  const caging = caged(inputs, cage);
  return (caging + closedOn(caging, inputs.grip, cage.effort)) / 2;
}

/** Half for coming within `reach`, half for closing. */
export function reachingGrasp(inputs: RewardInputs, cage: Cage, reach: number): number {
  const { tips, startTips, object, origin } = inputs;
  return (closing(gap(startTips, origin), gap(tips, object), reach) + strictGrasp(inputs, cage)) / 2;
}

/** As `grasp`, with each pad on its own side. */
export function sidedGrasp(inputs: RewardInputs, { radius, slack }: Cage): number {
  const caging = both(straddled(inputs, radius, PAD_REACH), centred(inputs, slack));
  return (caging + closedOn(caging, inputs.grip)) / 2;
}

/** Half for caging, half for pads that are within `play` of the object, whatever the action. */
export function snugGrasp(inputs: RewardInputs, { radius, slack }: Cage, play: number): number {
  const caging = both(straddled(inputs, radius, PAD_REACH), centred(inputs, slack));
  return (caging + (caging > 0.95 ? straddled(inputs, radius, radius + play) : 0)) / 2;
}

/** The fingertips are within `reach` of the object, and the gripper is not shut on nothing. */
export function isAtHand({ tips, object, opening }: RewardInputs, reach: number): boolean {
  return gap(tips, object) < reach && opening > 0;
}

export function isRaised({ object, origin }: RewardInputs, lift = 0.01): boolean {
  return object[2] - lift > origin[2];
}

export function isCarried(inputs: RewardInputs, reach: number, lift?: number): boolean {
  return isAtHand(inputs, reach) && isRaised(inputs, lift);
}

/** Up to 7: both shares together, and more for placing while the object is held. */
export function carrying(grasped: number, placed: number, isHeld: boolean, heldShare = placed): number {
  return both(grasped, placed) + (isHeld ? 1 + 5 * heldShare : 0);
}
