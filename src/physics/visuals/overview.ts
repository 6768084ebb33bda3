import { cos, sin } from "../../math/portable.ts";
import { add, cross, scale, type Vec3, vec3At } from "../../math/vector.ts";
import type { EngineHandles } from "../engine/handles.ts";
import { type SceneVisuals, VIEWER_EXTENT } from "./visuals.ts";

/** The id of a camera that every scene has: the view from which MuJoCo's viewer starts. */
export const OVERVIEW = -1;
/** Its distance from the scene's centre, in extents. */
export const OVERVIEW_DISTANCE = 1.5;

type View = SceneVisuals["view"];

export function readView({ mujoco, model }: Pick<EngineHandles, "mujoco" | "model">): View {
  const own = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_NUMERIC.value, VIEWER_EXTENT);
  const { stat } = model;
  const { azimuth, elevation, fovy } = model.vis.global;
  const extent = own < 0 ? stat.extent : model.numeric_data[model.numeric_adr[own]];
  return { center: vec3At(stat.center, 0), extent, azimuth, elevation, fovy };
}

export function overviewPose(view: View): Record<"position" | "right" | "up" | "forward", Vec3> {
  const [around, above] = [view.azimuth, view.elevation].map((degrees) => (degrees * Math.PI) / 180);
  const forward: Vec3 = [cos(above) * cos(around), cos(above) * sin(around), sin(above)];
  const right: Vec3 = [sin(around), -cos(around), 0];
  const position = add(view.center, scale(forward, -OVERVIEW_DISTANCE * view.extent));
  return { position, right, up: cross(right, forward), forward };
}
