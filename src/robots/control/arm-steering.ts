import { clamp } from "../../math/portable.ts";
import { blankNumbers, numbersOf, type Vec3 } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Arm } from "../robot.ts";
import { servoJoint } from "./controller-parts.ts";
import { DampedInverse } from "./damped-inverse.ts";
import type { Motion } from "./tool-target.ts";

/** Metres. Bounds the joints' speed near a singular pose. */
const DAMPING = 0.02;
/** Metres of position error that weigh as much as one radian of orientation error. */
const TURN_WEIGHT = 0.3;
/** The share of the way home that spare joints take in a second. */
const HOME_RATE = 2;
/** Radians. The Jacobian holds no further. */
const LARGEST_JOINT_STEP = 0.4;

/** Sets the servos, for the tool at `point`, whose target is `error` away and has just moved by `motion`. */
type Steer = (point: Vec3, error: Motion, motion: Motion) => void;

function weigh({ move, turn }: Motion, weighted: number[]): void {
  for (let axis = 0; axis < 3; axis++) {
    weighted[axis] = move[axis];
    weighted[3 + axis] = turn[axis] * TURN_WEIGHT;
  }
}

/** Steers an arm's position servos by damped least squares, once in each `period` of seconds. */
export function armSteering(physics: Physics, arm: Arm, toolBody: number, period: number): Steer {
  const joints = arm.joints.map((joint) => servoJoint(physics, joint, "position"));
  const count = joints.length;
  // In columns, which take a few cache lines where the joints themselves take dozens.
  const [actuators, qposAddresses, dofAddresses] = (["actuator", "qposAddress", "dofAddress"] as const).map((key) =>
    joints.map((joint) => joint[key]),
  );
  const [stiffnesses, scales, lows, highs] = (["stiffness", "scale", "low", "high"] as const).map((key) =>
    numbersOf(joints.map((joint) => joint[key])),
  );
  /** Periods by which each servo must be led, to keep up with a moving target. */
  const leads = numbersOf(joints.map(({ lag }) => Math.max(lag / period - 0.5, 0)));
  const home = numbersOf(arm.home);
  const { nv } = physics.index;
  const homeShare = Math.min(HOME_RATE * period, 1);
  const inverse = new DampedInverse(6, count, DAMPING);
  const { matrix } = inverse;
  const target = blankNumbers(6);
  const [homeward, steps, speed] = Array.from({ length: 3 }, () => blankNumbers(count));

  return (point, error, motion) => {
    const jacobian = physics.jacobian(toolBody, point);
    const { qpos, ctrl, qfrc_bias, qfrc_gravcomp } = physics.data;
    for (let at = 0; at < count; at++) homeward[at] = homeShare * (home[at] - qpos[qposAddresses[at]]);
    // Solving for the error that is left after the homeward step confines that step to the null space.
    weigh(error, target);
    for (let row = 0; row < 6; row++) {
      const weight = row < 3 ? 1 : TURN_WEIGHT;
      let covered = 0;
      for (let at = 0; at < count; at++) {
        const entry = jacobian[row * nv + dofAddresses[at]] * weight;
        matrix[row * count + at] = entry;
        covered += entry * homeward[at];
      }
      target[row] -= covered;
    }
    inverse.factor();
    inverse.solve(target, steps);
    weigh(motion, target);
    inverse.solve(target, speed);

    let largest = 0;
    for (let at = 0; at < count; at++) {
      steps[at] = homeward[at] + steps[at] + leads[at] * speed[at];
      largest = Math.max(largest, Math.abs(steps[at]));
    }
    const shrink = Math.min(1, LARGEST_JOINT_STEP / largest);
    for (let at = 0; at < count; at++) {
      const sag = (qfrc_bias[dofAddresses[at]] - qfrc_gravcomp[dofAddresses[at]]) / stiffnesses[at];
      ctrl[actuators[at]] = scales[at] * clamp(qpos[qposAddresses[at]] + shrink * steps[at] + sag, lows[at], highs[at]);
    }
  };
}
