import type { Path } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Stage } from "../../env/stage.ts";
import type { Call, Declaration } from "../vocabulary/declaration.ts";
import type { Variable } from "../vocabulary/variables.ts";
import {
  type Assignment,
  assign,
  assignmentsOf,
  presentValue,
  replaceIn,
  Varying,
  variablesIn,
  varyingsIn,
} from "./varying.ts";

type Args = Record<string, unknown>;

/** Makes each call within `args` build once, in memory of its own, however often the call around it is built. */
function withLastingMembers(args: Args): Args {
  return replaceIn(args, (found) => {
    if (found instanceof Varying) return found;
    let built: unknown;
    const build = (stage: Stage): unknown => (built ??= stage.physics.withMemory([], () => found.build(stage)));
    return { ...found, build } satisfies Call<unknown>;
  });
}

/** An object with the keys of `samples`, each of which asks whatever `current` gives. */
function delegate<Built>(samples: readonly Built[], current: () => Built): Built {
  const now = current as () => Record<string, (argument: unknown) => unknown>;
  const entries = samples.flatMap((built) => Object.entries(built as object));
  const standIn = {};
  for (const [key, value] of new Map(entries.filter(([, value]) => value !== undefined))) {
    const call = (argument: unknown): unknown => now()[key]?.(argument);
    const access = typeof value === "function" ? { value: call } : { get: () => now()[key] };
    Object.defineProperty(standIn, key, { ...access, enumerable: true });
  }
  return standIn as Built;
}

/** Gives what `make` makes of the variables' present values, and calls it again only when they have changed. */
export function following<T>(variables: readonly Variable[], stage: Stage, make: (values: Assignment) => T): () => T {
  const live = variables.map(({ name }) => stage.variables.get(name) as Float64Array);
  const seen = live.map((numbers) => numbers.map(() => Number.NaN));
  let made: T;
  return () => {
    let hasChanged = false;
    for (let which = 0; which < live.length; which++)
      for (let at = 0; at < live[which].length; at++) hasChanged ||= !Object.is(live[which][at], seen[which][at]);
    if (!hasChanged) return made;
    made = make(new Map(variables.map((variable) => [variable, presentValue(variable, stage)])));
    for (const [which, numbers] of live.entries()) seen[which].set(numbers);
    return made;
  };
}

/**
 * Builds a call whose arguments hold variables. The declaration sees plain values, and is built again whenever they
 * change, with the memory and the members that it had.
 */
export function buildFollowing<Built>(declaration: Declaration<Built>, written: Args, path: Path, stage: Stage): Built {
  const variables = variablesIn(written);
  const args = withLastingMembers(written);
  const memory: Float64Array[] = [];
  const build = (values: Assignment): Built =>
    stage.physics.withMemory(memory, () => declaration.build(assign(args, values), stage));
  function refuse(reason: string): never {
    throw new BenchwrightError("bad-value", `${declaration.name} ${reason}`, { path });
  }

  const sizes = new Set<string>();
  const samples = assignmentsOf(variables).map((values) => {
    const built = build(values) as Built & { size?: number };
    if (sizes.add(String([built.size, memory.map(({ length }) => length)])).size > 1)
      refuse(`must have one size, whatever ${variables.map(({ name }) => `$${name}`).join(" and ")} may be.`);
    return built;
  });
  const switching = varyingsIn(written).find(({ isName, variable }) => isName && variable.isRedrawn);
  const isMeasure = ["holds", "value"].some((key) => key in (samples[0] as object));
  if (switching && isMeasure && memory.length > 0)
    refuse(`remembers earlier steps, so it cannot follow $${switching.variable.name}, which is drawn again.`);
  return delegate<Built>(samples, following(variables, stage, build));
}
