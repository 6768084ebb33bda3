import type { MainModule, MjModel } from "@mujoco/mujoco";
import { add, cross, dot, norm, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { SceneIndex } from "../scene-index.ts";

const RAYS = 64;
/** In metres. A shallower dent holds nothing that a robot handles. */
const LEAST_DEPTH = 0.02;
/** Of the mesh's thickness along the ray. */
const LEAST_DEPTH_SHARE = 1 / 3;
/** Of the hull's surface. One side of a cube is 1/6. */
const LEAST_OPENING = 0.08;

/** Metres from `point` to the mesh, or −1 for a miss. */
type Cast = (point: Vec3, direction: Vec3) => number;

/**
 * The ids of the colliding meshes whose convex hull, which is what touches, closes a large opening. A robot's links are
 * often bent, forked or shells that the next link closes, and none the worse for it. So there only a walled hollow in a
 * last link counts, as that of a scoop or a drawer.
 */
export function findHollows(mujoco: MainModule, model: MjModel, index: SceneIndex): number[] {
  const { geom_type, geom_dataid, mesh_graphadr } = model;
  const roots = Array.from(model.body_rootid as Int32Array);
  const driven = new Set(index.actuators.map(({ body }) => roots[body]).filter((root) => root > 0));
  const parents = new Set(index.bodies.map(({ parent }) => parent));
  const geoms = new Map<number, number>();
  for (const [id, { body, collides }] of index.geoms.entries()) {
    const hasHull = geom_type[id] === mujoco.mjtGeom.mjGEOM_MESH.value && mesh_graphadr[geom_dataid[id]] >= 0;
    if (collides && hasHull && !(driven.has(roots[body]) && parents.has(body))) geoms.set(geom_dataid[id], id);
  }
  if (geoms.size === 0) return [];

  const data = new mujoco.MjData(model);
  const normal = new mujoco.DoubleBuffer(3);
  try {
    return [...geoms].flatMap(([mesh, geom]) => {
      // With the geom at the origin and not turned, rays are in the mesh's own frame.
      data.geom_xmat.set([1, 0, 0, 0, 1, 0, 0, 0, 1], 9 * geom);
      const cast: Cast = (point, direction) => mujoco.mj_rayMesh(model, data, geom, point, direction, normal);
      const deep = countDeepRays(hullOf(model, mesh), cast, driven.has(roots[index.geoms[geom].body]));
      return deep < LEAST_OPENING * RAYS ? [] : [mesh];
    });
  } finally {
    normal.delete();
    data.delete();
  }
}

interface Hull {
  corners: Vec3[];
  faces: Vec3[][];
}

function hullOf(model: MjModel, mesh: number): Hull {
  const vertices = model.mesh_vert.subarray(3 * model.mesh_vertadr[mesh]);
  const graph: Int32Array = model.mesh_graph.subarray(model.mesh_graphadr[mesh]);
  const [cornerCount, faceCount] = graph;
  const at = (start: number, count: number): Vec3[] =>
    Array.from(graph.subarray(start, start + count), (vertex) => vec3At(vertices, vertex));
  const firstFace = 2 + 3 * cornerCount + 3 * faceCount;
  return {
    corners: at(2 + cornerCount, cornerCount),
    faces: Array.from({ length: faceCount }, (_, face) => at(firstFace + 3 * face, 3)),
  };
}

/** Casts rays inwards from points spread evenly over the hull. Counts those that go far. */
function countDeepRays({ corners, faces }: Hull, cast: Cast, needsWalls: boolean): number {
  const outwards = faces.map(([a, b, c]) => cross(subtract(b, a), subtract(c, a)));
  const spacing = outwards.reduce((area, outward) => area + norm(outward), 0) / RAYS;
  let [covered, ray, deep] = [0, 0, 0];
  for (const [face, [a, b, c]] of faces.entries()) {
    covered += norm(outwards[face]);
    for (; (ray + 0.5) * spacing < covered; ray++) {
      // Steps of irrational size fill a square evenly, and its far half folds onto the triangle.
      const [u, v] = [((ray + 1) * 0.7548776662) % 1, ((ray + 1) * 0.569840291) % 1];
      const [along, across] = u + v > 1 ? [1 - u, 1 - v] : [u, v];
      const point = add(a, add(scale(subtract(b, a), along), scale(subtract(c, a), across)));
      const inward = scale(outwards[face], -1 / norm(outwards[face]));
      const thickness = corners.reduce((most, corner) => Math.max(most, dot(subtract(corner, point), inward)), 0);
      const hit = cast(subtract(point, scale(inward, thickness)), inward);
      const depth = hit < 0 ? thickness : hit - thickness;
      if (depth <= LEAST_DEPTH || depth <= LEAST_DEPTH_SHARE * thickness) continue;
      if (!needsWalls || isWalled(cast, add(point, scale(inward, depth / 2)), inward, subtract(b, a))) deep++;
    }
  }
  return deep;
}

/** Whether the mesh surrounds `point` on four sides of the line along `axis`, with room between. */
function isWalled(cast: Cast, point: Vec3, axis: Vec3, across: Vec3): boolean {
  const first = scale(across, 1 / norm(across));
  return [first, cross(axis, first)].every((side) => {
    const [ahead, behind] = [cast(point, side), cast(point, scale(side, -1))];
    return ahead >= 0 && behind >= 0 && ahead + behind > LEAST_DEPTH;
  });
}
