// The types of the spec language's values, as data. Validation, completion, hover, JSON Schema and the reference
// page all read these.

import type { Finding, Path } from "../../core/diagnostic.ts";
import type { Condition, Draw, Term } from "../../env/clause.ts";
import type { Timed } from "../../env/hooks.ts";
import type { NameKind, SceneFacts } from "../../env/scene/names.ts";
import type { Stage } from "../../env/stage.ts";
import type { Rng } from "../../math/rng.ts";

export interface NumberDomain {
  min?: number;
  max?: number;
  /** Exclusive bounds. */
  above?: number;
  below?: number;
  integer?: boolean;
}

export interface ListRules {
  length?: number;
  nonEmpty?: boolean;
  distinct?: boolean;
}

export type ValueShape =
  | ({ kind: "number"; unit: string } & NumberDomain)
  | { kind: "boolean" }
  | { kind: "text"; nonEmpty?: boolean; orNumber?: boolean }
  | { kind: "choice"; values: readonly (string | number)[] }
  /** With `takesRotation`, only the orientation of a frame is read, so a variable that is a rotation will do. */
  | { kind: "name"; of: NameKind; takesRotation?: boolean }
  | ({ kind: "list"; of: ValueType } & ListRules)
  /** `list` where a list is written, otherwise `single`. */
  | { kind: "either"; single: ValueType; list: ValueType }
  /** With `declaration`, whose arguments the fields are, it is bound to a call. */
  | { kind: "record"; fields: Fields; exactlyOne?: readonly string[]; declaration?: Declaration }
  /** Keys of the author's choice. */
  | { kind: "map"; of: ValueType }
  /** A map whose `type` names one of `options`; its other keys are that one's arguments. */
  | { kind: "variant"; options: readonly Declaration[] }
  | { kind: "condition" }
  | { kind: "term" }
  | { kind: "expression" }
  /** A key of a manifest, left to the manifest's validator. */
  | { kind: "manifest" };

/** `T` is what a valid value is bound to. */
export type ValueType<T = unknown> = ValueShape & {
  desc: string;
  /** As it would be written. */
  default?: unknown;
  optional?: boolean;
  /** It cannot be a `$parameter`. */
  fixed?: boolean;
  /** Whether variables may stand in it. Left out, it is as around it; they always may in a condition or a term. */
  follows?: boolean;
  /** Never set: it carries `T`. */
  bound?: [T];
};

export type Fields = Readonly<Record<string, ValueType>>;
export type Bound<F extends Fields> = { [Key in keyof F]: NonNullable<F[Key]["bound"]>[0] };

/** A fault in how valid values go together, at `path` below them. */
export interface ArgumentFault {
  code: string;
  message: string;
  path?: Path;
  within?: Finding["within"];
  severity?: "warning";
}

/**
 * `unit` is that of its margin, where only the bound arguments tell. One that throws where it has no value gives
 * `watched…` forms, which never throw, for those who read it where the benchmark itself would not.
 */
export type LiveCondition = Condition & Timed & { unit?: string; watchedHolds?(): boolean; watchedMargin?(): number };
export type LiveTerm = Term & Timed & { watchedValue?(): number };

/** One step of `init_state`, or what an event sets. */
export interface StartStep {
  apply(rng: Rng): void;
  /** The body that it places, and how far in x and y that must be from the other placed bodies. */
  placed?: { body: number; separation: number };
  draw?: Draw;
  /** Whether it changes a parameter of the model. */
  editsModel?: boolean;
}

/** One word of the spec language: all that is needed to check it, explain it and run it. */
export interface Declaration<Built = unknown, F extends Fields = Fields> {
  name: string;
  desc: string;
  /** Of a condition's margin. */
  unit?: string;
  /** In their positional order. */
  args: F;
  check?(args: Bound<F>, scene: SceneFacts): ArgumentFault | undefined;
  /** Of a term: numbers with the signs that its value can have. Without it, both. */
  signs?(args: Bound<F>): readonly number[];
  build(args: Bound<F>, stage: Stage): Built;
}

/** A declaration with its arguments bound. */
export interface Call<Built> {
  name: string;
  path: Path;
  /** Such as `joint_above(drawer_slide, 0.15)`. */
  label: string;
  /** Of a condition: its key in `Stage.conditions`. */
  text?: string;
  /** A variable stands at its first candidate here. */
  args: Readonly<Record<string, unknown>>;
  /** Where arguments hold variables: what they are at each end of what can be drawn, and what reads them as they are now. */
  varying?: {
    variants: readonly Readonly<Record<string, unknown>>[];
    reader(stage: Stage): () => Readonly<Record<string, unknown>>;
  };
  signs?: readonly number[];
  build(stage: Stage): Built;
}

export const EITHER_SIGN: readonly number[] = [-1, 1];

/** Gives a function that declares things of one kind and infers the types of their arguments. */
export function declarer<Built>(): <F extends Fields>(declaration: Declaration<Built, F>) => Declaration<Built, F> {
  return (declaration) => declaration;
}

export const declareCondition = declarer<LiveCondition>();
export const declareTerm = declarer<LiveTerm>();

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
