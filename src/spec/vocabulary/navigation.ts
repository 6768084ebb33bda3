import { BenchwrightError } from "../../core/error.ts";
import type { EpisodeMetric } from "../../env/protocol-env.ts";
import type { Stage } from "../../env/stage.ts";
import { cos, sin } from "../../math/portable.ts";
import { convexHull, type Point, type Polygon, shortestPath } from "../../math/shortest-path.ts";
import { add, dot, planarDistance, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { type Bound, declarer } from "./declaration.ts";
import { declared, name, names, number, optional, withDefault } from "./value-type.ts";

const FIELDS = {
  body: withDefault("base", name("frame", "What travels.")),
  goal: name("frame", "Where it must get to."),
  goal_radius: withDefault(
    0,
    number("m", "How near counts as there; the shortest path stops short by this.", { min: 0 }),
  ),
  obstacles: optional(names("part", "What the shortest path goes around. Without any, it is a straight line.")),
  clearance: withDefault(
    0,
    number("m", "How far the shortest path stays from obstacles: the robot's radius.", { min: 0 }),
  ),
};

export const NAVIGATION = declared(
  declarer<EpisodeMetric>()({
    name: "navigation",
    desc: "Adds the metric `spl`: success weighted by path length, seen from above.",
    args: FIELDS,
    build: buildSpl,
  }),
);

/** The engine's `mjtGeom` values. */
const SPHERE = 2;
const CAPSULE = 3;
const CYLINDER = 5;

/** The polygon inside the unit circle. With 24 corners, a way around it is 0.3% short. */
const CIRCLE: Point[] = Array.from({ length: 24 }, (_, step) => [
  cos((step * Math.PI) / 12),
  sin((step * Math.PI) / 12),
]);

/** A geom seen from above and grown by `clearance`. An ellipsoid or a mesh counts as its bounding box. */
function footprint({ data, model }: Physics, geom: number, clearance: number): Polygon {
  const type = model.geom_type[geom];
  const [radius, halfLength] = vec3At(model.geom_size, geom);
  const [middle, half] = [vec3At(model.geom_aabb, 2 * geom), vec3At(model.geom_aabb, 2 * geom + 1)];
  const signs = [-1, 1];
  let local: Vec3[];
  if (type === SPHERE) local = [[0, 0, 0]];
  else if (type === CAPSULE) local = signs.map((z) => [0, 0, z * halfLength]);
  else if (type === CYLINDER)
    local = signs.flatMap((z) => CIRCLE.map(([x, y]): Vec3 => [x * radius, y * radius, z * halfLength]));
  else
    local = signs.flatMap((x) =>
      signs.flatMap((y) => signs.map((z) => add(middle, [x * half[0], y * half[1], z * half[2]]))),
    );

  const origin = vec3At(data.geom_xpos, geom);
  const seen = local.map(
    (point): Point => [
      origin[0] + dot(vec3At(data.geom_xmat, 3 * geom), point),
      origin[1] + dot(vec3At(data.geom_xmat, 3 * geom + 1), point),
    ],
  );
  const growth = clearance + (type === SPHERE || type === CAPSULE ? radius : 0);
  return convexHull(seen.flatMap(([x, y]) => CIRCLE.map(([dx, dy]): Point => [x + growth * dx, y + growth * dy])));
}

/** Success × shortest / max(travelled, shortest), after Anderson et al. (2018). */
function buildSpl(
  { body, goal, goal_radius, obstacles = [], clearance }: Bound<typeof FIELDS>,
  { physics }: Stage,
): EpisodeMetric {
  if (!physics.index.bodies[body.body].movable) {
    throw new BenchwrightError("wrong-kind", "What travels is fixed to the world. Name a body that moves as `body`.");
  }
  const last = physics.allocateMemory(3);
  const travelled = physics.allocateMemory(1);
  const shortest = physics.allocateMemory(1);
  const geoms = [...new Set(obstacles.flatMap((obstacle) => obstacle.geoms))];
  return {
    name: "spl",
    start() {
      const [from, to] = [body.position(physics), goal.position(physics)];
      const outlines = geoms.map((geom) => footprint(physics, geom, clearance));
      last.set(from);
      shortest[0] = Math.max(0, shortestPath([from[0], from[1]], [to[0], to[1]], outlines) - goal_radius);
      if (shortest[0] === Infinity) {
        throw new BenchwrightError("no-start", "In this start, no path of the given clearance leads to the goal.");
      }
    },
    advance() {
      const position = body.position(physics);
      travelled[0] += planarDistance(position, vec3At(last, 0));
      last.set(position);
    },
    value: (success) => Number(success) * (travelled[0] <= shortest[0] ? 1 : shortest[0] / travelled[0]),
  };
}
