import type { Stage } from "../../benchmark/declaration.ts";
import type { ObservationTerm } from "../../benchmark/observer.ts";
import { createStage } from "../../benchmark/protocol-env.ts";
import type { Rng } from "../../math/rng.ts";
import type { Controller } from "../../robots/controller.ts";
import { OSC_POSE, oscController } from "../../robots/osc.ts";
import { ARMS } from "../../robots/robosuite/arms.ts";
import type { Rig } from "./rig.ts";
import type { Sensors } from "./sensors.ts";

/** Physics steps in a control step, which makes 20 Hz. */
export const SUBSTEPS = 25;
/** Radians: the deviation of each arm joint at the start. */
const START_NOISE = 0.02;

export interface Sensing {
  robot: Sensors;
  objects: Sensors;
  /** The physics step after which the original reads its sensors. Poses are then one step older than joints. */
  afterSubstep: number;
}

/** robosuite's controller and observations, with the timing of the original. */
export interface ControlLoop {
  stage: Stage;
  /** Its `start` does nothing: `engage` comes earlier in a reset. */
  controller: Controller;
  observation: ObservationTerm[];
  /** Puts the robot at its start, with the arm at `posture`, and starts the controller there. */
  engage(posture: ArrayLike<number>): void;
}

export function withStartNoise(posture: readonly number[], rng: Rng): number[] {
  return posture.map((angle) => rng.normal(angle, START_NOISE));
}

/** Each key, then the robot's and the objects' keys joined, all as views of one sample. */
function sampler({ physics }: Rig, { robot, objects }: Sensing): { terms: ObservationTerm[]; sample(): void } {
  const sensors = Object.entries({ ...robot, ...objects });
  const starts = [0];
  for (const [at, [, read]] of sensors.entries()) starts.push(starts[at] + read().length);
  const values = physics.allocateMemory(starts[sensors.length]);
  const isSampled = physics.allocateMemory(1);

  function sample(): void {
    for (let at = 0; at < sensors.length; at++) values.set(sensors[at][1](), starts[at]);
    isSampled[0] = 1;
  }

  /** A start, or a state that was adopted, has had no step to be sampled in. */
  function takeSample(): void {
    if (!isSampled[0]) sample();
    isSampled[0] = 0;
  }

  function term(name: string, from: number, to: number): ObservationTerm {
    const view = values.subarray(starts[from], starts[to]);
    return { name, size: view.length, read: () => view };
  }

  const firstObject = Object.keys(robot).length;
  const terms = [
    ...sensors.map(([name], at) => term(name, at, at + 1)),
    { ...term("robot0_proprio-state", 0, firstObject), start: takeSample, advance: takeSample },
    term("object-state", firstObject, sensors.length),
  ];
  return { terms: terms.filter(({ size }) => size > 0), sample };
}

export function controlLoop(rig: Rig, sensing: Sensing): ControlLoop {
  const { physics, robot } = rig;
  const osc = oscController(OSC_POSE, physics, robot, SUBSTEPS);
  const fingers = Object.keys(ARMS[rig.arm].gripper.joints);
  const { terms, sample } = sampler(rig, sensing);
  const controller: Controller = {
    space: osc.space,
    start() {},
    step(action, afterEach) {
      let taken = 0;
      osc.step(action, () => {
        if (++taken === sensing.afterSubstep) sample();
        afterEach?.();
      });
    },
  };
  return {
    stage: createStage(rig, controller, SUBSTEPS),
    controller,
    observation: terms,
    engage(posture) {
      // The arm's joints come first. The original builds its controller before it sets the fingers.
      physics.data.qpos.fill(0, 0, fingers.length + posture.length);
      physics.data.qpos.set(posture);
      physics.forward();
      osc.start();
      robot.goHome();
      physics.data.qpos.set(posture);
    },
  };
}
