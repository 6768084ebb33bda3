// Lines up over the puck, comes down, closes the gripper and rises.
type Observation = Record<"tool" | "puck", Float64Array>;

/** Actions for each metre of error. The benchmark clips them to [-1, 1]. */
const GAIN = 15;
const CLOSING_STEPS = 30;

let closedFor = 0;

export function reset(): void {
  closedFor = 0;
}

export function act({ tool, puck }: Observation): number[] {
  const [x, y, z] = puck.map((at, axis) => at - tool[axis]);
  const isAligned = Math.hypot(x, y) < 0.01;
  if (closedFor > 0 || (isAligned && z > 0)) closedFor++;
  if (closedFor > CLOSING_STEPS) return [0, 0, GAIN * (0.22 - tool[2]), 1];
  return [GAIN * x, GAIN * y, GAIN * (isAligned ? z - 0.01 : z + 0.06), closedFor > 0 ? 1 : -1];
}
