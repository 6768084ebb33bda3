import type { BenchmarkBundle } from "../../env/benchmark.ts";
import type { Clause, Shape } from "../../env/clause.ts";
import type { CameraView } from "../../env/env.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { Seed } from "../../math/rng.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { FrameVisuals, SceneVisuals } from "../../physics/visuals/visuals.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import type { Goal } from "../../runs/cause/goal.ts";
import type { EpisodeTrace } from "../../runs/episode-job.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";

/** What the viewport shows. */
export interface Subject {
  /** The benchmark's file in the workspace. A replay has none. */
  file?: string;
  bundle: BenchmarkBundle;
  digest: string;
  envConfig: EnvConfig;
  /** Its place among the scenarios that the env_config selects. */
  scenario: number;
}

export interface ClauseInfo extends Pick<Clause, "path" | "label" | "role" | "kind"> {
  unit: string;
  /** Whether it has no clauses inside it. */
  isLeaf: boolean;
  /** Whether its holding works against the condition that it is part of, as under one `not`. */
  isNegated: boolean;
}

/** One number of the action, as a hand drives it. */
export interface DriveAxis {
  label: string;
  low: number;
  high: number;
  /** A `rate` returns to 0 when let go, a `target` stays where it was moved to, and a `gripper` is open or shut. */
  kind: "rate" | "target" | "gripper";
}

/** A subject that is loaded. */
export interface SubjectInfo {
  /** Equal for two that look the same. */
  sceneKey: string;
  /** Left out where the caller already has the scene of this key. */
  scene?: SceneVisuals;
  /** The scenarios that the env_config selects, and the place of the one shown. */
  members: string[];
  scenario: number;
  hasReference: boolean;
  definesSuccess: boolean;
  maxSteps: number;
  /** Seconds. */
  controlPeriod: number;
  clauses: ClauseInfo[];
  goal: Goal;
  axes: DriveAxis[];
  /** The pictures of the observation. */
  views: readonly CameraView[];
  /** The base of a robot that can travel. */
  traveller?: number;
  /** The size of the engine's memory. */
  heapBytes: number;
}

export interface RecordedEpisode {
  seed: Seed;
  /** Without states, as from an audit bundle, its actions are simulated once to find them. */
  trace: EpisodeTrace;
  outcome: Partial<EpisodeOutcome> & Pick<EpisodeOutcome, "steps">;
}

/** Where an episode's actions come from. */
export type Driver =
  /** The worker keeps a policy loaded for as long as `policyId` stays the same. */
  | { kind: "policy"; seed: number; policy: PolicyChoice; policyId: number }
  | { kind: "hand"; seed: number }
  /** A `replay` shows what happened. A `rerun` applies its actions to the subject, which has been edited since. */
  | ({ kind: "replay" | "rerun" } & RecordedEpisode);

/** A spring from a body's origin to a point of the world. */
export interface Pull {
  body: number;
  target: Vec3;
  /** From the origin to where the body was taken hold of. It is only drawn. */
  grip: Vec3;
}

/** What the user's hands are doing. */
export interface Hands {
  pull?: Pull;
  /** For each axis, from −1 to 1. */
  sticks?: number[];
}

/** The reward of one step, and a reading of each clause. */
export interface Row {
  reward: number;
  /** A condition's margin, a term's value, or NaN. */
  values: number[];
  holds: boolean[];
}

/** One step of the episode on screen. */
export interface ShownStep {
  step: number;
  visuals: FrameVisuals;
  instruction: string;
  /** Each variable with its value, in words. */
  variables: { label: string; value: string }[];
  /** For each clause. */
  shapes: Shape[][];
  /** The rows from `firstRow` on, which replace any that were sent before. Row 0 is the start. */
  firstRow: number;
  rows: Row[];
  /** Whether a hand has driven or pulled in it. */
  touched: boolean;
  /** A row for each step, once a hand has driven it to its end without a pull or a fault. */
  handActions?: Float64Array;
  /** Known once the episode has reached its end, whichever step is shown. */
  outcome?: EpisodeOutcome;
}
