// Picks the red cube up, sets it down on the blue one and backs away.
type Observation = Record<"tool" | "tool_yaw" | "red" | "red_yaw" | "mark" | "grasped", Float64Array>;

/** Actions for each metre and each radian of error. The benchmark clips them to [-1, 1]. */
const MOVE_GAIN = 40;
const TURN_GAIN = 6;
const QUARTER_TURN = Math.PI / 2;
/** Metres above the mark at which the cube is carried. */
const CARRY_HEIGHT = 0.06;

/** From 0 to 1. It grows while the cube is grasped and scales the speed, so that a weak grip is not jerked loose. */
let trust = 0;
let hasLetGo = false;

export function reset(): void {
  trust = 0;
  hasLetGo = false;
}

export function act(observation: Observation): number[] {
  if (hasLetGo) return [0, 0, 0.3, 0, -1];
  trust = Math.max(0, Math.min(1, trust + (observation.grasped[0] ? 0.05 : -0.02)));
  return trust > 0 ? place(observation) : pick(observation);
}

function pick({ tool, tool_yaw, red, red_yaw }: Observation): number[] {
  const [x, y, z] = red.map((at, axis) => at - tool[axis]);
  // Any pair of the cube's faces will do, so the hand turns to the nearest.
  const twist = red_yaw[0] - tool_yaw[0];
  const turn = twist - QUARTER_TURN * Math.round(twist / QUARTER_TURN);
  const isAligned = Math.hypot(x, y) < 0.01 && Math.abs(turn) < 0.1;
  const grip = isAligned && Math.abs(z) < 0.005 ? 1 : -1;
  return [MOVE_GAIN * x, MOVE_GAIN * y, MOVE_GAIN * (isAligned ? z : z + 0.08), TURN_GAIN * turn, grip];
}

function place({ red, mark }: Observation): number[] {
  const [x, y, z] = mark.map((at, axis) => at - red[axis]);
  const isOverMark = Math.hypot(x, y) < 0.005;
  hasLetGo = isOverMark && Math.abs(z) < 0.002;
  const gain = isOverMark || -z > CARRY_HEIGHT / 2 ? MOVE_GAIN : 0;
  const move = [gain * x, gain * y, MOVE_GAIN * (isOverMark ? z : z + CARRY_HEIGHT)];
  return [...move.map((part) => Math.max(-trust, Math.min(trust, part))), 0, 1];
}
