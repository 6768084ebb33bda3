import type { Finding } from "../core/diagnostic.ts";
import type { Space } from "../core/space.ts";
import type { Seed } from "../math/rng.ts";
import type { Physics } from "../physics/physics.ts";
import type { PictureKind, PictureRequest, Pictures } from "../render/picture.ts";
import type { Robot } from "../robots/robot.ts";
import type { EpisodeOutcome } from "../scoring/episode.ts";
import type { Clause } from "./clause.ts";

/**
 * Named terms, in the order of `observationSpaces`. The arrays are the caller's to keep. A term whose space has another
 * dtype, such as an image, is the `FlatArray` of that dtype.
 */
export type Observation = Record<string, Float64Array>;
export type Action = ArrayLike<number>;

/** One picture of an observation. */
export interface CameraView extends Required<Omit<PictureRequest, "look">> {
  /** Its key in the observation. */
  term: string;
  /** Whether the term has its bottom row first, unlike what `render` gives. */
  isBottomUp?: boolean;
}

export interface ResetOptions {
  /** Without one, the seed after the last. */
  seed?: Seed;
  options?: Record<string, unknown>;
}

export interface EpisodeInfo {
  /** Whether this step is a success. Failure wins a tie. */
  success: boolean;
  failure: boolean;
  [key: string]: unknown;
}

export interface ResetResult {
  observation: Observation;
  info: EpisodeInfo;
}

export interface StepResult extends ResetResult {
  reward: number;
  terminated: boolean;
  truncated: boolean;
}

export interface RecordedState {
  qpos: ArrayLike<number>;
  qvel?: ArrayLike<number>;
  ctrl?: ArrayLike<number>;
  mocap_pos?: ArrayLike<number>;
}

/** One benchmark under one env_config, as the library's users see it. */
export interface Env {
  readonly observationSpaces: readonly Space[];
  readonly actionSpace: Space;
  readonly maxSteps: number;
  /** That of the present episode. */
  readonly instruction: string;
  /** Seconds of simulated time in one step. */
  readonly controlPeriod: number;
  reset(options?: ResetOptions): ResetResult;
  /** Clips the action to its space. Throws `bad-action` for a wrong length or a number that is not finite. */
  step(action: Action): StepResult;
  /** As `step`, but adopts a recorded state in place of simulating. */
  scoreState(state: RecordedState, action?: Action): StepResult;
  /** What a camera sees of the present state, with rows from the top. */
  render<Kind extends PictureKind = "rgb">(request: PictureRequest<Kind>): Pictures[Kind];
  close(): void;
}

/** What the runner, the planner, the doctor and the studio see. */
export interface SimulatedEnv extends Env {
  readonly physics: Physics;
  readonly robots: readonly Robot[];
  /** A group comes before its members. */
  readonly clauses: readonly Clause[];
  /** One for each picture of the observation. */
  readonly observedViews: readonly CameraView[];
  /** `onJudged` sees the clauses as the verdict did, before a variable is drawn again. */
  step(action: Action, onJudged?: () => void): StepResult;
  summary(): EpisodeOutcome;
  /** An adapter's own checks of the current start, which the doctor calls after each reset that it samples. */
  checkStart?(): Finding[];
  /** From now on, variables, events and noise are drawn as on another seed. A checkpoint undoes it. */
  imagineFuture(): void;
  /** Returns a function that puts the episode back to this moment, as often as it is called. */
  checkpoint(): () => void;
}
