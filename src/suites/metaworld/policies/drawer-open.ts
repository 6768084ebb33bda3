// Lowers a finger behind the handle and draws it back.
import { descend, type Observation, OPEN, shift, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const { hand, object } = view(observation);
  const spot = shift(object, 0, 0, -0.01);
  return descend(hand, spot, 0.15, 0.045, OPEN) ?? steer(hand, shift(spot, 0, -0.06, 0), OPEN);
}
