import type { Path } from "../core/diagnostic.ts";
import { closest } from "../core/suggest.ts";
import { isRecord, quote } from "../core/values.ts";
import type { Checker } from "./checker.ts";
import { allValues, hasMenu, isFiniteNumber, isLegal, isScalar, reportIllegal } from "./field-values.ts";
import { FIELD_KEYS, FIELD_TYPES } from "./keys.ts";
import type { FieldSpec, Scalar } from "./manifest.ts";

const ATTRIBUTES = Object.keys(FIELD_KEYS);
const OTHER_TYPE_NAMES = new Map([
  ["string", "str"],
  ["text", "str"],
  ["integer", "int"],
  ["number", "float"],
  ["double", "float"],
  ["list", "multi"],
]);

/** A field-spec as far as it could be read. An attribute that is wrong is left out of `spec`. */
export interface FieldDraft {
  spec: FieldSpec;
  /** Whether `spec.type` is what the author meant. */
  isTyped: boolean;
  /** Whether `spec.when` names every parent that the author did. */
  isGateWhole: boolean;
}

function checkType(check: Checker, type: unknown, path: Path): FieldSpec["type"] {
  const known = FIELD_TYPES.find((name) => name === type);
  if (known) return known;
  const word = typeof type === "string" ? type : "";
  const hint = word.startsWith("bool") ? " For a switch, use an enum with values [false, true]." : "";
  return check.error(
    "bad-type",
    [...path, "type"],
    `type must be one of ${FIELD_TYPES.join(", ")}, not ${quote(type)}.${hint}`,
    {
      suggestion: OTHER_TYPE_NAMES.get(word) ?? (hint ? undefined : closest(word, FIELD_TYPES)),
    },
  );
}

function checkMenu(check: Checker, menu: unknown, path: Path): Scalar[] | undefined {
  if (!Array.isArray(menu)) return check.error("bad-values", path, `A menu must be a list, not ${quote(menu)}.`);
  if (menu.length === 0) return check.error("missing-values", path, "A menu needs at least one value.");
  const seen = new Set<Scalar>();
  const before = check.errors;
  for (const [index, value] of menu.entries()) {
    if (!isScalar(value))
      check.error(
        "bad-values",
        [...path, index],
        `A value must be text, a finite number, true or false, not ${quote(value)}.`,
      );
    else if (seen.has(value)) check.warn("duplicate-value", [...path, index], `${quote(value)} is listed twice.`);
    else seen.add(value);
  }
  return check.errors === before ? [...seen] : undefined;
}

function checkValues(check: Checker, values: unknown, type: string, field: Path): FieldSpec["values"] {
  const path = [...field, "values"];
  if (values === undefined || values === null) {
    const message = `${quote(field.at(-1))} has type ${type}, so it needs values: the list that a task picks from.`;
    return check.error("missing-values", values === null ? path : field, message, { at: "key" });
  }
  if (!isRecord(values)) return checkMenu(check, values, path);
  const branches = Object.entries(values).map(([key, menu]) => [key, checkMenu(check, menu, [...path, key])] as const);
  if (branches.length === 0) return check.error("missing-values", path, "A per-parent map needs at least one branch.");
  return branches.every(([, menu]) => menu) ? (Object.fromEntries(branches) as Record<string, Scalar[]>) : undefined;
}

function checkRange(check: Checker, range: unknown, field: Path): FieldSpec["range"] {
  const path = [...field, "range"];
  if (!Array.isArray(range) || range.length !== 2)
    return check.error("bad-range", path, "range must be a list of two numbers: [min, max].");
  const wrong = range.findIndex((end) => !isFiniteNumber(end));
  if (wrong >= 0)
    return check.error(
      "bad-range",
      [...path, wrong],
      `A range's end must be a finite number, not ${quote(range[wrong])}.`,
    );
  const [min, max] = range;
  return min <= max ? [min, max] : check.error("bad-range", path, `The range's min, ${min}, is above its max, ${max}.`);
}

function checkWhen(check: Checker, when: unknown, field: Path): FieldSpec["when"] {
  if (!isRecord(when)) {
    const message = `when must map a parent's key to its values, as in {robot: arm}, not ${quote(when)}.`;
    return check.error("bad-when", [...field, "when"], message);
  }
  const gates = Object.entries(when).filter(([parent, gate]) => {
    if (Array.isArray(gate) ? gate.length > 0 && gate.every(isScalar) : isScalar(gate)) return true;
    return check.error(
      "bad-when",
      [...field, "when", parent],
      `Give a value of ${quote(parent)}, or a list of at least one.`,
    );
  });
  return Object.fromEntries(gates) as FieldSpec["when"];
}

function checkDefault(check: Checker, spec: FieldSpec, value: unknown, field: Path): FieldSpec["default"] {
  const { values } = spec;
  const menus = isRecord(values) ? Object.values(values) : [values ?? []];
  if (menus.some((menu) => isLegal(spec, menu, value))) return Array.isArray(value) ? [...value] : (value as Scalar);
  const path = [...field, "default"];
  if (isLegal(spec, allValues(spec), value))
    return check.error("bad-default", path, "No one branch of values holds all of the default.");
  reportIllegal(check, { code: "bad-default", path, subject: "The default" }, spec, allValues(spec), value);
  return undefined;
}

/** The checks that need no other field. */
export function checkField(check: Checker, raw: unknown, path: Path): FieldDraft | undefined {
  if (!check.isMap(raw, path, "A field")) return undefined;
  check.checkKeys(raw, ATTRIBUTES, path);
  const spec: FieldSpec = { desc: check.checkDesc(raw, path) };
  const set = <K extends keyof FieldSpec>(key: K, value: FieldSpec[K] | undefined): void => {
    if (value !== undefined) spec[key] = value;
  };
  const isGiven = (key: string): boolean => raw[key] !== undefined && raw[key] !== null;

  const errorsBeforeGate = check.errors;
  if (isGiven("when")) set("when", checkWhen(check, raw.when, path));
  const isGateWhole = check.errors === errorsBeforeGate;

  const type = raw.type === undefined ? "enum" : checkType(check, raw.type, path);
  if (!type) return { spec, isTyped: false, isGateWhole };
  if (raw.type !== undefined) spec.type = type;

  if (hasMenu(spec)) set("values", checkValues(check, raw.values, type, path));
  else if (isGiven("values")) {
    const message = `A field of type ${type} takes no values. Make it an enum${type === "str" ? "" : ", or bound it with range"}.`;
    check.error("unexpected-values", [...path, "values"], message, { at: "key" });
  }
  if (isGiven("range")) {
    if (type === "int" || type === "float") set("range", checkRange(check, raw.range, path));
    else
      check.error("unexpected-range", [...path, "range"], `Only int and float take a range, not ${type}.`, {
        at: "key",
      });
  }

  if (raw.default === undefined) {
    // An unknown key may be the default, misspelt.
    if (Object.keys(raw).every((key) => ATTRIBUTES.includes(key)))
      check.warn("missing-default", path, `${quote(path.at(-1))} has no default, so every task must choose.`, {
        at: "key",
      });
  } else if (spec.values || !hasMenu(spec)) set("default", checkDefault(check, spec, raw.default, path));
  return { spec, isTyped: true, isGateWhole };
}
