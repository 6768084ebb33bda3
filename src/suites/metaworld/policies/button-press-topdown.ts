// Comes over the button with the gripper shut and presses straight down.
import { apart, CLOSE, type Observation, shift, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const { hand, object } = view(observation);
  return steer(hand, shift(object, 0, 0, apart(hand, object) > 0.03 ? 0.12 : -0.03), CLOSE);
}
