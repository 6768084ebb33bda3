// What a part of an expression stands for while it is compiled, and how functions and quantities are declared.
import type { NameKind, SceneFacts } from "../../env/scene/names.ts";
import type { Interval } from "./interval.ts";
import { ExpressionFault } from "./syntax.ts";
import type { Register, Tape } from "./tape.ts";

export interface Value {
  /** One for a number. */
  parts: Register[];
  /** Known to be a quaternion of length 1. */
  isRotation?: boolean;
  /** Of a condition, whose one part is 1 or 0. */
  margin?: Register;
  /** Of a text, whose one part is its place among these. */
  texts?: readonly string[];
}

export const SHAPES = {
  numbers: { noun: "a number or a vector", fits: ({ texts }) => !texts },
  number: { noun: "a number", fits: ({ parts, texts }) => parts.length === 1 && !texts },
  vector: { noun: "a vector of 3", fits: ({ parts }) => parts.length === 3 },
  rotation: { noun: "a quaternion", fits: ({ parts }) => parts.length === 4 },
  condition: { noun: "a condition, such as a comparison", fits: ({ margin }) => margin !== undefined },
  comparable: { noun: "a number or a text", fits: ({ parts }) => parts.length === 1 },
} satisfies Record<string, { noun: string; fits(value: Value): boolean }>;
export type Shape = keyof typeof SHAPES;

export function describeValue({ parts, isRotation, margin, texts }: Value): string {
  if (texts) return "a text";
  if (margin !== undefined) return "a condition";
  if (isRotation) return "a quaternion";
  return parts.length === 1 ? "a number" : `a vector of ${parts.length}`;
}

interface Signature<Kind> {
  name: string;
  desc: string;
  /** A name that ends in `?` may be left out, and one that ends in `…` repeated. */
  takes: Readonly<Record<string, Kind>>;
}

export interface Operation extends Pick<Signature<Shape>, "takes"> {
  compile(tape: Tape, ...args: Value[]): Value;
  /** Without it, there are no bounds. */
  bounds?(...args: Interval[]): Interval;
}

export type MathFunction = Signature<Shape> & Operation;

/** What is known of the env. The action's size is known only once the controller is built. */
export interface Setting extends SceneFacts {
  tape: Tape;
  actionSize?: number;
}

/** Something of the scene or the episode. Its arguments are names. */
export interface Quantity extends Signature<NameKind> {
  /** Gives nothing where its size is not known yet. */
  compile(setting: Setting, ...found: never[]): Value | undefined;
  bounds?: Interval;
}

/** The kind of the argument at `place`, if one can stand there. */
export function kindAt<Kind>({ takes }: Pick<Signature<Kind>, "takes">, place: number): Kind | undefined {
  const entries = Object.entries(takes);
  const last = entries.at(-1);
  return entries[place]?.[1] ?? (last?.[0].includes("…") ? last[1] : undefined);
}

/** Such as `pos(body, frame?)`. */
export function signatureOf({ name, takes }: Signature<unknown>): string {
  const names = Object.keys(takes);
  return names.length === 0 ? name : `${name}(${names.join(", ")})`;
}

export function single(register: Register): Value {
  return { parts: [register] };
}

export function mismatch(a: Value, b: Value): ExpressionFault {
  return new ExpressionFault("bad-length", `The sizes differ: ${describeValue(a)} and ${describeValue(b)}.`);
}

/** Element by element. A number goes with each element of a vector. */
export function each(values: readonly Value[], operation: (...parts: Register[]) => Register): Value {
  const longest = values.reduce((most, value) => (value.parts.length > most.parts.length ? value : most));
  const misfit = values.find(({ parts }) => parts.length !== 1 && parts.length !== longest.parts.length);
  if (misfit) throw mismatch(longest, misfit);
  return { parts: longest.parts.map((_, at) => operation(...values.map(({ parts }) => parts[at] ?? parts[0]))) };
}
