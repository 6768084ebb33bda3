import type { MjData, MjModel } from "@mujoco/mujoco";
import { add, dot, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import { engineHandles } from "../engine/engine-physics.ts";
import { growthOf } from "../engine/resize.ts";
import type { Physics } from "../physics.ts";
import { readAppearance, rowOf } from "./assets.ts";
import { surfaceVertices } from "./surfaces.ts";
import { type FrameVisuals, POSE_WIDTH } from "./visuals.ts";

const PULLEY = -2;
const SLIDER_CRANK = 2;

type Placed = [positions: Float64Array, matrices: Float64Array];

function packPoses(...tables: Placed[]): Float32Array {
  const poses = new Float32Array(tables.reduce((sum, [positions]) => sum + (positions.length / 3) * POSE_WIDTH, 0));
  let at = 0;
  for (const [positions, matrices] of tables) {
    for (let row = 0; 3 * row < positions.length; row++) {
      for (let n = 0; n < 3; n++) poses[at++] = positions[3 * row + n];
      for (let n = 0; n < 9; n++) poses[at++] = matrices[9 * row + n];
    }
  }
  return poses;
}

function tendonLinks(model: MjModel, data: MjData): number[] {
  const links: number[] = [];
  const { wrap_obj: objects, wrap_xpos: points } = data;
  for (let id = 0; id < model.ntendon; id++) {
    const { rgba } = readAppearance(model, model.tendon_matid[id], rowOf(model.tendon_rgba, id, 4));
    if (rgba[3] === 0) continue;
    const style = [model.tendon_width[id], ...rgba.slice(0, 3), model.tendon_group[id]];
    const first: number = data.ten_wrapadr[id];
    for (let point = first; point < first + data.ten_wrapnum[id] - 1; point++) {
      if (objects[point] === PULLEY || objects[point + 1] === PULLEY) continue;
      links.push(...vec3At(points, point), ...vec3At(points, point + 1), ...style);
    }
  }
  return links;
}

/** A slider along its site's z axis, and a rod of fixed length from its end to the crank. */
function sliderCrankLinks(model: MjModel, data: MjData): number[] {
  const links: number[] = [];
  for (const [id, transmission] of (model.actuator_trntype as Int32Array).entries()) {
    if (transmission !== SLIDER_CRANK) continue;
    const [crankSite, sliderSite] = rowOf<[number, number]>(model.actuator_trnid, id, 2);
    const [crank, slider] = [vec3At(data.site_xpos, crankSite), vec3At(data.site_xpos, sliderSite)];
    const axis = [2, 5, 8].map((entry) => data.site_xmat[9 * sliderSite + entry]) as Vec3;
    const offset = subtract(crank, slider);
    const [along, rod] = [dot(offset, axis), model.actuator_cranklength[id]];
    const slack = along * along + rod * rod - dot(offset, offset);
    const joint = add(slider, scale(axis, along - Math.sqrt(Math.max(0, slack))));
    const { rgba } = model.vis;
    const radius = model.stat.meansize * model.vis.scale.slidercrank;
    links.push(...slider, ...joint, radius, ...vec3At(rgba.slidercrank, 0), 0);
    links.push(...joint, ...crank, radius / 2, ...vec3At(slack < 0 ? rgba.crankbroken : rgba.slidercrank, 0), 0);
  }
  return links;
}

/** The pose of each geom, then of each site. That of a geom which was resized also scales it. */
export function solidPoses(physics: Physics): Float32Array {
  const { data, index } = physics;
  const poses = packPoses([data.geom_xpos, data.geom_xmat], [data.site_xpos, data.site_xmat]);
  for (const geom of index.geoms.keys()) {
    const growth = growthOf(physics, geom);
    for (let at = 3; growth !== 1 && at < POSE_WIDTH; at++) poses[geom * POSE_WIDTH + at] *= growth;
  }
  return poses;
}

/** Poses must be current. It only reads. */
export function captureFrame(physics: Physics): FrameVisuals {
  const { model, data } = engineHandles(physics);
  const { contacts } = physics;
  const touches = Array.from({ length: contacts.count }, (_, id) => id).filter((id) => contacts.isActive(id));
  const lights = Array.from({ length: model.nlight }, (_, id) => id);
  return {
    solids: solidPoses(physics),
    bodies: packPoses([data.xpos, data.xmat]),
    cameras: packPoses([data.cam_xpos, data.cam_xmat]),
    lights: Float32Array.from(lights.flatMap((id) => [...vec3At(data.light_xpos, id), ...vec3At(data.light_xdir, id)])),
    contacts: Float32Array.from(touches.flatMap((id) => [...contacts.position(id), ...contacts.normal(id)])),
    links: Float32Array.from([...tendonLinks(model, data), ...sliderCrankLinks(model, data)]),
    surfaces: surfaceVertices(model, data),
  };
}
