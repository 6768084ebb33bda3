import { vec3At } from "../../math/vector.ts";
import type { EngineHandles } from "../engine/handles.ts";
import { type SceneVisuals, VIEWER_EXTENT } from "./visuals.ts";

export function readView({ mujoco, model }: Pick<EngineHandles, "mujoco" | "model">): SceneVisuals["view"] {
  const own = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_NUMERIC.value, VIEWER_EXTENT);
  const { stat } = model;
  const { azimuth, elevation, fovy } = model.vis.global;
  const extent = own < 0 ? stat.extent : model.numeric_data[model.numeric_adr[own]];
  return { center: vec3At(stat.center, 0), extent, azimuth, elevation, fovy };
}
