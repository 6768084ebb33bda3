// The least that any program must do for an episode: write its controls and call `mj_step`.
import type { SimulatedEnv } from "../../../src/env/env.ts";
import { engineHandles } from "../../../src/physics/engine/engine-physics.ts";
import { type Episode, stepThrough } from "./episodes.ts";

/** Physics steps in a row that have the same inputs. */
interface Stretch {
  ctrl: Float64Array;
  mocap_pos: Float64Array;
  mocap_quat: Float64Array;
  steps: number;
}

export interface Tape {
  stretches: Stretch[];
  lastQpos: Float64Array;
}

/** Plays the episode, and keeps what the env's controller gave the engine. */
export function recordTape(env: SimulatedEnv, episode: Episode): Tape {
  const { physics } = env;
  const stretches: Stretch[] = [];
  function keep(steps: number): void {
    const { ctrl, mocap_pos, mocap_quat } = physics.data;
    stretches.push({ ctrl: ctrl.slice(), mocap_pos: mocap_pos.slice(), mocap_quat: mocap_quat.slice(), steps });
  }

  env.reset({ seed: episode.seed });
  const engine = Object.getPrototypeOf(physics);
  const { step, stepWithControl } = engine;
  engine.step = (count: number, afterEach?: (taken: number) => void) => {
    keep(count);
    step.call(physics, count, (taken: number) => {
      afterEach?.(taken);
      // PD control writes new torques between physics steps.
      const last = stretches[stretches.length - 1];
      if (taken === count || last.ctrl.every((value, at) => value === physics.data.ctrl[at])) return;
      last.steps -= count - taken;
      keep(count - taken);
    });
  };
  engine.stepWithControl = (count: number, control: () => void, afterEach?: (taken: number) => void) => {
    const controlAndKeep = (): void => {
      control();
      keep(1);
    };
    stepWithControl.call(physics, count, controlAndKeep, afterEach);
  };
  stepThrough(env, episode);
  Object.assign(engine, { step, stepWithControl });
  return { stretches, lastQpos: physics.data.qpos.slice() };
}

/** Runs on the env's own model and data, which must have been reset with the episode's seed. */
export function playTape({ physics }: SimulatedEnv, { stretches, lastQpos }: Tape): void {
  const { mujoco, model, data } = engineHandles(physics);
  const { ctrl, mocap_pos, mocap_quat, qpos } = physics.data;
  for (const stretch of stretches) {
    ctrl.set(stretch.ctrl);
    if (mocap_pos.length > 0) {
      mocap_pos.set(stretch.mocap_pos);
      mocap_quat.set(stretch.mocap_quat);
    }
    for (let taken = 0; taken < stretch.steps; taken++) mujoco.mj_step(model, data);
  }
  if (!lastQpos.every((value, at) => value === qpos[at]))
    throw new Error(`On ${physics.file} the bare loop left the env's trajectory, so it did other work.`);
}
