import { BenchwrightError } from "../../core/error.ts";
import type { Quat } from "../../math/quaternion.ts";
import { planarDistance, type Vec3 } from "../../math/vector.ts";
import type { Thing } from "./things.ts";

const MOST_DRAWS = 5000;
const MOST_RESTARTS = 20;

/** Where a thing starts. */
export interface Spot {
  thing: Thing;
  position: Vec3;
  quat: Quat;
}

class NoRoom extends BenchwrightError {}

/** robosuite's test, which takes each thing for an upright cylinder that reaches down for ever. */
function overlaps(thing: Thing, position: Vec3, other: Spot): boolean {
  return (
    planarDistance(position, other.position) <= thing.radius + other.thing.radius &&
    position[2] - other.position[2] <= other.thing.top - thing.bottom
  );
}

/** Draws until `thing` is clear of all that is `placed`. */
export function clearPosition(thing: Thing, placed: readonly Spot[], draw: () => Vec3): Vec3 {
  let blocker: Spot | undefined;
  for (let drawn = 0; drawn < MOST_DRAWS; drawn++) {
    const position = draw();
    blocker = placed.find((other) => overlaps(thing, position, other));
    if (!blocker) return position;
  }
  const message = `There is no room for ${thing.name}: wherever it is drawn, it overlaps something, such as ${blocker?.thing.name}.`;
  throw new NoRoom("no-start", message, { thing: thing.name });
}

/** Starts `arrange` afresh where earlier draws left no room. In the end it throws `no-start`. */
export function withRestarts(arrange: () => Spot[]): Spot[] {
  for (let restarts = 0; ; restarts++) {
    try {
      return arrange();
    } catch (error) {
      if (!(error instanceof NoRoom) || restarts === MOST_RESTARTS) throw error;
    }
  }
}
