// Picks the peg up, lines it up with the hole, and slides it in.
import { CLOSE, type Observation, pick, shift, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const seen = view(observation);
  const { object, goal } = seen;
  // The peg is held 13 cm behind its head, and a centimetre above it.
  const inserted = shift(goal, 0.13, 0, 0.01);
  const isLinedUp = Math.hypot(object[1] - inserted[1], object[2] - inserted[2]) < 0.015;
  return pick(seen, 0.45) ?? steer(object, shift(inserted, isLinedUp ? 0 : 0.12, 0, 0), CLOSE);
}
