import type { DoubleBuffer } from "@mujoco/mujoco";
import { planarDistance, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../physics.ts";
import type { EngineHandles } from "./handles.ts";

const DOWN = [0, 0, -1];

/** The engine's own ray would also hit what is only seen, and would miss what is transparent. */
export function groundBelow(physics: Physics, handles: EngineHandles, point: Vec3, normal: DoubleBuffer): number {
  const { index, data, model } = physics;
  let nearest = Infinity;
  for (const [id, geom] of index.geoms.entries()) {
    if (!geom.collides || index.bodies[geom.body].movable) continue;
    // A plane's bounding radius is 0.
    const radius = model.geom_rbound[id];
    if (radius > 0 && planarDistance(point, vec3At(data.geom_xpos, id)) > radius) continue;
    const drop = dropOnto(physics, handles, id, point, normal);
    if (drop >= 0) nearest = Math.min(nearest, drop);
  }
  return nearest === Infinity ? 0 : point[2] - nearest;
}

/** Metres, or −1 for a miss. */
function dropOnto(physics: Physics, handles: EngineHandles, geom: number, point: Vec3, normal: DoubleBuffer): number {
  const { mujoco, model, data } = handles;
  const { mjGEOM_PLANE, mjGEOM_HFIELD, mjGEOM_MESH, mjGEOM_SDF } = mujoco.mjtGeom;
  const type = physics.model.geom_type[geom];
  if (type === mjGEOM_HFIELD.value) return mujoco.mj_rayHfield(model, data, geom, point, DOWN, normal);
  if (type === mjGEOM_MESH.value || type === mjGEOM_SDF.value)
    return mujoco.mj_rayMesh(model, data, geom, point, DOWN, normal);
  // A plane bears weight without end, whatever size it is drawn at.
  const size = type === mjGEOM_PLANE.value ? [0, 0, 0] : vec3At(physics.model.geom_size, geom);
  const axes = Array.from(physics.data.geom_xmat.subarray(9 * geom, 9 * geom + 9));
  return mujoco.mju_rayGeom(vec3At(physics.data.geom_xpos, geom), axes, size, point, DOWN, type, normal);
}
