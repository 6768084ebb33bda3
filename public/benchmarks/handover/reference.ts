// The left arm lifts the baton by one end and holds it out. The right takes the other end, and the left lets go.
type Term = `${"left" | "right"}_${"tool" | "yaw" | "end" | "grasps"}`;
type Observation = Record<Term, Float64Array>;

/** Actions for each metre and each radian of error. The benchmark clips them to [-1, 1]. */
const MOVE_GAIN = 40;
const TURN_GAIN = 6;
/** Where the left hand holds the baton out, and where the right one waits for it. */
const OFFER = [-0.09, 0, 0.24];
const WAIT = [0.16, 0, 0.33];
/** Steps for which the right hand must have held on before the left opens. */
const SURE = 5;

let heldByRight = 0;

export function reset(): void {
  heldByRight = 0;
}

export function act(seen: Observation): number[] {
  if (heldByRight >= SURE) return [0, 0, 0, 0, -1, 0, 0, 0, 0, 1];
  heldByRight = seen.right_grasps[0] ? heldByRight + 1 : 0;

  const heading = Math.atan2(seen.right_end[1] - seen.left_end[1], seen.right_end[0] - seen.left_end[0]);
  const wait = [...moveTo(WAIT, seen.right_tool), 0, -1];
  if (!seen.left_grasps[0]) return [...take(seen.left_end, heading, seen.left_tool, seen.left_yaw), ...wait];

  const move = moveTo(OFFER, seen.left_tool);
  const isOffered = Math.hypot(...move) < 0.5;
  // It rises before it travels, so that the baton does not scrape the table.
  const offer = seen.left_tool[2] < 0.05 ? [0, 0, 1, 0, 1] : [...move, -TURN_GAIN * heading, 1];
  return [...offer, ...(isOffered ? take(seen.right_end, heading, seen.right_tool, seen.right_yaw) : wait)];
}

function moveTo(goal: ArrayLike<number>, tool: Float64Array): number[] {
  return [...tool].map((at, axis) => MOVE_GAIN * (goal[axis] - at));
}

/** Lines up over an end of the baton, comes down and closes. */
function take(end: Float64Array, heading: number, tool: Float64Array, [yaw]: Float64Array): number[] {
  const [x, y, z] = end.map((at, axis) => at - tool[axis]);
  // Either finger may be on either side.
  const turn = heading - yaw - Math.PI * Math.round((heading - yaw) / Math.PI);
  const isAligned = Math.hypot(x, y) < 0.01 && Math.abs(turn) < 0.1;
  const grip = isAligned && Math.abs(z) < 0.005 ? 1 : -1;
  return [MOVE_GAIN * x, MOVE_GAIN * y, MOVE_GAIN * (isAligned ? z : z + 0.07), TURN_GAIN * turn, grip];
}
