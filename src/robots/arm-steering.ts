import { clamp } from "../math/portable.ts";
import { inner, type Vec3 } from "../math/vector.ts";
import type { Physics } from "../physics/physics.ts";
import { servoJoint } from "./controller-parts.ts";
import { DampedInverse } from "./damped-inverse.ts";
import type { Robot } from "./robot.ts";

/** Metres. Bounds the joints' speed near a singular pose. */
const DAMPING = 0.02;
/** Metres of position error that weigh as much as one radian of orientation error. */
const TURN_WEIGHT = 0.3;
/** The share of the way home that spare joints take in a second. */
const HOME_RATE = 2;
/** Radians. The Jacobian holds no further. */
const LARGEST_JOINT_STEP = 0.4;

/** A displacement of the tool in the world's axes: metres, and a rotation vector. */
export interface Motion {
  move: Vec3;
  turn: Vec3;
}

/** Sets the servos, for the tool at `point`, whose target is `error` away and has just moved by `motion`. */
type Steer = (point: Vec3, error: Motion, motion: Motion) => void;

function weigh({ move, turn }: Motion, weighted: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    weighted[axis] = move[axis];
    weighted[3 + axis] = turn[axis] * TURN_WEIGHT;
  }
}

/** Steers an arm's position servos by damped least squares, once in each `period` of seconds. */
export function armSteering(physics: Physics, robot: Robot, toolBody: number, period: number): Steer {
  const joints = robot.armJoints.map((joint) => servoJoint(physics, joint, "position"));
  const count = joints.length;
  const { armHome } = robot;
  const { nv } = physics.index;
  const homeShare = Math.min(HOME_RATE * period, 1);
  const inverse = new DampedInverse(6, count, DAMPING);
  const { matrix } = inverse;
  const target = new Float64Array(6);
  const [homeward, change, speed, steps] = Array.from({ length: 4 }, () => new Float64Array(count));

  return (point, error, motion) => {
    const jacobian = physics.jacobian(toolBody, point);
    const { qpos, ctrl, qfrc_bias, qfrc_gravcomp } = physics.data;
    for (let at = 0; at < count; at++) {
      const { dofAddress, qposAddress } = joints[at];
      for (let row = 0; row < 6; row++)
        matrix[row * count + at] = jacobian[row * nv + dofAddress] * (row < 3 ? 1 : TURN_WEIGHT);
      homeward[at] = armHome ? homeShare * (armHome[at] - qpos[qposAddress]) : 0;
    }
    inverse.factor();
    // Solving for the error that is left after the homeward step confines that step to the null space.
    weigh(error, target);
    for (let row = 0; row < 6; row++) target[row] -= inner(matrix, row * count, homeward, 0, count);
    inverse.solve(target, change);
    weigh(motion, target);
    inverse.solve(target, speed);

    let largest = 0;
    for (let at = 0; at < count; at++) {
      steps[at] = homeward[at] + change[at] + Math.max(joints[at].lag / period - 0.5, 0) * speed[at];
      largest = Math.max(largest, Math.abs(steps[at]));
    }
    const shrink = Math.min(1, LARGEST_JOINT_STEP / largest);
    for (let at = 0; at < count; at++) {
      const { actuator, qposAddress, dofAddress, stiffness, scale, low, high } = joints[at];
      const sag = (qfrc_bias[dofAddress] - qfrc_gravcomp[dofAddress]) / stiffness;
      ctrl[actuator] = scale * clamp(qpos[qposAddress] + shrink * steps[at] + sag, low, high);
    }
  };
}
