import type { Path } from "../document/diagnostic.ts";
import type { Physics } from "../physics/physics.ts";
import type { SceneIndex } from "../physics/scene-index.ts";
import type { Robot } from "../robots/robot.ts";
import type { Clause, Condition, Term } from "./clause.ts";
import type { Bound, Fields, Problem } from "./value-type.ts";

/** What is known of a scene without simulating it. */
export interface SceneFacts {
  index: SceneIndex;
  robot: Robot | undefined;
}

/** Where a declaration is built. */
export interface Stage {
  physics: Physics;
  robot: Robot | undefined;
  /** Seconds. */
  controlPeriod: number;
  /** The last action, as the policy gave it and as it was clipped; zeros before the first step. */
  action: { raw: Float64Array; clipped: Float64Array };
  /** Every clause built here so far. */
  clauses: Clause[];
}

/** Something with a history, which it keeps in the episode's memory. Poses are current in both calls. */
export interface Timed {
  /** Forgets the past. A stage of a sequence starts when its turn comes. */
  start?(this: void): void;
  /** Takes in the step just made. Called once a step, before any reading. */
  advance?(this: void): void;
}

/** `unit` is that of its margin, where only the bound arguments tell. */
export type LiveCondition = Condition & Timed & { unit?: string };
export type LiveTerm = Term & Timed;

/** One word of the spec language: all that is needed to check it, explain it and run it. */
export interface Declaration<Built = unknown, F extends Fields = Fields> {
  name: string;
  desc: string;
  /** Of a condition's margin. */
  unit?: string;
  /** In their positional order. */
  args: F;
  check?(args: Bound<F>, scene: SceneFacts): Problem | undefined;
  build(args: Bound<F>, stage: Stage): Built;
}

/** A declaration with its arguments bound. */
export interface Call<Built> {
  name: string;
  path: Path;
  /** Such as `joint_above(drawer_slide, 0.15)`. */
  label: string;
  args: Readonly<Record<string, unknown>>;
  build(stage: Stage): Built;
}

/** Gives a function that declares things of one kind and infers the types of their arguments. */
export function declarer<Built>(): <F extends Fields>(declaration: Declaration<Built, F>) => Declaration<Built, F> {
  return (declaration) => declaration;
}

export const declareCondition = declarer<LiveCondition>();
export const declareTerm = declarer<LiveTerm>();

/** Starts and advances all of `members`. */
export function together(members: readonly Timed[]): Required<Timed> {
  const advancing = members.flatMap((member) => member.advance ?? []);
  return {
    start() {
      for (const member of members) member.start?.();
    },
    advance() {
      for (let at = 0; at < advancing.length; at++) advancing[at]();
    },
  };
}

/** Holds where the margin is above 0. */
export function strictly(margin: () => number, shapes: Condition["shapes"]): Condition {
  return { holds: () => margin() > 0, margin, shapes };
}

/** Holds where the margin is 0 or above. */
export function inclusively(margin: () => number, shapes: Condition["shapes"]): Condition {
  return { holds: () => margin() >= 0, margin, shapes };
}

/** For a condition whose verdict does not come from its margin: keeps the margin on the verdict's side of 0. */
export function signed(holds: boolean, margin: number): number {
  return holds ? Math.max(margin, 0) : Math.min(margin, 0);
}
