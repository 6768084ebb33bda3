// Lowers the shut gripper behind the handle and draws it along the door's arc.
import { apart, CLOSE, type Observation, shift, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const { hand, object } = view(observation);
  const behindHandle = shift(object, 0.01, 0.02, 0);
  if (hand[2] - object[2] < 0.04 && apart(hand, object) < 0.1)
    return steer(hand, shift(object, -0.06, -0.02, 0), CLOSE);
  return steer(hand, shift(behindHandle, 0, 0, apart(hand, behindHandle) > 0.04 ? 0.15 : 0), CLOSE);
}
