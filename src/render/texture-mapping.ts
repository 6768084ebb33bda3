import type { Vec3 } from "../math/vector.ts";
import type { Shape } from "../physics/visuals/shapes.ts";
import type { LookRules } from "./looks.ts";

/** A texture is looked up at scale × (a vertex's own coordinates, or its position) + offset. */
export interface Mapping {
  byPosition: boolean;
  scale: Vec3;
  offset: number;
}

/** Their vertices are in metres, and not on a unit shape. */
const FULL_SIZE: readonly Shape["type"][] = ["plane", "hfield", "mesh"];
const WITHOUT_UVS: readonly Shape["type"][] = ["hfield", "mesh", "flex", "skin"];

export function mappingOf(shape: Shape, isCube: boolean, { mapsPrimitives }: LookRules): Mapping {
  const { type, size, textureRepeat: repeat, isTextureUniform: isUniform } = shape;
  if (isCube) return { byPosition: true, scale: isUniform ? size : [1, 1, 1], offset: 0 };

  // An infinite plane has a size of 0.
  const [width, depth] = [size[0] || 1, size[1] || 1];
  const [perU, perV] = isUniform ? [width, depth] : [1, 1];
  if (mapsPrimitives && (shape.hasUvs || !WITHOUT_UVS.includes(type))) {
    const scale: Vec3 = [perU * (repeat[0] > 0 ? repeat[0] : 1), perV * (repeat[1] > 0 ? repeat[1] : 1), 0];
    return { byPosition: false, scale, offset: type === "plane" && !(size[0] && size[1]) ? -0.5 : 0 };
  }
  if (shape.hasUvs) return { byPosition: false, scale: [1, 1, 0], offset: 0 };

  // Projected along the shape's z axis.
  const [spanU, spanV] = FULL_SIZE.includes(type) ? [width, depth] : [1, 1];
  return {
    byPosition: true,
    scale: [(perU * repeat[0]) / (2 * spanU), (-perV * repeat[1]) / (2 * spanV), 0],
    offset: -0.5,
  };
}
