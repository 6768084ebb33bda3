// Climbs above the barrier, crosses it, and comes down on the goal.
type Observation = Record<"tool" | "goal" | "obstacle", Float64Array>;

/** Actions for each metre of error. The benchmark clips them to [-1, 1]. */
const GAIN = 40;
/** Metres. The barrier is 0.23 high. */
const CROSSING_HEIGHT = 0.3;
/** Metres beyond the barrier at which the whole hand is clear of it. */
const CLEARANCE = 0.12;

export function act({ tool, goal, obstacle }: Observation): number[] {
  const isAcross = tool[1] > obstacle[1] + CLEARANCE;
  const mayAdvance = isAcross || tool[2] > CROSSING_HEIGHT - 0.03;
  const [x, y] = mayAdvance ? goal : tool;
  const z = isAcross ? goal[2] : CROSSING_HEIGHT;
  return [GAIN * (x - tool[0]), GAIN * (y - tool[1]), GAIN * (z - tool[2]), 1];
}
