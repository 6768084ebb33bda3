import { cos, sin } from "../../math/portable.ts";
import { add, cross, scale, type Vec3 } from "../../math/vector.ts";
import type { SceneVisuals } from "./visuals.ts";

/** The id of a camera that every scene has: the view from which MuJoCo's viewer starts. */
export const OVERVIEW = -1;
/** Its distance from the scene's centre, in extents. */
export const OVERVIEW_DISTANCE = 1.5;

export function overviewPose(view: SceneVisuals["view"]): Record<"position" | "right" | "up" | "forward", Vec3> {
  const [around, above] = [view.azimuth, view.elevation].map((degrees) => (degrees * Math.PI) / 180);
  const forward: Vec3 = [cos(above) * cos(around), cos(above) * sin(around), sin(above)];
  const right: Vec3 = [sin(around), -cos(around), 0];
  const position = add(view.center, scale(forward, -OVERVIEW_DISTANCE * view.extent));
  return { position, right, up: cross(right, forward), forward };
}
