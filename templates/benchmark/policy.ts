type Observation = Record<"tool" | "ball", Float64Array>;

/** Actions for each metre of error. The benchmark clips them to [-1, 1]. */
const GAIN = 20;

export function act({ tool, ball }: Observation): number[] {
  return [...[0, 1, 2].map((axis) => GAIN * (ball[axis] - tool[axis])), 1];
}
