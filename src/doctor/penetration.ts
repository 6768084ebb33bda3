import type { Path } from "../core/diagnostic.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { clamp } from "../math/portable.ts";
import type { Physics } from "../physics/physics.ts";
import { findId } from "../physics/scene-index.ts";
import { figure, findingAt, share } from "./finding.ts";
import type { StartCheck } from "./start-check.ts";

/** An overlap is deep from a share of the smaller geom's bounding radius, within these bounds in metres. */
const DEEP = { share: 0.25, least: 0.002, most: 0.01 };
const MOST_FINDINGS = 5;

interface Overlap {
  geoms: number[];
  seeds: Set<number>;
  depth: number;
  deepestSeed: number;
}

function allowedDepth({ model }: Physics, geoms: readonly number[]): number {
  // A plane has the radius 0.
  const smallest = Math.min(...geoms.map((geom) => model.geom_rbound[geom] || Infinity));
  return clamp(DEEP.share * smallest, DEEP.least, DEEP.most);
}

function lineageOf(physics: Physics, body: number): number[] {
  return body === 0 ? [] : [body, ...lineageOf(physics, physics.index.bodies[body].parent)];
}

function nameOf(physics: Physics, geom: number): string {
  const { geoms, bodies } = physics.index;
  const names = lineageOf(physics, geoms[geom].body).map((body) => bodies[body].name);
  const name = [...names, geoms[geom].name].find((candidate) => candidate !== "");
  return name === undefined ? "an unnamed geom" : `"${name}"`;
}

/** The last draw that moves one of the geoms, or else the scene. */
function causeOf({ physics, clauses }: SimulatedEnv, geoms: readonly number[]): Path {
  const { index } = physics;
  const bodies = geoms.flatMap((geom) => lineageOf(physics, index.geoms[geom].body));
  const moves = (word: string): boolean =>
    bodies.includes(findId(index, "bodies", word) ?? index.joints[findId(index, "joints", word) ?? -1]?.body);
  // A draw's label lists the names that it was written with. One with no shapes moves nothing, as that of a mass.
  const draws = clauses.filter(({ role, label }) => role === "start" && label.split(/[()[\]]|, /).some(moves));
  return draws.findLast((draw) => draw.shapes().length > 0)?.path ?? ["scene"];
}

export function penetrationCheck(env: SimulatedEnv): StartCheck {
  const { physics } = env;
  const { contacts, index } = physics;
  const overlaps = new Map<string, Overlap>();
  return {
    look(_, seed) {
      for (let contact = 0; contact < contacts.count; contact++) {
        const geoms = [contacts.geom(contact, 0), contacts.geom(contact, 1)];
        const depth = -contacts.distance(contact);
        if (geoms.includes(-1) || !contacts.isActive(contact) || depth <= allowedDepth(physics, geoms)) continue;
        const key = String(geoms.map((geom) => index.geoms[geom].body).sort());
        const overlap = overlaps.get(key) ?? { geoms, seeds: new Set(), depth, deepestSeed: seed };
        overlaps.set(key, depth > overlap.depth ? { ...overlap, depth, deepestSeed: seed } : overlap);
        overlap.seeds.add(seed);
      }
    },
    findings: (starts) =>
      [...overlaps.values()]
        .sort((a, b) => b.depth - a.depth)
        .slice(0, MOST_FINDINGS)
        .map(({ geoms, seeds, depth, deepestSeed }) =>
          findingAt(
            causeOf(env, geoms),
            "warning",
            "start-penetration",
            `On ${share(seeds.size, starts)} sampled starts, ${nameOf(physics, geoms[0])} overlaps ${nameOf(physics, geoms[1])}, by up to ${figure(1000 * depth)} mm (seed ${deepestSeed}). ` +
              "The first steps will throw them apart. Start them clear of each other; min_separation keeps drawn bodies apart.",
          ),
        ),
  };
}
