// Squares the hand with the cube, comes down over it, grips it and rises. It suits each of the three arms.
type Observation = Record<string, ArrayLike<number>>;

/** Metres above the cube at which the hand lines up. */
const HOVER = 0.08;
/** Control steps that the fingers get to close. */
const CLOSING_STEPS = 15;
const QUARTER_TURN = Math.PI / 2;

let isLinedUp = false;
let closingFor = 0;

export function reset(): void {
  isLinedUp = false;
  closingFor = 0;
}

function yawOf(quat: ArrayLike<number>): number {
  const [x, y, z, w] = Array.from(quat);
  return Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
}

/** The small turn that points the hand straight down, with its fingers along the cube's nearest faces. */
function turnToCube({ robot0_eef_quat, cube_quat }: Observation): number[] {
  const [x, y, z, w] = Array.from(robot0_eef_quat);
  const yaw = yawOf(cube_quat) - yawOf(robot0_eef_quat);
  return [2 * (w * x - y * z), 2 * (x * z + w * y), yaw - QUARTER_TURN * Math.round(yaw / QUARTER_TURN)];
}

export function act(observation: Observation): number[] {
  const [x, y, z] = Array.from(observation.gripper_to_cube_pos, (offset) => -offset);
  const turn = turnToCube(observation);
  isLinedUp ||= Math.max(Math.abs(x), Math.abs(y)) < 0.005 && Math.max(...turn.map(Math.abs)) < 0.05;
  if (closingFor > 0 || (isLinedUp && Math.abs(z) < 0.006)) closingFor++;
  if (closingFor > CLOSING_STEPS) return [0, 0, Math.min(0.5, 10 * (0.95 - observation.robot0_eef_pos[2])), 0, 0, 0, 1];
  return [20 * x, 20 * y, Math.max(-0.5, 20 * (isLinedUp ? z : z + HOVER)), ...turn, closingFor > 0 ? 1 : -1];
}
