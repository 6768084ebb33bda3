// Takes the puck between the fingers and carries it to the goal.
import { CLOSE, type Observation, pick, steer, view } from "./steering.ts";

export function act(observation: Observation): number[] {
  const seen = view(observation);
  return pick(seen, 0.5) ?? steer(seen.object, seen.goal, CLOSE);
}
