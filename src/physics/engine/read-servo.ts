import type { MjModel } from "@mujoco/mujoco";
import type { Servo, Setpoint } from "../scene-index.ts";

// The engine's enumerations, by value.
const GAIN = { fixed: 0, dcMotor: 3, pid: 5 };
const AFFINE_BIAS = 1;
const DYNAMICS = { none: 0, integrator: 1, filter: 2, exactFilter: 3 };
const POSITION_INPUT = 1;
/** Where `dynprm` has the greatest rate of a controller's setpoint. With one, that setpoint is its first activation. */
const SLEW_RATE: Partial<Record<number, number>> = { [GAIN.pid]: 1, [GAIN.dcMotor]: 7 };

function parameters(model: MjModel, table: Float64Array, id: number): Float64Array {
  return table.subarray((table.length / model.nactuator) * id);
}

function gearOf(model: MjModel, id: number): number {
  return model.actuator_gear[6 * model.actuator_outadr[id]];
}

/** Whether it is a `<pid>` or a `<dcmotor>` whose first input is a position. */
function takesPosition(model: MjModel, id: number): boolean {
  return model.actuator_gaintype[id] in SLEW_RATE && (model.actuator_ctrlspec[id] & POSITION_INPUT) !== 0;
}

export function motorGainOf(model: MjModel, id: number): number | undefined {
  if (model.actuator_gaintype[id] !== GAIN.fixed || model.actuator_biastype[id] || model.actuator_dyntype[id])
    return undefined;
  return parameters(model, model.actuator_gainprm, id)[0] * gearOf(model, id) || undefined;
}

/** The servo that an actuator's first input drives. */
export function servoOf(model: MjModel, id: number): Servo | undefined {
  if (model.actuator_gaintype[id] === GAIN.pid)
    return takesPosition(model, id)
      ? affineServo(model, id, -parameters(model, model.actuator_biasprm, id)[1])
      : undefined;
  const follows = [DYNAMICS.none, DYNAMICS.filter, DYNAMICS.exactFilter].includes(model.actuator_dyntype[id]);
  return follows && model.actuator_ctrlnum[id] === 1 ? fixedGainServo(model, id) : undefined;
}

function fixedGainServo(model: MjModel, id: number): Servo | undefined {
  if (model.actuator_gaintype[id] !== GAIN.fixed) return undefined;
  return affineServo(model, id, parameters(model, model.actuator_gainprm, id)[0]);
}

function affineServo(model: MjModel, id: number, gain: number): Servo | undefined {
  if (model.actuator_biastype[id] !== AFFINE_BIAS) return undefined;
  const [, position, velocity] = parameters(model, model.actuator_biasprm, id);
  const gear = gearOf(model, id);
  if (gain === 0 || gear === 0 || (position >= 0 && velocity >= 0)) return undefined;
  return position < 0
    ? {
        kind: "position",
        scale: (-position * gear) / gain,
        stiffness: -position * gear * gear,
        lag: velocity / position,
      }
    : { kind: "velocity", scale: (-velocity * gear) / gain };
}

/** Nothing for a plain servo, and for what aims at no position. */
export function setpointOf(model: MjModel, id: number): Setpoint | undefined {
  const control: number = model.actuator_ctrladr[id];
  const [first, count] = [model.actuator_actadr[id], model.actuator_actnum[id]];
  if (takesPosition(model, id)) {
    const isSlewed = parameters(model, model.actuator_dynprm, id)[SLEW_RATE[model.actuator_gaintype[id]] ?? 0] > 0;
    return { scale: gearOf(model, id), ctrl: [control], act: isSlewed ? [first] : [], history: samplesOf(model, id) };
  }
  const integrates = model.actuator_dyntype[id] === DYNAMICS.integrator;
  const servo = integrates ? fixedGainServo(model, id) : servoOf(model, id);
  if (servo?.kind !== "position") return undefined;
  const act = count > 0 ? [first + count - 1] : [];
  // An integrator's control is a speed.
  if (integrates) return { scale: servo.scale, ctrl: [], act, history: [] };
  const history = samplesOf(model, id);
  return act.length + history.length > 0 ? { scale: servo.scale, ctrl: [control], act, history } : undefined;
}

/** Where a delayed actuator keeps its first input's past. Two numbers and the samples' times come before the values. */
function samplesOf(model: MjModel, id: number): number[] {
  const count = model.actuator_history[2 * id];
  const start = model.actuator_historyadr[id] + 2 + count;
  return Array.from({ length: count }, (_, sample) => start + sample * model.actuator_ctrlnum[id]);
}
