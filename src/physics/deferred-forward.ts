import type { EngineHandles } from "./engine-physics.ts";
import type { DataViews } from "./physics.ts";

// The stages of a forward pass. Each includes those before it.
const POSES = 0;
/** All that follows from positions and velocities, contacts included. It is the first half of a physics step. */
export const MOTION = 1;
/** What the solver gives, which also follows from the controls. */
export const FORCES = 2;
/** `MOTION`, or `FORCES` where one of the scene's sensors needs them. */
const SENSORS = 3;

/** The stage that makes each array current. The rest are state or poses. */
export const STAGES: Partial<Record<keyof DataViews, number>> = {
  subtree_com: MOTION,
  cdof: MOTION,
  cvel: MOTION,
  M: MOTION,
  qfrc_bias: MOTION,
  qfrc_gravcomp: MOTION,
  qacc: FORCES,
  sensordata: SENSORS,
};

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
  /** Whether the next step is sure to want `MOTION` as it is now. A controller may move a mocap body first. */
  readonly #motionIsFree: boolean;
  /** The positions, velocities and mocap poses from which `MOTION` was computed. */
  readonly #inputs: Float64Array;
  #reached = FORCES;
  #hasHeadStart = false;

  /** `run` calls the engine, and turns its failures into errors. */
  constructor({ mujoco, model }: EngineHandles, data: DataViews, splitsSteps: boolean, run: (action: Action) => void) {
    const sensorStages: Int32Array = model.sensor_needstage;
    this.#data = data;
    this.#run = run;
    this.#sensorStage = sensorStages.includes(mujoco.mjtStage.mjSTAGE_ACC.value) ? FORCES : MOTION;
    this.#sleeps = (model.opt.enableflags & mujoco.mjtEnableBit.mjENBL_SLEEP.value) !== 0;
    this.#motionIsFree = splitsSteps && model.nmocap === 0;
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
    else this.#run(findPoses);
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
    const isDone = this.#hasHeadStart && this.#noteInputs();
    this.cancel();
    return isDone;
  }

  /** True where they are the same as when they were last noted. */
  #noteInputs(): boolean {
    const { qpos, qvel, mocap_pos, mocap_quat } = this.#data;
    const inputs = this.#inputs;
    let areSame = true;
    let at = 0;
    for (const values of [qpos, qvel, mocap_pos, mocap_quat]) {
      for (let place = 0; place < values.length; place++, at++) {
        areSame &&= Object.is(inputs[at], values[place]);
        inputs[at] = values[place];
      }
    }
    return areSame;
  }
}
