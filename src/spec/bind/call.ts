import type { Path } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { isRecord } from "../../core/values.ts";
import type { Clause } from "../../env/clause.ts";
import type { Call, Declaration } from "../vocabulary/declaration.ts";
import { isRequired } from "../vocabulary/value-type.ts";
import { type BindContext, INVALID, refuse, wrongType } from "./context.ts";
import { bindFields } from "./fields.ts";
import { buildFollowing, following } from "./follow.ts";
import { interpolate } from "./parameter.ts";
import { mayTry } from "./variable.ts";
import { assign, assignmentsOf, countAssignments, variablesIn, varyingsIn } from "./varying.ts";

export type Bindable<T> = T | typeof INVALID;

function labelOf(name: string, written: Record<string, unknown>, { parameters }: BindContext): string {
  const isPlain = (value: unknown): boolean => !isRecord(value) && !(Array.isArray(value) && value.some(isRecord));
  const show = (value: unknown): string => (Array.isArray(value) ? `[${value.join(", ")}]` : String(value));
  const shown = Object.values(written).filter(isPlain).map(show).join(", ").replace(/\n\s*/g, " ").trim();
  return shown === "" ? name : `${name}(${parameters ? interpolate(shown, parameters) : shown})`;
}

/** Binds arguments that are given by name. `pathOf` says where each is written. */
export function bindNamed<Built>(
  declaration: Declaration<Built>,
  written: Record<string, unknown>,
  path: Path,
  context: BindContext,
  pathOf = (key: string): Path => [...path, key],
): Bindable<Call<Built>> {
  const { bound, isValid } = bindFields(written, declaration.args, path, context, { noun: "argument", pathOf });
  if (!isValid) return INVALID;
  return declareCall(declaration, written, bound, path, context, pathOf);
}

/** Checks how bound arguments go together, for all that their variables can be, and makes them a call. */
export function declareCall<Built>(
  declaration: Declaration<Built>,
  written: Record<string, unknown>,
  bound: Record<string, unknown>,
  path: Path,
  context: BindContext,
  pathOf = (key: string): Path => [...path, key],
): Bindable<Call<Built>> {
  const { scene } = context;
  const variables = context.variables?.size ? variablesIn(bound) : [];
  if (variables.length > 0 && !mayTry(countAssignments(variables) * varyingsIn(bound).length, path, context))
    return INVALID;
  const assignments = assignmentsOf(variables);
  const variants = variables.length > 0 ? assignments.map((values) => assign(bound, values)) : [bound];
  const problems = variants.map((args) => scene && declaration.check?.(args, scene));
  const problem = problems.find((found) => found && !found.severity) ?? problems.find(Boolean);
  if (problem) {
    const { severity = "error", code, message, within, path: [key, ...rest] = [] } = problem;
    const isWritten = key !== undefined && Object.hasOwn(written, key);
    const drawn = [...assignments[problems.indexOf(problem)]].map(
      ([{ name }, value]) => `$${name} can be ${JSON.stringify(value)}. `,
    );
    context.report({
      severity,
      code,
      message: (problems.every((other) => other?.message === message) ? "" : drawn.join("")) + message,
      ...(isWritten ? { path: [...pathOf(String(key)), ...rest], ...(within && { within }) } : { path, at: "key" }),
    });
    if (severity === "error") return INVALID;
  }
  const { name, signs } = declaration;
  const call: Call<Built> = {
    name,
    path,
    label: labelOf(name, written, context),
    args: variants[0],
    signs: signs && variants.flatMap((args) => signs(args)),
    build: (stage) => declaration.build(bound, stage),
  };
  if (variables.length === 0) return call;
  return {
    ...call,
    varying: { variants, reader: (stage) => following(variables, stage, (values) => assign(bound, values)) },
    build: (stage) => buildFollowing(declaration, bound, path, stage),
  };
}

/** Binds what follows `name:`, which is a map of named arguments, a list of positional ones, or a lone first one. */
export function bindArguments<Built>(
  declaration: Declaration<Built>,
  written: unknown,
  path: Path,
  context: BindContext,
): Bindable<Call<Built>> {
  if (isRecord(written)) return bindNamed(declaration, written, path, context);
  const keys = Object.keys(declaration.args);
  const values = Array.isArray(written) ? written : written === null ? [] : [written];
  const pathOf = (key: string): Path => (Array.isArray(written) ? [...path, keys.indexOf(key)] : path);
  const needed = keys.findLastIndex((key) => isRequired(declaration.args[key])) + 1;
  const named = Object.fromEntries(values.slice(0, keys.length).map((value, place) => [keys[place], value]));
  if (values.length >= needed && values.length <= keys.length)
    return bindNamed(declaration, named, path, context, pathOf);

  const count = needed === keys.length ? `${needed}` : `${needed} to ${keys.length}`;
  const message = `${declaration.name} takes ${count} argument${count === "1" ? "" : "s"} (${keys.join(", ")}), but has ${values.length}.`;
  const isSurplus = values.length > keys.length && Array.isArray(written);
  refuse(context, isSurplus ? [...path, keys.length] : path, {
    code: "argument-count",
    message,
    at: isSurplus ? "value" : "key",
  });
  // Later arguments may be out of place, but a name in the first is still worth checking.
  const first = declaration.args[keys[0]];
  if (first?.kind === "name" && typeof values[0] === "string") context.bind(values[0], first, pathOf(keys[0]), context);
  return INVALID;
}

/** Binds a map whose `type` names the declaration. */
export function bindVariant(
  value: unknown,
  options: readonly Declaration[],
  path: Path,
  context: BindContext,
): Bindable<Call<unknown>> {
  const names = options.map((option) => option.name);
  if (!isRecord(value) && typeof value !== "string") return wrongType(context, path, 'a map with a "type"', value);
  const { type, ...args } = isRecord(value) ? value : { type: value };
  const typePath = isRecord(value) ? [...path, "type"] : path;
  if (type === undefined) {
    return refuse(context, path, {
      code: "missing-key",
      at: "key",
      message: `The key "type" is missing. It is one of: ${names.join(", ")}.`,
    });
  }
  if (typeof type !== "string") return wrongType(context, typePath, `one of ${names.join(", ")}`, type);
  const declaration = options.find((option) => option.name === type);
  if (!declaration) return refuse(context, typePath, { code: "unknown-type", ...unknownWord("type", type, names) });
  return bindNamed(declaration, args, path, context);
}

export function roleAt([key]: Path): Clause["role"] {
  if (key === "success" || key === "failure") return key;
  if (key === "events" || key === "variables") return "event";
  return key === "dense_reward" ? "reward" : "metric";
}
