import type { SimulatedEnv } from "../../env/env.ts";
import { clamp } from "../../math/portable.ts";
import { add, cross, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import { findId } from "../../physics/scene-index.ts";
import type { DriveAxis, Pull } from "./simulation.ts";

/** The share of its range that a target moves in a second at full stick. */
const TARGET_RATE = 0.2;
/** The range that stands in for an unbounded one. */
const OPEN_RANGE = 5;
/** Of the spring, in rad/s: critically damped, it settles in about half a second. */
const PULL_FREQUENCY = 10;

export function driveAxes({ actionSpace: { low, high, labels } }: SimulatedEnv): DriveAxis[] {
  return low.map((least, place) => {
    const label = labels?.[place] || `action ${place}`;
    const isUnit = least === -1 && high[place] === 1;
    return {
      label,
      low: least,
      high: high[place],
      kind: !isUnit ? "target" : /grip/i.test(label) ? "gripper" : "rate",
    };
  });
}

/** The value of an axis that leaves the robot as it stands. */
function restingValue({ physics: { index, data } }: SimulatedEnv, { label, low, high, kind }: DriveAxis): number {
  if (kind !== "target") return kind === "gripper" ? -1 : 0;
  const hasRange = (range: number[] | undefined): boolean =>
    (range?.[0] ?? -Infinity) === low && (range?.[1] ?? Infinity) === high;
  const actuator = findId(index, "actuators", label);
  if (actuator !== undefined && hasRange(index.actuators[actuator].range)) return data.ctrl[actuator];
  const joint = findId(index, "joints", label);
  if (joint !== undefined && hasRange(index.joints[joint].range)) return data.qpos[index.joints[joint].qposAddress];
  return 0;
}

/** The action that follows `previous` when the sticks are held so. */
export function drivenAction(env: SimulatedEnv, sticks: readonly number[], previous?: Float64Array): Float64Array {
  return Float64Array.from(driveAxes(env), (axis, place) => {
    const stick = sticks[place] ?? 0;
    const before = previous?.[place] ?? restingValue(env, axis);
    if (axis.kind === "rate") return stick;
    if (axis.kind === "gripper") return Math.sign(stick) || before;
    const range = Number.isFinite(axis.high - axis.low) ? axis.high - axis.low : OPEN_RANGE;
    return clamp(before + stick * TARGET_RATE * range * env.controlPeriod, axis.low, axis.high);
  });
}

/** In newtons, at the body's centre of mass. It is scaled by the mass that a push there has to move. */
export function pullForce({ physics: { data, model }, controlPeriod }: SimulatedEnv, { body, target }: Pull): Vec3 {
  const mobility = model.body_invweight0[2 * body];
  const mass = mobility > 1e-9 ? 1 / mobility : model.body_mass[body];
  // The force is held for a whole control step, and a stiffer spring would overshoot within it.
  const frequency = Math.min(PULL_FREQUENCY, 0.25 / controlPeriod);
  const position = vec3At(data.xpos, body);
  const lever = subtract(vec3At(data.xipos, body), vec3At(data.subtree_com, model.body_rootid[body]));
  const velocity = add(vec3At(data.cvel, 2 * body + 1), cross(vec3At(data.cvel, 2 * body), lever));
  return scale(subtract(scale(subtract(target, position), frequency), scale(velocity, 2)), mass * frequency);
}
