// Takes the cream cheese from above, carries it over the basket's rim and lets it go inside.
type Observation = Record<string, ArrayLike<number>>;

const OPEN = -1;
const SHUT = 1;
const [CHEESE, BASKET, HAND] = ["cream_cheese_1_pos", "basket_1_pos", "robot0_eef_pos"];
/** Metres above the basket's base, which is about as high as the table. Any lower, and the fingertips drag on it. */
const GRASPING_HEIGHT = 0.02;
const CARRYING_HEIGHT = 0.25;
const DROPPING_HEIGHT = 0.13;

interface Leg {
  /** The observation that the hand steers over. */
  over: string;
  height: number;
  grip: number;
  /** Metres from its end at which the leg is done. */
  within: number;
  /** Control steps that it lasts at least. */
  steps?: number;
}

const ROUTE: Leg[] = [
  { over: CHEESE, height: 0.1, grip: OPEN, within: 0.01 },
  { over: CHEESE, height: GRASPING_HEIGHT, grip: OPEN, within: 0.012 },
  { over: CHEESE, height: GRASPING_HEIGHT, grip: SHUT, within: 0.02, steps: 12 },
  { over: HAND, height: CARRYING_HEIGHT, grip: SHUT, within: 0.02 },
  { over: BASKET, height: CARRYING_HEIGHT, grip: SHUT, within: 0.015 },
  { over: BASKET, height: DROPPING_HEIGHT, grip: SHUT, within: 0.015 },
  { over: BASKET, height: DROPPING_HEIGHT, grip: OPEN, within: 0 },
];

let leg = 0;
let stepsInLeg = 0;

export function reset(): void {
  leg = 0;
  stepsInLeg = 0;
}

export function act(observation: Observation): number[] {
  const { over, height, grip, within, steps = 0 } = ROUTE[leg];
  const target = [observation[over][0], observation[over][1], observation[BASKET][2] + height];
  const way = target.map((end, axis) => end - observation[HAND][axis]);
  if (++stepsInLeg >= steps && way.every((part) => Math.abs(part) < within)) [leg, stepsInLeg] = [leg + 1, 0];
  return [...way.map((part) => 15 * part), 0, 0, 0, grip];
}
