import { BenchwrightError } from "../../core/error.ts";
import type { SceneIndex } from "../scene-index.ts";

export type Quantity = "position" | "velocity" | "acceleration" | "control";

/** Whether the state or the actions broke the simulation, which a reset mends. */
export function breaksPhysics(error: unknown): error is BenchwrightError {
  return error instanceof BenchwrightError && ["diverged", "arena-overflow"].includes(error.code);
}

/** `address` is the place of the first bad number in the quantity's array, and `time` is in seconds. */
export function describeDivergence(index: SceneIndex, quantity: Quantity, address: number, time: number): string {
  const fact = `The simulation diverged at ${time.toFixed(3)} s: the ${quantity} of ${ownerOf(index, quantity, address)} is huge or not a number.`;
  if (quantity === "control") return fact;
  return `${fact} Try a smaller timestep, the implicitfast integrator, lower gains or more damping.`;
}

function ownerOf({ actuators, joints, bodies }: SceneIndex, quantity: Quantity, address: number): string {
  if (quantity === "control") return `actuator ${actuators[address].name ? `"${actuators[address].name}"` : address}`;
  const joint = joints.findLast((entry) => entry[quantity === "position" ? "qposAddress" : "dofAddress"] <= address);
  if (joint?.name) return `joint "${joint.name}"`;
  return joint && bodies[joint.body].name ? `body "${bodies[joint.body].name}"` : "an unnamed joint";
}
