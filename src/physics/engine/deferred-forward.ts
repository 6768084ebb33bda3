import type { DataViews } from "../physics.ts";
import type { EngineHandles } from "./handles.ts";

// The stages of a forward pass. Each includes those before it.
const POSES = 0;
/** All that follows from positions and velocities, contacts included. It is the first half of a physics step. */
export const MOTION = 1;
/** What the solver gives, which also follows from the controls. */
export const FORCES = 2;
/** `MOTION`, or `FORCES` where one of the scene's sensors needs them. */
export const SENSORS = 3;

type Action = (handles: EngineHandles) => void;

const findPoses: Action = ({ mujoco, model, data }) => mujoco.mj_kinematics(model, data);
const findAll: Action = ({ mujoco, model, data }) => mujoco.mj_forward(model, data);
const findMotion: Action = ({ mujoco, model, data }) => mujoco.mj_step1(model, data);
const findForces: Action = ({ mujoco, model, data }) =>
  mujoco.mj_forwardSkip(model, data, mujoco.mjtStage.mjSTAGE_VEL.value, 0);

/**
 * The forward pass after a control step, taken only as far as something reads. Where it reaches `MOTION`, the next
 * physics step need not compute its first half again.
 */
export class DeferredForward {
  readonly #data: DataViews;
  readonly #run: (action: Action) => void;
  readonly #sensorStage: number;
  /** Whether bodies fall asleep. Waking them is part of a pass, so none is split. */
  readonly #sleeps: boolean;
  readonly #splitsSteps: boolean;
  /** The positions, velocities and mocap poses with which the pass began, or from which it computed `MOTION`. */
  readonly #inputs: Float64Array;
  /** Whether the next step is likely to want `MOTION` as it is now. Some controllers move a mocap body first. */
  #motionIsFree = false;
  #reached = FORCES;
  #hasHeadStart = false;

  /** `run` calls the engine, and turns its failures into errors. */
  constructor({ mujoco, model }: EngineHandles, data: DataViews, splitsSteps: boolean, run: (action: Action) => void) {
    const sensorStages: Int32Array = model.sensor_needstage;
    this.#data = data;
    this.#run = run;
    this.#sensorStage = sensorStages.includes(mujoco.mjtStage.mjSTAGE_ACC.value) ? FORCES : MOTION;
    this.#sleeps = (model.opt.enableflags & mujoco.mjtEnableBit.mjENBL_SLEEP.value) !== 0;
    this.#splitsSteps = splitsSteps;
    this.#inputs = new Float64Array(model.nq + model.nv + 7 * model.nmocap);
  }

  /** Makes poses current, and owes the rest. */
  begin(): void {
    this.cancel();
    if (this.#sleeps) {
      this.#run(findAll);
      return;
    }
    this.#reached = POSES;
    if (this.#motionIsFree) this.reach(MOTION);
    else {
      this.#run(findPoses);
      this.#noteInputs();
    }
  }

  reach(wanted: number): void {
    const stage = wanted === SENSORS ? this.#sensorStage : wanted;
    if (this.#reached >= stage) return;
    if (this.#reached < MOTION) {
      this.#run(findMotion);
      this.#noteInputs();
      this.#hasHeadStart = true;
    }
    if (stage === FORCES) this.#run(findForces);
    this.#reached = stage;
  }

  /** Nothing is owed any more, and nothing can be reused: the caller is about to replace the state or the pass. */
  cancel(): void {
    this.#reached = FORCES;
    this.#hasHeadStart = false;
  }

  /** Ends the pass before a physics step. True where the first half of that step is already done. */
  handOver(): boolean {
    const areUnchanged = this.#noteInputs();
    const isDone = this.#hasHeadStart && areUnchanged;
    this.#motionIsFree = this.#splitsSteps && areUnchanged;
    this.cancel();
    return isDone;
  }

  /** True where they are the same as when they were last noted. */
  #noteInputs(): boolean {
    const { qpos, qvel, mocap_pos, mocap_quat } = this.#data;
    const inputs = this.#inputs;
    const afterVelocities = qpos.length + qvel.length;
    const changes =
      overwrite(inputs, 0, qpos) +
      overwrite(inputs, qpos.length, qvel) +
      overwrite(inputs, afterVelocities, mocap_pos) +
      overwrite(inputs, afterVelocities + mocap_pos.length, mocap_quat);
    return changes === 0;
  }
}

/** Counts the numbers that this changes. */
function overwrite(target: Float64Array, start: number, values: Float64Array): number {
  let changes = 0;
  for (let at = 0; at < values.length; at++) {
    if (!Object.is(target[start + at], values[at])) changes++;
    target[start + at] = values[at];
  }
  return changes;
}
