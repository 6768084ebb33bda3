import type { ObservationTerm } from "../../env/observer.ts";
import type { EnvParts } from "../../env/protocol-env.ts";
import { createStage } from "../../env/stage.ts";
import type { Rng } from "../../math/rng.ts";
import { type Controller, drive, sideBySide } from "../../robots/control/controller.ts";
import { createController } from "../../robots/control/controllers.ts";
import { OSC_POSE } from "../../robots/control/osc.ts";
import { ARMS } from "../../robots/description/robosuite/arms.ts";
import { type Images, type Imaging, images } from "./images.ts";
import type { Rig } from "./rig.ts";
import type { Sensors } from "./sensors.ts";

/** Physics steps in a control step, which makes 20 Hz. */
export const SUBSTEPS = 25;
/** Radians: the deviation of each arm joint at the start. */
const START_NOISE = 0.02;

export interface Sensing extends Imaging {
  robot: Sensors;
  /** Left out where cameras are observed. */
  objects: Sensors;
  /** The physics step after which the original reads its sensors. Poses are then one step older than joints. */
  afterSubstep: number;
}

/** robosuite's controller and observations, with the timing of the original. */
export interface ControlLoop extends Pick<EnvParts, "stage" | "controller" | "observation" | "hooks"> {
  /** Takes a control step that is no part of the episode. */
  step(action: Float64Array): void;
  /** Puts the robot at its start, with the arm at `posture`, and starts the controller there. */
  engage(posture: ArrayLike<number>): void;
}

export function withStartNoise(posture: readonly number[], rng: Rng): number[] {
  return posture.map((angle) => rng.normal(angle, START_NOISE));
}

/** Each key, then the robot's and the objects' keys joined, all of one sample. */
function sampler(
  { physics }: Rig,
  { robot, objects }: Sensing,
  pictures?: Images,
): { terms: EnvParts["observation"]; sample(): void } {
  const sensors = Object.entries({ ...robot, ...(!pictures && objects) });
  const starts = [0];
  for (const [at, [, read]] of sensors.entries()) starts.push(starts[at] + read().length);
  const values = physics.allocateMemory(starts[sensors.length]);
  const isSampled = physics.allocateMemory(1);

  function sample(): void {
    for (let at = 0; at < sensors.length; at++) values.set(sensors[at][1](), starts[at]);
    pictures?.expose();
    isSampled[0] = 1;
  }

  /** A start, or a state that was adopted, has had no step to be sampled in. */
  function takeSample(): void {
    if (!isSampled[0]) {
      // A hook may just have moved something that is seen.
      if (pictures) physics.forward();
      sample();
    }
    isSampled[0] = 0;
  }

  function term(name: string, from: number, to: number): ObservationTerm {
    const view = values.subarray(starts[from], starts[to]);
    return { name, size: view.length, read: () => view };
  }

  const firstObject = Object.keys(robot).length;
  const terms = [
    ...sensors.map(([name], at) => term(name, at, at + 1)),
    ...(pictures?.terms ?? []),
    { ...term("robot0_proprio-state", 0, firstObject), start: takeSample, advance: takeSample },
    term("object-state", firstObject, sensors.length),
  ];
  return { terms: terms.filter((each) => "space" in each || each.size > 0), sample };
}

/** `others` run beside the arm's controller. */
export function controlLoop(rig: Rig, sensing: Sensing, ...others: Controller[]): ControlLoop {
  const { physics, robot } = rig;
  const osc = sideBySide([
    createController([OSC_POSE], physics, [robot], SUBSTEPS * physics.index.timestep),
    ...others,
  ]);
  const fingers = Object.keys(ARMS[rig.arm].gripper.joints);
  const { rasteriser, observed } = sensing;
  // Published policies were trained on the look of MuJoCo before 3.3.3.
  const stage = createStage({ physics, robots: [robot], rasteriser }, osc.channels.length, SUBSTEPS, { look: "3.2" });
  const { terms, sample } = sampler(rig, sensing, observed && images(stage, observed));
  function afterSubstep(taken: number): void {
    if (taken === sensing.afterSubstep) sample();
  }
  return {
    stage,
    // `engage` starts it, earlier in a reset than the env would.
    controller: { ...osc, start: undefined },
    observation: terms,
    hooks: [{ afterSubstep }],
    step: (action) => drive(physics, osc, action, SUBSTEPS, afterSubstep),
    engage(posture) {
      // The arm's joints come first. The original builds its controller before it sets the fingers.
      physics.data.qpos.fill(0, 0, fingers.length + posture.length);
      physics.data.qpos.set(posture);
      physics.forward();
      osc.start?.();
      robot.goHome();
      physics.data.qpos.set(posture);
    },
  };
}
