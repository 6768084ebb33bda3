import type { Finding, Path, Report } from "../../core/diagnostic.ts";
import type { Frame } from "../../env/scene/frame.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import type { EnvConfig, FieldSpec } from "../../manifest/manifest.ts";
import type { ValueType } from "../vocabulary/declaration.ts";
import type { Variable } from "../vocabulary/variables.ts";

/** Stands for a value that could not be bound. Its fault has been reported, or there is no scene to bind it to. */
export const INVALID = Symbol("invalid");

export interface Parameters {
  fields: Readonly<Record<string, FieldSpec>>;
  /** Names that are declared, but wrongly; using one is no further fault. */
  broken?: ReadonlySet<string>;
  /** A task's choices. Without them, each use is checked against everything that a task could choose. */
  chosen?: EnvConfig;
}

export interface BindContext {
  report: Report;
  /** Absent where the scene did not load: all but names is still checked. */
  scene?: SceneFacts;
  /** Absent where `$` has no meaning. */
  parameters?: Parameters;
  /** One that is declared wrongly is `INVALID`, and using it is no further fault. */
  variables?: ReadonlyMap<string, Variable | typeof INVALID>;
  /** Whether a variable may stand here. */
  follows?: boolean;
  /** Collects each body or site that is named, under its word. */
  namedFrames?: Map<string, Frame>;
  /** `bindValue`, passed along so that the binders of the kinds that nest need not import it. */
  bind(value: unknown, type: ValueType, path: Path, context: BindContext): unknown;
}

const MOST_SEARCHES = 50;
const searches = new WeakMap<object, number>();

/**
 * Whether to look through `candidates` (a scene, or the parameters) for what an unknown word means. Past a few dozen
 * faults it says no, or thousands of faults among thousands of names would be quadratic.
 */
export function maySearch(candidates: object): boolean {
  const made = searches.get(candidates) ?? 0;
  searches.set(candidates, made + 1);
  return made < MOST_SEARCHES;
}

export function refuse(context: BindContext, path: Path, fault: Omit<Finding, "severity" | "path">): typeof INVALID {
  context.report({ severity: "error", path, ...fault });
  return INVALID;
}

export function describe(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return "a map";
  return typeof value === "string" ? `the text ${JSON.stringify(value.slice(0, 60))}` : String(value);
}

export function wrongType(context: BindContext, path: Path, expected: string, value: unknown): typeof INVALID {
  return refuse(context, path, { code: "bad-type", message: `Expected ${expected}, but found ${describe(value)}.` });
}
