import type { Call } from "../benchmark/declaration.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import { CONDITIONS } from "../benchmark/library.ts";
import { geomPart, type Part, separate } from "../benchmark/part.ts";
import type { Report } from "../document/diagnostic.ts";
import type { Physics } from "../physics/physics.ts";

function partsOf({ index }: Physics, { name, args }: Pick<Call<unknown>, "name" | "args">): Part[] {
  const types = CONDITIONS.find((declared) => declared.name === name)?.args ?? {};
  return Object.entries(types).flatMap(([key, type]) => {
    if (type.kind !== "name" || args[key] === undefined) return [];
    if (type.of === "geom") return [geomPart(index, args[key] as number)];
    return type.of === "part" || type.of === "prefix" ? [args[key] as Part] : [];
  });
}

/** Whether a contact mask or an explicit pair lets a geom of `a` hit one of `b`, in this order. */
function canHit({ model }: Physics, a: Part, b: Part): boolean {
  const bits = ({ geoms }: Part, masks: Int32Array): number => geoms.reduce((all, geom) => all | masks[geom], 0);
  return (
    (bits(a, model.geom_contype) & bits(b, model.geom_conaffinity)) !== 0 ||
    model.pair_geom1.some((geom, pair) => a.has[geom] && b.has[model.pair_geom2[pair]])
  );
}

/** Warns of each condition on two things that both collide with something, but never with each other. */
export function checkMasks({ physics, clauses }: SimulatedEnv, report: Report): void {
  for (const { call, path, label } of clauses) {
    const [first, second] = call ? partsOf(physics, call) : [];
    if (!second) continue;
    const [a, b] = separate(physics.index, first, second);
    if (canHit(physics, a, b) || canHit(physics, b, a)) continue;
    const message = `${label} never holds: by their contype and conaffinity, the two pass through each other.`;
    report({ severity: "warning", code: "no-collision", path, at: "key", message });
  }
}
