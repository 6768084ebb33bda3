import type { Finding, Path } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/values.ts";
import { offsetFrame } from "../../env/scene/frame.ts";
import type { Quat } from "../../math/quaternion.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { ValueType } from "../vocabulary/declaration.ts";
import {
  DRAW_FIELDS,
  describeVariable,
  type Variable,
  type VariableDraw,
  type VariableValue,
} from "../vocabulary/variables.ts";
import { type BindContext, INVALID, type Parameters, refuse } from "./context.ts";
import { bindFields } from "./fields.ts";
import { Varying } from "./varying.ts";

const PARTS = { vector: "xyz", rotation: "wxyz" };
const NESTING_KINDS: readonly ValueType["kind"][] = ["condition", "term", "variant", "record", "map"];

/** A spec's variables, as far as their uses need them. Their faults are reported when the whole spec is bound. */
export function readVariables(
  written: unknown,
  parameters: Parameters,
  bind: BindContext["bind"],
): NonNullable<BindContext["variables"]> {
  const entries = Object.entries(isRecord(written) ? written : {}).map(([name, entry]) => {
    if (!isRecord(entry)) return [name, INVALID] as const;
    const draw = Object.fromEntries(Object.entries(entry).filter(([key]) => Object.hasOwn(DRAW_FIELDS, key)));
    const { bound, isValid } = bindFields(draw, DRAW_FIELDS, [], { report: () => {}, parameters, bind });
    const isRedrawn = entry.every != null || entry.when != null;
    const variable = isValid && describeVariable(name, bound as VariableDraw, isRedrawn);
    return [name, variable || INVALID] as const;
  });
  return new Map<string, Variable | typeof INVALID>(entries);
}

/** The place of the part that `.x` or the like names, or −1. */
export function partOf({ kind, size }: Variable, letter: string): number {
  if (kind === "number" || kind === "name" || letter.length !== 1) return -1;
  return (size === 4 ? PARTS.rotation : PARTS.vector).slice(0, size).indexOf(letter);
}

/** A point of the world, or an orientation, that stands where a body or a site could. */
function frameMaker(variable: Variable, type: ValueType): ((value: VariableValue) => unknown) | undefined {
  if (type.kind === "either" && "takesRotation" in type.single) return frameMaker(variable, type.single);
  if (type.kind !== "name" || type.of !== "frame") return undefined;
  if (variable.kind === "rotation" && type.takesRotation)
    return (quat) => offsetFrame({ body: 0, position: [0, 0, 0], quat: quat as Quat });
  if (variable.kind !== "vector" || variable.size !== 3 || type.takesRotation) return undefined;
  return (position) => offsetFrame({ body: 0, position: position as Vec3, quat: [1, 0, 0, 0] });
}

const MOST_TRIES = 200_000;
const tries = new WeakMap<object, number>();

/** Counts the values that one binding of a spec tries in its variables' places, and refuses it past a limit. */
export function mayTry(count: number, path: Path, context: BindContext): boolean {
  const owner = context.variables as object;
  const before = tries.get(owner) ?? 0;
  tries.set(owner, before + count);
  if (before + count <= MOST_TRIES) return true;
  const message = `The uses of variables have more than ${MOST_TRIES} values to check, which is the limit. Use fewer choices.`;
  if (before <= MOST_TRIES) refuse(context, path, { code: "too-large", message });
  return false;
}

/** Checks all that the variable can be against the place where `reference` stands. */
export function bindVariable(
  reference: string,
  variable: Variable,
  type: ValueType,
  path: Path,
  context: BindContext,
): Varying | typeof INVALID {
  const misuse = (message: string): typeof INVALID => refuse(context, path, { code: "bad-variable", message });
  if (!context.follows || NESTING_KINDS.includes(type.kind))
    return misuse(`This must be the same in every episode, so it cannot be the variable ${reference}.`);
  const letter = reference.slice(variable.name.length + 2);
  const part = reference.includes(".") ? partOf(variable, letter) : undefined;
  if (part === -1) return misuse(`$${variable.name} has no part "${letter}".`);
  const frameAt = part === undefined && frameMaker(variable, type);
  if (frameAt) return context.scene ? new Varying(variable, frameAt, true) : INVALID;
  const numbers = type.kind === "list" ? type.of : type;
  if ((numbers.kind === "choice" || (numbers.kind === "number" && numbers.integer)) && !variable.options)
    return misuse(`${reference} can be any fraction, which will not do here. Draw it by choice.`);
  if (!mayTry(variable.candidates.length, path, context)) return INVALID;

  const pick = (value: VariableValue): unknown => (part === undefined ? value : (value as number[])[part]);
  const plain = { ...context, parameters: undefined };
  let isBound = true;
  for (const value of variable.candidates.map(pick)) {
    let fault: Finding | undefined;
    const report: BindContext["report"] = (finding) => {
      fault ??= finding;
    };
    isBound = context.bind(value, type, path, { ...plain, report }) !== INVALID && isBound;
    if (fault) {
      const message = `${reference} can be ${JSON.stringify(value)}. ${fault.message}`;
      return refuse(context, path, { code: fault.code, message });
    }
  }
  const quiet = { ...plain, namedFrames: undefined, report: () => {} };
  const at = (value: VariableValue): unknown => context.bind(pick(value), type, path, quiet);
  return isBound ? new Varying(variable, at, variable.kind === "name") : INVALID;
}
