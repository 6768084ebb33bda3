import type { Finding, Path } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { own } from "../../core/values.ts";
import type { FieldSpec, Scalar } from "../../manifest/manifest.ts";
import type { ValueType } from "../vocabulary/declaration.ts";
import { type BindContext, INVALID, maySearch, type Parameters, refuse } from "./context.ts";

export function isReference(value: unknown): value is string {
  return typeof value === "string" && /^\$\S+$/.test(value);
}

/** The values that stand for all that a task could choose: the default first, then each choice or a range's ends. */
export function candidatesOf({ type = "enum", values, range, default: initial }: FieldSpec): unknown[] {
  const menu: Scalar[] = [...new Set(Object.values(values ?? []).flat())];
  const others = type === "multi" && values ? [menu] : (range ?? menu);
  const all = [...new Set(initial === undefined ? others : [initial, ...others])];
  return all.length === 0 && type !== "str" ? [1] : all;
}

/** A field that `when` hides stands at its default. */
function currentValue(name: string, field: FieldSpec, { chosen }: Parameters): unknown {
  return own(chosen ?? {}, name) ?? candidatesOf(field)[0];
}

/** A parameter's name inside a text. */
export const MENTION = /\$([\p{L}\p{N}_]+)/gu;

/** The names after each `$` anywhere in a written value. */
export function mentionsIn(written: unknown): Set<string> {
  return new Set(Array.from((JSON.stringify(written) ?? "").matchAll(MENTION), ([, name]) => name));
}

/** Puts the value of each known parameter in place of its name. */
export function interpolate(text: string, parameters: Parameters): string {
  return text.replace(MENTION, (whole, name: string) => {
    const field = own(parameters.fields, name);
    return field ? String(currentValue(name, field, parameters) ?? whole) : whole;
  });
}

/** One verdict for each field and type, however often the parameter is used. */
const verdicts = new WeakMap<object, Map<ValueType, Map<FieldSpec, Finding | undefined>>>();

function tryValues(name: string, values: unknown[], type: ValueType, context: BindContext): Finding | undefined {
  for (const value of values) {
    let fault: Finding | undefined;
    context.bind(value, type, [], {
      ...context,
      parameters: undefined,
      report: (finding) => {
        fault ??= finding;
      },
    });
    if (fault)
      return { ...fault, suggestion: undefined, message: `$${name} can be ${JSON.stringify(value)}. ${fault.message}` };
  }
  return undefined;
}

function faultOfDomain(
  name: string,
  field: FieldSpec,
  type: ValueType,
  context: BindContext,
  parameters: Parameters,
): Finding | undefined {
  const owner = context.scene ?? parameters;
  const byType = verdicts.get(owner) ?? new Map<ValueType, Map<FieldSpec, Finding | undefined>>();
  const byField = byType.get(type) ?? new Map<FieldSpec, Finding | undefined>();
  verdicts.set(owner, byType.set(type, byField));
  if (!byField.has(field)) byField.set(field, tryValues(name, candidatesOf(field), type, context));
  return byField.get(field);
}

export function bindParameter(
  reference: string,
  type: ValueType,
  path: Path,
  context: BindContext,
  parameters: Parameters,
): unknown {
  const name = reference.slice(1);
  const field = own(parameters.fields, name);
  if (parameters.broken?.has(name)) return INVALID;
  if (!field) {
    const known = maySearch(parameters)
      ? [...Object.keys(parameters.fields), ...(context.variables?.keys() ?? [])].map((key) => `$${key}`)
      : undefined;
    const noun = context.variables?.size ? "parameter or variable" : "parameter";
    return refuse(context, path, { code: "unknown-parameter", ...unknownWord(noun, reference, known) });
  }
  if (field.when && field.default === undefined) {
    return refuse(context, path, {
      code: "bad-parameter",
      message: `${reference} can be hidden by its "when", so it needs a default.`,
    });
  }
  if (field.type === "float" && type.kind === "number" && type.integer) {
    return refuse(context, path, {
      code: "bad-parameter",
      message: `${reference} is a float, but a whole number is needed here.`,
    });
  }

  const value = currentValue(name, field, parameters);
  if (value === undefined) return INVALID;
  const fault = parameters.chosen
    ? tryValues(name, [value], type, context)
    : faultOfDomain(name, field, type, { ...context, namedFrames: undefined }, parameters);
  if (fault) return refuse(context, path, { code: fault.code, message: fault.message });
  return context.bind(value, type, path, { ...context, parameters: undefined });
}
