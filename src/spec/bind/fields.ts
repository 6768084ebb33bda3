import type { Path } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { own } from "../../core/values.ts";
import type { Fields } from "../vocabulary/declaration.ts";
import { isRequired } from "../vocabulary/value-type.ts";
import { type BindContext, INVALID, refuse } from "./context.ts";

export interface FieldOptions {
  /** What the keys are called in messages. */
  noun?: string;
  /** Where a key's value is written, if not under the key. */
  pathOf?: (key: string) => Path;
}

/** Binds what it can of a map. A field that fails is `INVALID` in `bound`. */
export function bindFields(
  written: Readonly<Record<string, unknown>>,
  fields: Fields,
  path: Path,
  context: BindContext,
  { noun = "key", pathOf = (key) => [...path, key] }: FieldOptions = {},
): { bound: Record<string, unknown>; isValid: boolean } {
  const strangers = Object.keys(written).filter((key) => !Object.hasOwn(fields, key));
  const misspelt = strangers.map((key) => {
    const fault = unknownWord(noun, key, Object.keys(fields));
    refuse(context, pathOf(key), { code: "unknown-key", at: "key", ...fault });
    return fault.suggestion;
  });

  const bound: Record<string, unknown> = {};
  for (const [key, type] of Object.entries(fields)) {
    const value = own(written, key);
    // `scene:` with nothing after it is how YAML leaves a key out; a number left blank is a slip.
    const isAbsent =
      value === undefined || (value === null && ["text", "list", "map", "condition"].includes(type.kind));
    if (!isAbsent) bound[key] = context.bind(value, type, pathOf(key), context);
    else if (misspelt.includes(key)) bound[key] = INVALID;
    else if (isRequired(type)) {
      bound[key] = refuse(context, path, {
        code: "missing-key",
        at: "key",
        message: `The ${noun} "${key}" is missing. ${type.desc}`,
      });
    } else if (type.default !== undefined) {
      const report: BindContext["report"] = ({ suggestion: _, ...finding }) =>
        context.report({ ...finding, path, at: "key", message: `"${key}" is left at its default. ${finding.message}` });
      bound[key] = context.bind(type.default, type, path, { ...context, report, namedFrames: undefined });
    }
  }
  return { bound, isValid: strangers.length === 0 && !Object.values(bound).includes(INVALID) };
}
