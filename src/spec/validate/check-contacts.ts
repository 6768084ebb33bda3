import type { Report } from "../../core/diagnostic.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { geomPart, type Part, separate } from "../../env/scene/part.ts";
import { Checker } from "../../manifest/checker.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Call } from "../vocabulary/declaration.ts";
import { CONDITIONS } from "../vocabulary/library.ts";

function partsOf({ index }: Physics, { name, args }: Pick<Call<unknown>, "name" | "args">): Part[] {
  const types = CONDITIONS.find((declared) => declared.name === name)?.args ?? {};
  return Object.entries(types).flatMap(([key, type]) => {
    if (type.kind !== "name" || args[key] === undefined) return [];
    if (type.of === "geom") return [geomPart(index, args[key] as number)];
    return type.of === "part" || type.of === "prefix" ? [args[key] as Part] : [];
  });
}

/** No joint lies between two geoms. The doctor reports a clause on such a pair as unreachable. */
const RIGID = "rigid";

/** Why the engine never makes a contact of two geoms by itself, as opposed to through a `<pair>`. */
function filterBetween({ index, model }: Physics, first: number, second: number): string | undefined {
  const { geom_contype: type, geom_conaffinity: affinity, body_weldid: weld } = model;
  if (((type[first] & affinity[second]) | (type[second] & affinity[first])) === 0)
    return "by their contype and conaffinity, the two pass through each other";
  const [a, b] = [index.geoms[first].body, index.geoms[second].body];
  if (weld[a] === weld[b]) return RIGID;
  const isChild = (child: number, parent: number): boolean =>
    weld[child] !== 0 && weld[parent] !== 0 && weld[index.bodies[weld[child]].parent] === weld[parent];
  if (!index.parentsCollide && (isChild(a, b) || isChild(b, a)))
    return "a body passes through the one that it is jointed to. Add a <pair> of their geoms to the scene's <contact>";
  if (model.exclude_signature.includes((Math.min(a, b) << 16) + Math.max(a, b)))
    return "the scene's <exclude> lets the two pass through each other";
  return undefined;
}

function whyApart(physics: Physics, a: Part, b: Part): string | undefined {
  const { pair_geom1, pair_geom2 } = physics.model;
  const joins = (from: Part, to: Part): boolean =>
    pair_geom1.some((geom, pair) => from.has[geom] && to.has[pair_geom2[pair]]);
  if (joins(a, b) || joins(b, a)) return undefined;
  let reason: string | undefined;
  for (const first of a.geoms) {
    for (const second of b.geoms) {
      const filter = filterBetween(physics, first, second);
      if (!filter) return undefined;
      if (filter !== RIGID) reason ??= filter;
    }
  }
  return reason;
}

/** Warns of each condition on two things that both collide with something, but never with each other. */
export function checkTouches({ physics, clauses }: SimulatedEnv, report: Report): void {
  const check = new Checker(report);
  for (const { call, path, label } of clauses) {
    const reasons = (call ? (call.variants ?? [call.args]) : []).map((args) => {
      const [first, second] = partsOf(physics, { name: call?.name ?? "", args });
      return second && whyApart(physics, ...separate(physics.index, first, second));
    });
    const reason = reasons.find(Boolean);
    const when = reasons.every(Boolean) ? "" : " for some of what its variables can be";
    if (reason) check.warn("no-collision", path, `${label} never holds${when}: ${reason}.`, { at: "key" });
  }
}

/** The friction up to which no contact of `part` depends on the part's own, since the other geom or a pair sets it. */
function frictionFloor(physics: Physics, part: Part, drawn: readonly Part[]): number {
  const { geom_priority: priority, geom_friction: friction } = physics.model;
  let floor = Infinity;
  for (const other of physics.index.geoms.keys()) {
    const touched = part.geoms.filter((own) => priority[own] >= priority[other] && !filterBetween(physics, own, other));
    if (touched.length === 0) continue;
    if (drawn.some(({ has }) => has[other]) || touched.some((own) => priority[own] > priority[other])) return 0;
    floor = Math.min(floor, friction[3 * other]);
  }
  return floor;
}

/** Warns of each draw of friction whose low values no contact would get. */
export function checkFrictions({ physics, clauses }: SimulatedEnv, report: Report): void {
  const draws = clauses.flatMap((clause) =>
    clause.kind === "range" && clause.friction ? [{ path: clause.path, ...clause.friction }] : [],
  );
  const parts = draws.map(({ part }) => part);
  for (const { path, part, least } of draws) {
    const floor = frictionFloor(physics, part, parts);
    if (least >= floor) continue;
    const message =
      floor === Infinity
        ? "This draw changes nothing: each contact takes its friction from a <pair>, or from a geom of higher priority."
        : `Draws below ${floor} change nothing: a contact takes the larger friction of its two geoms. Give this one priority="1" in the scene.`;
    report({ severity: "warning", code: "no-effect", path: [...path, "friction"], message });
  }
}
