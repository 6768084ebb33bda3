// Steers the fingertips, which are below the observed wrist, to the goal.
import { type Observation, OPEN, shift, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const { hand, goal } = view(observation);
  return steer(hand, shift(goal, 0, 0, 0.045), OPEN);
}
