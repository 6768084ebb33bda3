import type { Path } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { isRecord } from "../../core/values.ts";
import { lookUp } from "../../env/scene/names.ts";
import type { NumberDomain, ValueType } from "../vocabulary/declaration.ts";
import { bindVariant, declareCall } from "./call.ts";
import { bindCondition, bindTerm } from "./clause.ts";
import { type BindContext, INVALID, maySearch, refuse, wrongType } from "./context.ts";
import { bindExpression } from "./expression.ts";
import { bindFields } from "./fields.ts";
import { bindParameter, isReference } from "./parameter.ts";
import { bindVariable } from "./variable.ts";

type Of<Kind extends ValueType["kind"]> = Extract<ValueType, { kind: Kind }>;

function shown(bound: number): string {
  return Math.abs(bound) === Math.PI ? `${bound < 0 ? "−" : ""}π` : String(bound);
}

/** Such as "at least 0 and below 1"; empty where any number will do. */
export function describeDomain({ min, max, above, below }: NumberDomain): string {
  const bounds = [
    ["at least", min],
    ["above", above],
    ["at most", max],
    ["below", below],
  ] as const;
  return bounds.flatMap(([words, bound]) => (bound === undefined ? [] : [`${words} ${shown(bound)}`])).join(" and ");
}

function bindNumber(value: unknown, type: Of<"number">, path: Path, context: BindContext): unknown {
  const inUnit = type.unit === "" ? "" : ` (${type.unit})`;
  if (typeof value !== "number") return wrongType(context, path, `a number${inUnit}`, value);
  if (!Number.isFinite(value))
    return refuse(context, path, { code: "out-of-range", message: `Expected a finite number, but found ${value}.` });
  if (type.integer && !Number.isInteger(value)) return wrongType(context, path, "a whole number", value);
  const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = type;
  if (value >= min && value <= max && value > above && value < below) return value;
  const inRadians = ((value * Math.PI) / 180).toFixed(3);
  const hint =
    type.unit === "rad" && Math.abs(value) > Math.PI ? ` Angles are in radians: ${value}° is ${inRadians}.` : "";
  return refuse(context, path, {
    code: "out-of-range",
    message: `It must be ${describeDomain(type)}${inUnit}, but is ${value}.${hint}`,
  });
}

function bindName(value: unknown, type: Of<"name">, path: Path, context: BindContext): unknown {
  if (typeof value !== "string" || value === "") return wrongType(context, path, "a name", value);
  const { scene } = context;
  if (!scene) return INVALID;
  const result = lookUp(type.of, value, scene, () => maySearch(scene));
  if (!("found" in result)) return refuse(context, path, result);
  if (context.namedFrames && ["frame", "part", "body"].includes(type.of)) {
    const frame = lookUp("frame", value, scene, () => false);
    if ("found" in frame) context.namedFrames.set(value, frame.found);
  }
  return result.found;
}

function bindList(value: unknown, type: Of<"list">, path: Path, context: BindContext): unknown {
  if (!Array.isArray(value))
    return wrongType(context, path, type.length ? `a list of ${type.length} numbers` : "a list", value);
  const items = value.map((item, place) => bindValue(item, type.of, [...path, place], context));
  if (type.length !== undefined && value.length !== type.length) {
    return refuse(context, path, {
      code: "bad-length",
      message: `Expected ${type.length} items, but found ${value.length}.`,
    });
  }
  if (type.nonEmpty && value.length === 0)
    return refuse(context, path, { code: "bad-length", message: "The list cannot be empty." });
  const seen = new Set<unknown>();
  const repeat = type.distinct ? value.findIndex((item) => seen.has(item) || !seen.add(item)) : -1;
  if (repeat >= 0)
    return refuse(context, [...path, repeat], {
      code: "repeated-item",
      message: `"${value[repeat]}" is listed twice.`,
    });
  return items.includes(INVALID) ? INVALID : items;
}

function bindRecord(value: unknown, type: Of<"record">, path: Path, context: BindContext): unknown {
  if (!isRecord(value)) return wrongType(context, path, "a map", value);
  const { fields, exactlyOne, declaration } = type;
  const { bound, isValid } = bindFields(value, fields, path, context);
  const [first, second] = (exactlyOne ?? []).filter((key) => bound[key] !== undefined);
  const message = `Give exactly one of: ${exactlyOne?.join(", ")}.`;
  if (second !== undefined) return refuse(context, [...path, second], { code: "conflicting-keys", at: "key", message });
  if (isValid && exactlyOne && first === undefined)
    return refuse(context, path, { code: "missing-key", at: "key", message });
  if (!isValid) return INVALID;
  return declaration ? declareCall(declaration, value, bound, path, context) : bound;
}

/** Checks a written value against its type and gives what it stands for, or `INVALID`. */
export function bindValue(value: unknown, type: ValueType, path: Path, outer: BindContext): unknown {
  if (type.kind === "expression") return bindExpression(value, path, outer);
  if (type.fixed && outer.parameters && isReference(value)) {
    return refuse(outer, path, {
      code: "bad-parameter",
      message: "This must be the same for every task, so it cannot be a parameter.",
    });
  }
  const follows = type.follows ?? (type.kind === "condition" || type.kind === "term" || outer.follows);
  const isAsOuter = !type.fixed && follows === outer.follows;
  const context = isAsOuter ? outer : { ...outer, follows, parameters: type.fixed ? undefined : outer.parameters };
  if (context.parameters && isReference(value) && type.kind !== "manifest") {
    const variable = context.variables?.get(value.slice(1).split(".")[0]);
    if (variable) return variable === INVALID ? INVALID : bindVariable(value, variable, type, path, context);
    return bindParameter(value, type, path, context, context.parameters);
  }
  switch (type.kind) {
    case "number":
      return bindNumber(value, type, path, context);
    case "boolean":
      return typeof value === "boolean" ? value : wrongType(context, path, "true or false", value);
    case "text":
      if (type.orNumber && Number.isFinite(value)) return value;
      if (typeof value !== "string")
        return wrongType(context, path, type.orNumber ? "a name or a number" : "text", value);
      return type.nonEmpty && value.trim() === ""
        ? refuse(context, path, { code: "bad-type", message: "It cannot be blank." })
        : value;
    case "choice":
      if (type.values.includes(value as string)) return value;
      if (typeof value !== "string" || typeof type.values[0] !== "string")
        return wrongType(context, path, type.values.join(" or "), value);
      return refuse(context, path, { code: "bad-value", ...unknownWord("value", value, type.values.map(String)) });
    case "name":
      return bindName(value, type, path, context);
    case "list":
      return bindList(value, type, path, context);
    case "either":
      return bindValue(
        value,
        (type.list.kind === "record" ? isRecord(value) : Array.isArray(value)) ? type.list : type.single,
        path,
        context,
      );
    case "record":
      return bindRecord(value, type, path, context);
    case "map": {
      if (!isRecord(value)) return wrongType(context, path, "a map", value);
      const entries = Object.entries(value).map(
        ([key, item]) => [key, bindValue(item, type.of, [...path, key], context)] as const,
      );
      return entries.some(([, item]) => item === INVALID) ? INVALID : new Map(entries);
    }
    case "variant":
      return bindVariant(value, type.options, path, context);
    case "condition":
      return bindCondition(value, path, context);
    case "term":
      return bindTerm(value, path, context);
    case "manifest":
      return value;
  }
}
