import { inner } from "../../math/vector.ts";
import type { ArmReading } from "./arm-reading.ts";
import { Cholesky } from "./cholesky.ts";

/** 1/s². Draws spare joints back to their posture. */
const POSTURE_STIFFNESS = 10;
const POSTURE_DAMPING = 2 * Math.sqrt(POSTURE_STIFFNESS);

/**
 * Operational-space control, with position and orientation decoupled. The returned function gives the joint torques,
 * gravity aside, that pull the tool of `arm` to `goal` and its spare joints to `posture`. It reuses its result.
 */
export function oscTorques(
  arm: ArmReading,
  goal: Float64Array,
  posture: Float64Array,
  stiffness: number,
): () => Float64Array {
  const { frame, jacobian, mass, positions, velocities } = arm;
  const count = posture.length;
  const damping = 2 * Math.sqrt(stiffness);
  const [joints, whole, half] = [new Cholesky(count), new Cholesky(6), new Cholesky(3)];
  const weighted = new Float64Array(6 * count);
  /** J M⁻¹ Jᵀ: how the tool accelerates under a wrench. */
  const mobility = new Float64Array(36);
  const wrench = new Float64Array(6);
  const homeward = new Float64Array(count);
  /** The wrench that the pull to the posture would put on the tool. */
  const leak = new Float64Array(6);
  const torques = new Float64Array(count);

  function updateMobility(): void {
    joints.factor(mass, 0, count);
    weighted.set(jacobian);
    for (let row = 0; row < 6; row++) {
      joints.halfSolve(weighted, row * count);
      for (let column = 0; column <= row; column++)
        mobility[6 * row + column] = inner(weighted, row * count, weighted, column * count, count);
    }
  }

  function updateWrench(): void {
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      let twist = 0;
      for (let at = 3; at < 12; at += 3)
        twist += frame[at + next] * goal[at + last] - frame[at + last] * goal[at + next];
      wrench[axis] = goal[axis] - frame[axis];
      wrench[3 + axis] = twist / 2;
    }
    for (let row = 0; row < 6; row++)
      wrench[row] = stiffness * wrench[row] - damping * inner(jacobian, row * count, velocities, 0, count);
    for (let first = 0; first < 6; first += 3) {
      half.factor(mobility, 6 * first + first, 6);
      half.solve(wrench, first);
    }
  }

  return () => {
    updateMobility();
    updateWrench();
    for (let at = 0; at < count; at++)
      homeward[at] = POSTURE_STIFFNESS * (posture[at] - positions[at]) - POSTURE_DAMPING * velocities[at];
    for (let row = 0; row < 6; row++) leak[row] = inner(jacobian, row * count, homeward, 0, count);
    whole.factor(mobility, 0, 6);
    whole.solve(leak, 0);
    for (let at = 0; at < count; at++) {
      torques[at] = inner(mass, at * count, homeward, 0, count);
      for (let row = 0; row < 6; row++) torques[at] += jacobian[row * count + at] * (wrench[row] - leak[row]);
    }
    return torques;
  };
}
