// Shares for having the gripper around an object. Its fingers close along the world's y axis.
import { clamp } from "../../math/portable.ts";
import type { Vec3 } from "../../math/vector.ts";
import { both, closing, gap, tolerance } from "./shaping.ts";
import type { Moment } from "./task.ts";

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

function padPlaces({ scene }: Moment): [left: number, right: number] {
  return [scene.body("leftpad")[1], scene.body("rightpad")[1]];
}

function centred({ tips, startTips, origin, object }: Moment, slack: number): number {
  return tolerance(gap(tips, object, XZ), slack, gap(startTips, origin, XZ) - slack);
}

/** Each pad is the right distance from the object, on whichever side. */
function caged(moment: Moment, { radius, pad = PAD_REACH, slack }: Cage): number {
  const { object, origin } = moment;
  const [left, right] = padPlaces(moment).map((y) =>
    inBand(Math.abs(y - object[1]), radius, pad, Math.abs(Math.abs(y - origin[1]) - pad)),
  );
  return both(both(left, right), centred(moment, slack));
}

/** Each pad is from `nearest` to `farthest` from the object, on its own side. */
function straddled(moment: Moment, nearest: number, farthest: number): number {
  const [left, right] = padPlaces(moment);
  const share = (offset: number): number => inBand(offset, nearest, farthest, Math.abs(Math.abs(offset) - PAD_REACH));
  return both(share(left - moment.object[1]), share(moment.object[1] - right));
}

function closedOn(caging: number, grip: number, effort = 1): number {
  return caging > 0.97 ? both(caging, clamp(grip / effort, 0, 1)) : 0;
}

/** Pays only for closing on a caged object. */
export function strictGrasp(moment: Moment, cage: Cage): number {
  return closedOn(caged(moment, cage), moment.grip, cage.effort);
}

/** Half for caging, half for closing. */
export function grasp(moment: Moment, cage: Cage): number {
  const caging = caged(moment, cage);
  return (caging + closedOn(caging, moment.grip, cage.effort)) / 2;
}

/** Half for coming within `reach`, half for closing. */
export function reachingGrasp(moment: Moment, cage: Cage, reach: number): number {
  const { tips, startTips, object, origin } = moment;
  return (closing(gap(startTips, origin), gap(tips, object), reach) + strictGrasp(moment, cage)) / 2;
}

/** As `grasp`, with each pad on its own side. */
export function sidedGrasp(moment: Moment, { radius, slack }: Cage): number {
  const caging = both(straddled(moment, radius, PAD_REACH), centred(moment, slack));
  return (caging + closedOn(caging, moment.grip)) / 2;
}

/** Half for caging, half for pads that are within `play` of the object, whatever the action. */
export function snugGrasp(moment: Moment, { radius, slack }: Cage, play: number): number {
  const caging = both(straddled(moment, radius, PAD_REACH), centred(moment, slack));
  return (caging + (caging > 0.95 ? straddled(moment, radius, radius + play) : 0)) / 2;
}

/** The fingertips are within `reach` of the object, and the gripper is not shut on nothing. */
export function isAtHand({ tips, object, opening }: Moment, reach: number): boolean {
  return gap(tips, object) < reach && opening > 0;
}

export function isRaised({ object, origin }: Moment, lift = 0.01): boolean {
  return object[2] - lift > origin[2];
}

export function isCarried(moment: Moment, reach: number, lift?: number): boolean {
  return isAtHand(moment, reach) && isRaised(moment, lift);
}

/** Up to 7: both shares together, and more for placing while the object is held. */
export function carrying(grasped: number, placed: number, isHeld: boolean, heldShare = placed): number {
  return both(grasped, placed) + (isHeld ? 1 + 5 * heldShare : 0);
}
