// Moves in to the right of the handle and pushes it to the left.
import { CLOSE, moveIn, type Observation, shift, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const { hand, object } = view(observation);
  const spot = shift(object, 0.035, -0.02, 0);
  return moveIn(hand, spot, 0.1) ?? steer(hand, shift(spot, -0.07, 0, 0), CLOSE);
}
