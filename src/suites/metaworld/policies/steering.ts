// What the reference policies share. They keep no state: each step is decided by where things are.
export type Point = [x: number, y: number, z: number];
export type Observation = { state: Float64Array };

export interface View {
  /** The wrist. The fingertips are 4.5 cm below it. */
  hand: Point;
  /** From 0, shut, to 1. */
  opening: number;
  object: Point;
  goal: Point;
}

export const OPEN = -1;
export const CLOSE = 1;
/** Actions for each metre of error. The hand trails its target, so much more would overshoot. */
const GAIN = 10;

export function view({ state }: Observation): View {
  const at = (start: number): Point => [state[start], state[start + 1], state[start + 2]];
  return { hand: at(0), opening: state[3], object: at(4), goal: at(36) };
}

export function shift([x, y, z]: Point, dx: number, dy: number, dz: number): Point {
  return [x + dx, y + dy, z + dz];
}

/** Seen from above. */
export function apart(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** The action that moves `from`, the hand or what it holds, towards `to`. */
export function steer(from: Point, to: Point, grip: number): number[] {
  return [...from.map((at, axis) => GAIN * (to[axis] - at)), grip];
}

/** Travels `clearance` above `spot` and comes down on it once within `aligned`. Nothing where the hand is there. */
export function descend(
  hand: Point,
  spot: Point,
  clearance: number,
  aligned: number,
  grip: number,
): number[] | undefined {
  if (apart(hand, spot) > aligned) return steer(hand, shift(spot, 0, 0, clearance), grip);
  return hand[2] - spot[2] > 0.015 ? steer(hand, spot, grip) : undefined;
}

/** Takes the object between the fingers. Nothing where it is held, with the fingers closer than `heldOpening`. */
export function pick({ hand, opening, object }: View, heldOpening: number): number[] | undefined {
  if (opening < heldOpening && apart(hand, object) < 0.03 && hand[2] - object[2] < 0.07) return undefined;
  const spot = shift(object, -0.005, 0, 0.025);
  return descend(hand, spot, 0.08, 0.02, OPEN) ?? steer(hand, spot, CLOSE);
}

/** Comes level with `spot` while `standOff` in front of it, then moves in. Nothing where the hand is there. */
export function moveIn(hand: Point, spot: Point, standOff: number): number[] | undefined {
  const isLevel = Math.abs(hand[0] - spot[0]) < 0.035 && Math.abs(hand[2] - spot[2]) < 0.03;
  if (!isLevel) return steer(hand, shift(spot, 0, -standOff, 0), CLOSE);
  return spot[1] - hand[1] > 0.015 ? steer(hand, spot, CLOSE) : undefined;
}
