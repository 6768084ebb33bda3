// Hovers over the handle, comes down around the bar, pinches it and pulls along the drawer's rails.
type Observation = Record<"tool" | "tool_yaw" | "handle" | "handle_yaw" | "grasped", Float64Array>;

/** Actions for each metre and each radian of error. The benchmark clips them to [-1, 1]. */
const MOVE_GAIN = 50;
const TURN_GAIN = 6;
/** Fully open, the outer finger would scrape the drawer's front. */
const HALF_OPEN = -0.2;

export function act({ tool, tool_yaw, handle, handle_yaw, grasped }: Observation): number[] {
  const [x, y, z] = handle.map((at, axis) => at - tool[axis]);
  // The fingers close across the bar. A half turn of the hand gives the same grip.
  const across = handle_yaw[0] + Math.PI / 2 - tool_yaw[0];
  const turn = across - Math.PI * Math.round(across / Math.PI);

  if (grasped[0]) return [-0.7 * Math.cos(handle_yaw[0]), -0.7 * Math.sin(handle_yaw[0]), MOVE_GAIN * z, 0, 1];

  const isAligned = Math.hypot(x, y) < 0.01 && Math.abs(turn) < 0.1;
  const rise = isAligned ? z : z + 0.08;
  const grip = isAligned && Math.abs(z) < 0.005 ? 1 : HALF_OPEN;
  return [MOVE_GAIN * x, MOVE_GAIN * y, MOVE_GAIN * rise, TURN_GAIN * turn, grip];
}
