// Pumps energy into the pole until it would just reach the top, then balances it with linear feedback.
type Observation = Record<"qpos" | "qvel", Float64Array>;

/** Gravity over the pole's effective length of 0.4 m, in 1/s². */
const FALL_RATE = 24.5;
/** The control that accelerates the cart by 1 m/s². */
const CONTROL_PER_ACCELERATION = 0.105;
/** Radians from upright within which it balances. */
const CATCH_ANGLE = 0.4;

export function act({ qpos: [position, turned], qvel: [speed, spin] }: Observation): number[] {
  const angle = Math.atan2(Math.sin(turned), Math.cos(turned));
  // These gains put the closed loop's poles at −5, −5, −2 and −2.
  const balance = 39 * angle + 7.9 * spin + 4.1 * position + 5.7 * speed;

  const surplusEnergy = (spin * spin) / 2 + FALL_RATE * (Math.cos(angle) - 1);
  const pump = Math.max(-7, Math.min(7, surplusEnergy * spin * Math.cos(angle)));
  const swing = pump - 3 * position - 2 * speed;

  return [CONTROL_PER_ACCELERATION * (Math.abs(angle) < CATCH_ANGLE ? balance : swing)];
}
