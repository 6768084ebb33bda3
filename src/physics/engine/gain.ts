import type { Physics } from "../physics.ts";

// The engine's enumerations, by value.
const GAIN_TYPES = { fixed: 0, affine: 1 };
const BIAS_TYPES = { none: 0, affine: 1 };
/** A gain or a bias is a constant, a part in the length and a part in the velocity. */
const AFFINE_TERMS = 3;

/** The actuator that an element of `ctrl` belongs to. */
function actuatorOf({ model }: Physics, control: number): number {
  return model.actuator_ctrladr.findLastIndex((first) => first >= 0 && first <= control);
}

/** Whether the force of the actuator behind an element of `ctrl` is proportional to its parameters. A muscle's is not. */
export function hasPlainGain(physics: Physics, control: number): boolean {
  const { actuator_gaintype, actuator_biastype } = physics.model;
  const id = actuatorOf(physics, control);
  return (
    Object.values(GAIN_TYPES).includes(actuator_gaintype[id]) &&
    Object.values(BIAS_TYPES).includes(actuator_biastype[id])
  );
}

function placesOf(physics: Physics, control: number): ["actuator_gainprm" | "actuator_biasprm", number][] {
  const { model } = physics;
  return (["actuator_gainprm", "actuator_biasprm"] as const).flatMap((table) => {
    const start = (model[table].length / model.actuator_ctrladr.length) * actuatorOf(physics, control);
    return Array.from({ length: AFFINE_TERMS }, (_, term): [typeof table, number] => [table, start + term]);
  });
}

/** How many times as strong as in the scene's file the actuator is now. */
export function gainFactor(physics: Physics, control: number): number {
  const [table, at] = placesOf(physics, control).find(([table, at]) => physics.compiled[table][at] !== 0) ?? [];
  return table && at !== undefined ? physics.model[table][at] / physics.compiled[table][at] : 1;
}

/** A servo's kp and kv change together, so it still aims where it did. */
export function setGainFactor(physics: Physics, control: number, factor: number): void {
  for (const [table, at] of placesOf(physics, control)) physics.model[table][at] = physics.compiled[table][at] * factor;
}
