// Makes the types of a declaration's arguments.

import type { NameBindings, NameKind } from "../../env/scene/names.ts";
import type { Vec3 } from "../../math/vector.ts";
import type {
  Bound,
  Call,
  Declaration,
  Fields,
  ListRules,
  LiveCondition,
  LiveTerm,
  NumberDomain,
  ValueType,
} from "./declaration.ts";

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

/** For what cannot change from one episode to the next: a variable is refused there. */
export function steady<T>(type: ValueType<T>): ValueType<T> {
  return { ...type, follows: false };
}

export function steadyFields<F extends Fields>(fields: F): F {
  return Object.fromEntries(Object.entries(fields).map(([key, type]) => [key, steady(type)])) as unknown as F;
}

/** For calls that are built on the stage, and so can follow variables. */
export function live<T>(type: ValueType<T>): ValueType<T> {
  return { ...type, follows: true };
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

/** A body or a site of which only the orientation is read, so that a rotation variable will do. */
export function oriented(desc: string): ValueType<NameBindings["frame"]> {
  return { kind: "name", of: "frame", desc, takesRotation: true };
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

/** A map of one declaration's arguments. */
export function declared<Built, F extends Fields>(
  declaration: Declaration<Built, F>,
  exactlyOne?: readonly string[],
): ValueType<Call<Built>> {
  return { kind: "record", fields: declaration.args, desc: declaration.desc, exactlyOne, declaration };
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
