import type { DrawingSettings, Lamp } from "../physics/visuals/sight.ts";
import { FIRST_LIGHT_VIEW, LARGEST_SHADOW_MAP, MOST_LIGHTS } from "./raster/constants.ts";
import type { Rasteriser } from "./rasteriser.ts";
import { cosDegrees, sendView, shadowView } from "./views.ts";

/** Texels. */
const SMALLEST_MAP = 4;

export function sendLamps(rasteriser: Rasteriser, lamps: Lamp[], settings: DrawingSettings, backFaces: boolean): void {
  const shadows = { ...settings.shadows, size: Math.min(settings.shadows.size, LARGEST_SHADOW_MAP) };
  rasteriser.setShadows(shadows.size, backFaces);
  for (const [index, lamp] of lamps.slice(0, MOST_LIGHTS).entries()) {
    const castsShadow = lamp.castsShadow && shadows.size >= SMALLEST_MAP;
    const light = rasteriser.addLight(...lamp.direction, castsShadow);
    rasteriser.setAmbient(light, ...lamp.ambient);
    rasteriser.setDiffuse(light, ...lamp.diffuse);
    rasteriser.setSpecular(light, ...lamp.specular);
    if (lamp.spot) {
      rasteriser.setSpot(light, ...lamp.position, cosDegrees(lamp.spot.cutoff), lamp.spot.exponent);
      rasteriser.setAttenuation(light, ...lamp.spot.attenuation);
    }
    if (castsShadow) sendView(rasteriser, FIRST_LIGHT_VIEW + index, shadowView(lamp, shadows), settings);
  }
}
