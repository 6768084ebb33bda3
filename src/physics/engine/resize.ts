import type { Physics } from "../physics.ts";
import type { SceneIndex } from "../scene-index.ts";

/** The engine's `mjtGeom` values from a sphere to a box, whose sizes are all of their shapes. */
const PLAIN_TYPES = [2, 3, 4, 5, 6];

/** How many times its size in the scene's file a geom is now. */
export function growthOf({ model, compiled }: Physics, geom: number): number {
  return compiled.geom_rbound[geom] > 0 ? model.geom_rbound[geom] / compiled.geom_rbound[geom] : 1;
}

function idsOn(entries: SceneIndex["geoms" | "sites"], body: number): number[] {
  return [...entries.keys()].filter((id) => entries[id].body === body);
}

/** How many times its size in the scene's file a body that can be resized is now. */
export function bodyGrowth(physics: Physics, body: number): number {
  const geom = physics.index.geoms.findIndex((entry) => entry.body === body && entry.collides);
  return geom < 0 ? 1 : growthOf(physics, geom);
}

/** Why `resizeBody` would leave the body unlike one that was written at that size. */
export function whyNotResizable({ index, model }: Physics, body: number): string | undefined {
  const colliding = idsOn(index.geoms, body).filter((geom) => index.geoms[geom].collides);
  if (colliding.length === 0) return "has no geom that collides";
  if (colliding.some((geom) => !PLAIN_TYPES.includes(model.geom_type[geom])))
    return "collides by a mesh, a plane or a height field, which other geoms may share";
  return index.bodies.some(({ parent }, id) => id > 0 && parent === body) ? "has bodies below it" : undefined;
}

/** Scales a body about its origin to `factor` times its size in the scene's file, at the density that it has. */
export function resizeBody(physics: Physics, body: number, factor: number): void {
  const { index, model, compiled } = physics;
  const ratio = factor / bodyGrowth(physics, body);
  function scaleRows(rows: number[], widths: Partial<Record<keyof typeof model, number>>): void {
    for (const [name, width] of Object.entries(widths) as [keyof typeof model, number][])
      for (const row of rows)
        for (let at = width * row; at < width * (row + 1); at++) model[name][at] = compiled[name][at] * factor;
  }
  scaleRows(idsOn(index.geoms, body), { geom_size: 3, geom_pos: 3, geom_aabb: 6, geom_rbound: 1 });
  scaleRows(idsOn(index.sites, body), { site_size: 3, site_pos: 3 });
  scaleRows(
    [...index.joints.keys()].filter((joint) => index.joints[joint].body === body),
    { jnt_pos: 3 },
  );
  scaleRows([body], { body_ipos: 3 });
  const volumeRatio = ratio * ratio * ratio;
  model.body_mass[body] *= volumeRatio;
  for (let axis = 0; axis < 3; axis++) model.body_inertia[3 * body + axis] *= volumeRatio * ratio * ratio;
  // Its tree of bounding boxes is of the old size. Without one, the engine tries each of its geoms.
  model.body_bvhadr[body] = -1;
  physics.updateConstants();
}
