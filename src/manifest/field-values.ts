import { listQuoted } from "../core/suggest.ts";
import { quote } from "../core/values.ts";
import type { Checker } from "./checker.ts";
import type { FieldSpec, Scalar } from "./manifest.ts";

export function isFiniteNumber(value: unknown): value is number {
  return typeof value === "number" && Number.isFinite(value);
}

export function isScalar(value: unknown): value is Scalar {
  return typeof value === "string" || typeof value === "boolean" || isFiniteNumber(value);
}

export function hasMenu({ type = "enum" }: Pick<FieldSpec, "type">): boolean {
  return type === "enum" || type === "multi";
}

/** Every value of a field's menu, on any branch. */
export function allValues({ values }: FieldSpec): Scalar[] {
  return Array.isArray(values) ? values : [...new Set(Object.values(values ?? {}).flat())];
}

export function isLegal(field: FieldSpec, menu: readonly Scalar[], value: unknown): boolean {
  const { type = "enum", range } = field;
  if (type === "enum") return menu.includes(value as Scalar);
  if (type === "str") return typeof value === "string";
  if (type === "multi") return Array.isArray(value) && value.length <= menu.length && strayIndex(menu, value) < 0;
  if (!isFiniteNumber(value) || (type === "int" && !Number.isSafeInteger(value))) return false;
  return !range || (range[0] <= value && value <= range[1]);
}

/** The first of `chosen` that is not on the menu or is chosen twice. */
function strayIndex(menu: readonly Scalar[], chosen: readonly unknown[]): number {
  const left = new Set<unknown>(menu);
  return chosen.findIndex((item) => !left.delete(item));
}

/** What a field takes, to follow "must be". */
export function describeLegal({ type = "enum", range }: FieldSpec, menu: readonly Scalar[]): string {
  if (type === "enum") return `one of ${listQuoted(menu)}`;
  if (type === "multi") return `a list of ${listQuoted(menu)}, each at most once`;
  if (type === "str") return "text";
  return `${type === "int" ? "a whole number" : "a number"}${range ? ` from ${range[0]} to ${range[1]}` : ""}`;
}

/** Reports a value that `isLegal` refused. `subject` names it in the message. */
export function reportIllegal(
  check: Checker,
  { code, path, subject }: { code: string; path: (string | number)[]; subject: string },
  field: FieldSpec,
  menu: readonly Scalar[],
  value: unknown,
): void {
  const index = field.type === "multi" && Array.isArray(value) ? strayIndex(menu, value) : -1;
  const stray = index < 0 ? value : (value as unknown[])[index];
  const isRepeat = index >= 0 && menu.includes(stray as Scalar);
  const words = menu.filter((item) => typeof item === "string");
  const canSuggest = typeof stray === "string" && !isRepeat && (field.type !== "multi" || index >= 0);
  check.error(
    code,
    index < 0 ? path : [...path, index],
    `${subject} must be ${describeLegal(field, menu)}, not ${quote(stray)}${isRepeat ? " twice" : ""}.`,
    { suggestion: canSuggest ? check.closest(stray, words) : undefined },
  );
}
