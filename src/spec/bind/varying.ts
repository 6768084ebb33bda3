// Bound values that depend on a variable, and so are known only once an episode has drawn it.

import type { Stage } from "../../env/stage.ts";
import type { Call } from "../vocabulary/declaration.ts";
import type { Variable, VariableValue } from "../vocabulary/variables.ts";

/** What `$name` of a variable is bound to. The call around it replaces it before its declaration sees it. */
export class Varying {
  constructor(
    readonly variable: Variable,
    readonly at: (value: VariableValue) => unknown,
    /** Whether it stands for a thing of the scene, not for a quantity. */
    readonly isName: boolean,
  ) {}
}

export function isCall(value: unknown): value is Call<unknown> {
  return typeof (value as Partial<Call<unknown>> | undefined)?.build === "function";
}

/** A copy of bound arguments with each `Varying` and each call replaced. What holds neither is not copied. */
export function replaceIn<T>(bound: T, replace: (found: Varying | Call<unknown>) => unknown): T {
  if (typeof bound !== "object" || bound === null) return bound;
  if (bound instanceof Varying || isCall(bound)) return replace(bound) as T;
  if (Array.isArray(bound)) {
    const items = bound.map((item) => replaceIn(item, replace));
    return items.every((item, place) => Object.is(item, bound[place])) ? bound : (items as T);
  }
  const isMap = bound instanceof Map;
  if (!isMap && Object.getPrototypeOf(bound) !== Object.prototype) return bound;
  const entries = isMap ? [...bound] : Object.entries(bound);
  const replaced = replaceIn(entries, replace);
  return replaced === entries ? bound : ((isMap ? new Map(replaced) : Object.fromEntries(replaced)) as T);
}

/** Those of one call. The calls within it have their own. */
export function varyingsIn(args: object): Varying[] {
  const varyings: Varying[] = [];
  replaceIn(args, (found) => {
    if (found instanceof Varying) varyings.push(found);
    return found;
  });
  return varyings;
}

export function variablesIn(args: object): Variable[] {
  return [...new Set(varyingsIn(args).map(({ variable }) => variable))];
}

export type Assignment = ReadonlyMap<Variable, VariableValue>;

export function assign<Args>(args: Args, values: Assignment): Args {
  return replaceIn(args, (found) =>
    found instanceof Varying ? found.at(values.get(found.variable) as VariableValue) : found,
  );
}

const MOST_COMBINATIONS = 256;

function countCombinations(variables: readonly Variable[]): number {
  return variables.reduce((count, { candidates }) => count * candidates.length, 1);
}

/** How many `assignmentsOf` gives. */
export function countAssignments(variables: readonly Variable[]): number {
  const combinations = countCombinations(variables);
  if (combinations <= MOST_COMBINATIONS) return combinations;
  return variables.reduce((count, { candidates }) => count + candidates.length - 1, 1);
}

/** Stand for all that can be drawn: every combination of candidates or, past a limit, one variable at a time. */
export function assignmentsOf(variables: readonly Variable[]): Assignment[] {
  const first: Assignment = new Map(variables.map((variable) => [variable, variable.candidates[0]]));
  const combines = countCombinations(variables) <= MOST_COMBINATIONS;
  const all = [first];
  for (const variable of variables) {
    const bases = combines ? [...all] : [first];
    for (const value of variable.candidates.slice(1))
      for (const base of bases) all.push(new Map(base).set(variable, value));
  }
  return all;
}

export function presentValue({ name, kind, options }: Variable, { variables }: Stage): VariableValue {
  const numbers = variables.get(name) as Float64Array;
  if (kind === "name") return options?.[numbers[0]] as string;
  return kind === "number" ? numbers[0] : [...numbers];
}
