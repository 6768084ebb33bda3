// Finds the colour in the instruction, lines up over that cube, comes down, closes the gripper and rises.
type Observation = Record<string, Float64Array>;

/** Actions for each metre and each radian of error. The benchmark clips them to [-1, 1]. */
const MOVE_GAIN = 40;
const TURN_GAIN = 6;
const QUARTER_TURN = Math.PI / 2;

export function act(observation: Observation, { instruction }: { instruction: string }): number[] {
  const { tool, tool_yaw, grasped } = observation;
  if (grasped[0]) return [0, 0, MOVE_GAIN * (0.35 - tool[2]), 0, 1];

  const colour = ["red", "green", "blue"].find((word) => instruction.includes(` ${word} `));
  if (!colour) throw new Error(`"${instruction}" names no cube.`);
  const [x, y, z] = observation[colour].map((at, axis) => at - tool[axis]);
  // Any pair of the cube's faces will do, so the hand turns to the nearest.
  const twist = observation[`${colour}_yaw`][0] - tool_yaw[0];
  const turn = twist - QUARTER_TURN * Math.round(twist / QUARTER_TURN);
  const isAligned = Math.hypot(x, y) < 0.01 && Math.abs(turn) < 0.1;
  const grip = isAligned && Math.abs(z) < 0.005 ? 1 : -1;
  return [MOVE_GAIN * x, MOVE_GAIN * y, MOVE_GAIN * (isAligned ? z : z + 0.07), TURN_GAIN * turn, grip];
}
