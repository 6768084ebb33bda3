// The types of the spec language's values, as data. Validation, completion, hover, JSON Schema and the reference
// page all read these.
import type { Path } from "../document/diagnostic.ts";
import type { Vec3 } from "../math/vector.ts";
import type { Call, Declaration, LiveCondition, LiveTerm } from "./declaration.ts";
import type { Frame } from "./frame.ts";
import type { Part } from "./part.ts";

/** What each kind of name is bound to. Numbers are ids in the scene. */
export interface NameBindings {
  /** A body or a site. */
  frame: Frame;
  /** Something that can touch: a body with those below it, a geom, or the whole robot. */
  part: Part;
  /** The geoms whose names, or whose bodies' names, start with the text. */
  prefix: Part;
  /** A robot, bound to its base. */
  base: Frame;
  body: number;
  /** A hinge or a slide. */
  joint: number;
  geom: number;
  sensor: number;
  keyframe: number;
  /** A keyframe, or `home` for the robot's own pose where no keyframe has that name. */
  pose: number | "home";
}
export type NameKind = keyof NameBindings;

export interface NumberDomain {
  min?: number;
  max?: number;
  /** Exclusive bounds. */
  above?: number;
  below?: number;
  integer?: boolean;
}

interface ListRules {
  length?: number;
  nonEmpty?: boolean;
  distinct?: boolean;
}

export type ValueShape =
  | ({ kind: "number"; unit: string } & NumberDomain)
  | { kind: "boolean" }
  | { kind: "text"; nonEmpty?: boolean }
  | { kind: "choice"; values: readonly (string | number)[] }
  | { kind: "name"; of: NameKind }
  | ({ kind: "list"; of: ValueType } & ListRules)
  /** `list` where a list is written, otherwise `single`. */
  | { kind: "either"; single: ValueType; list: ValueType }
  | { kind: "record"; fields: Fields; exactlyOne?: readonly string[] }
  /** Keys of the author's choice. */
  | { kind: "map"; of: ValueType }
  /** A map whose `type` names one of `options`; its other keys are that one's arguments. */
  | { kind: "variant"; options: readonly Declaration[] }
  | { kind: "condition" }
  | { kind: "term" }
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
  /** Never set: it carries `T`. */
  bound?: [T];
};

export type Fields = Readonly<Record<string, ValueType>>;
export type Bound<F extends Fields> = { [Key in keyof F]: NonNullable<F[Key]["bound"]>[0] };

/** A fault in how valid values go together, at `path` below them. */
export interface Problem {
  code: string;
  message: string;
  path?: Path;
  severity?: "warning";
}

export function isRequired(type: ValueType): boolean {
  return type.default === undefined && !type.optional;
}

export function optional<T>(type: ValueType<T>): ValueType<T | undefined> {
  return { ...type, optional: true };
}

export function withDefault<T>(value: unknown, type: ValueType<T>): ValueType<T> {
  return { ...type, default: value };
}

/** For what must be known before any task is: a `$parameter` is refused there. */
export function fixed<T>(type: ValueType<T>): ValueType<T> {
  return { ...type, fixed: true };
}

export function number(unit: string, desc: string, domain: NumberDomain = {}): ValueType<number> {
  return { kind: "number", unit, desc, ...domain };
}

export function flag(value: boolean, desc: string): ValueType<boolean> {
  return { kind: "boolean", desc, default: value };
}

export function text(desc: string, rules: { nonEmpty?: boolean } = { nonEmpty: true }): ValueType<string> {
  return { kind: "text", desc, ...rules };
}

export function choice<const T extends string | number>(values: readonly T[], desc: string): ValueType<T> {
  return { kind: "choice", values, desc };
}

export function name<Kind extends NameKind>(of: Kind, desc: string): ValueType<NameBindings[Kind]> {
  return { kind: "name", of, desc };
}

export function list<T>(of: ValueType<T>, desc: string, rules: ListRules = {}): ValueType<T[]> {
  return { kind: "list", of, desc, ...rules };
}

export function names<Kind extends NameKind>(of: Kind, desc: string): ValueType<NameBindings[Kind][]> {
  return list(name(of, desc), desc, { nonEmpty: true, distinct: true });
}

export function vector(unit: string, desc: string, domain: NumberDomain = {}): ValueType<Vec3> {
  return { kind: "list", of: number(unit, desc, domain), length: 3, desc };
}

export function either<A, B>(single: ValueType<A>, list: ValueType<B>): ValueType<A | B> {
  return { kind: "either", single, list, desc: single.desc };
}

export function record<F extends Fields>(fields: F, desc: string, exactlyOne?: readonly string[]): ValueType<Bound<F>> {
  return { kind: "record", fields, desc, exactlyOne };
}

export function map<T>(of: ValueType<T>, desc: string): ValueType<Map<string, T>> {
  return { kind: "map", of, desc };
}

export function variant<Built>(options: readonly Declaration<Built>[], desc: string): ValueType<Call<Built>> {
  return { kind: "variant", options, desc };
}

export function condition(desc: string): ValueType<Call<LiveCondition>> {
  return { kind: "condition", desc };
}

export function term(desc: string): ValueType<Call<LiveTerm>> {
  return { kind: "term", desc };
}
