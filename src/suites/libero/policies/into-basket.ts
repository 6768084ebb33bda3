// Takes the cream cheese from above, carries it over the basket's rim and lets it go inside.
type Observation = Record<string, ArrayLike<number>>;

const OPEN = -1;
const SHUT = 1;
/** Metres above the basket's base. */
const CARRYING_HEIGHT = 0.25;
const DROPPING_HEIGHT = 0.13;

interface Leg {
  /** The observation that the hand steers by, and the height that it keeps; none for the height of that object. */
  over: string;
  height?: number;
  grip: number;
  /** Metres from its end at which the leg is done. */
  within: number;
  /** Control steps that it lasts at least. */
  steps?: number;
}

const ROUTE: Leg[] = [
  { over: "cream_cheese_1_pos", height: 0.1, grip: OPEN, within: 0.01 },
  { over: "cream_cheese_1_pos", grip: OPEN, within: 0.008 },
  { over: "cream_cheese_1_pos", grip: SHUT, within: 0.02, steps: 12 },
  { over: "robot0_eef_pos", height: CARRYING_HEIGHT, grip: SHUT, within: 0.02 },
  { over: "basket_1_pos", height: CARRYING_HEIGHT, grip: SHUT, within: 0.015 },
  { over: "basket_1_pos", height: DROPPING_HEIGHT, grip: SHUT, within: 0.015 },
  { over: "basket_1_pos", height: DROPPING_HEIGHT, grip: OPEN, within: 0 },
];

let leg = 0;
let stepsInLeg = 0;

export function reset(): void {
  leg = 0;
  stepsInLeg = 0;
}

export function act(observation: Observation): number[] {
  const { over, height, grip, within, steps = 0 } = ROUTE[leg];
  const [x, y, z] = Array.from(observation[over]);
  const way = [x, y, height === undefined ? z : observation.basket_1_pos[2] + height].map(
    (end, axis) => end - observation.robot0_eef_pos[axis],
  );
  if (++stepsInLeg >= steps && way.every((part) => Math.abs(part) < within)) [leg, stepsInLeg] = [leg + 1, 0];
  return [...way.map((part) => 15 * part), 0, 0, 0, grip];
}
