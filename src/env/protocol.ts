import { BenchwrightError } from "../core/error.ts";
import { requireOptions } from "../core/options.ts";
import type { Quat } from "../math/quaternion.ts";
import type { Rng } from "../math/rng.ts";
import type { Vec3 } from "../math/vector.ts";
import type { Observation } from "./env.ts";

/** The simulation as a benchmark's hooks see it. An unknown name throws. A site may be read as a body. */
export interface SimEngine {
  readonly robotName: string | undefined;
  /** In the world frame, in metres. */
  bodyPosition(body: string): Vec3;
  /** In the world frame, as (w, x, y, z). */
  bodyQuaternion(body: string): Quat;
  jointPosition(joint: string): number;
  jointVelocity(joint: string): number;
  /** Whether the two bodies touch; with no names, whether anything does. */
  hasContact(...bodies: [] | [string, string]): boolean;
  /** In its parent's frame. It lasts for this episode. */
  setBodyPosition(body: string, position: Vec3): void;
  setJointPosition(joint: string, position: number): void;
}

const STEP_INFO_KEYS = ["reward", "done", "info"];
export const NO_INFO = Object.freeze({});

/** What a benchmark says of one step. */
export class StepInfo {
  readonly reward: number;
  /** Ends the episode, whatever success and failure say. */
  readonly done: boolean;
  /** Joins the step's `info`. */
  readonly info: Readonly<Record<string, unknown>>;

  constructor(said: Partial<StepInfo> = {}) {
    requireOptions("StepInfo key", said, STEP_INFO_KEYS);
    const { reward = 0, done = false, info = NO_INFO } = said;
    this.reward = reward;
    this.done = done;
    this.info = info;
  }
}

export function unsupportedRobot(robot: string | undefined, supported: readonly string[]): BenchwrightError {
  const problem = robot === undefined ? "The scene has no robot" : `The robot "${robot}" is not supported`;
  const choice =
    supported.length > 0 ? `Supported: ${supported.join(", ")}` : "This benchmark offers no choice of robot";
  return new BenchwrightError("unsupported-robot", `${problem}. ${choice}.`, {
    supported_robots: supported,
  });
}

/** Throws `unsupported-robot` unless `supported` is empty or has the robot. */
export function requireSupported(robot: string | undefined, supported: readonly string[]): void {
  if (supported.length > 0 && !supported.includes(robot ?? "")) throw unsupportedRobot(robot, supported);
}

/** What the episode loop calls. Specs and suite adapters implement it, and so can a program. */
export abstract class BenchmarkProtocol {
  /** Control steps, after which an episode is cut off. */
  abstract readonly maxSteps: number;
  /** Empty for any robot. */
  abstract readonly supportedRobots: readonly string[];
  /** Added, before the first episode, where the scene has no robot. */
  abstract readonly defaultRobot: string;

  /** The path of an MJCF or URDF file. Without one, the robot stands on a bare floor. */
  declare readonly scene?: string;
  declare readonly instruction?: string;
  /** Where false, an episode runs on after success, which counts if it held at any step. True by default. */
  declare readonly terminateOnSuccess?: boolean;

  /** Called after the simulation is reset and before the first observation. Draw all randomness from `rng`. */
  onEpisodeStart(sim: SimEngine, _rng: Rng, _options: Readonly<Record<string, unknown>> = {}): void {
    requireSupported(sim.robotName, this.supportedRobots);
  }

  /** Called after each step, with poses current. `observation` is the one that `action` answered. */
  abstract onStep(sim: SimEngine, observation: Observation, action: Float64Array): Partial<StepInfo>;

  abstract isSuccess(sim: SimEngine): boolean;

  /** Ends the episode, and wins a tie with success. */
  isFailure(_sim: SimEngine): boolean {
    return false;
  }
}
