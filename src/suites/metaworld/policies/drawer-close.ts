// Comes down in front of the handle and pushes.
import { CLOSE, descend, type Observation, shift, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const { hand, object } = view(observation);
  const spot = shift(object, 0, -0.06, -0.03);
  return descend(hand, spot, 0.15, 0.05, CLOSE) ?? steer(hand, shift(spot, 0, 0.08, 0), CLOSE);
}
