import {
  AmbientLight,
  type Camera,
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  MathUtils,
  PointLight,
  ShaderChunk,
  SpotLight,
  Vector3,
} from "three";
import { type FrameVisuals, type LightVisual, RAY_WIDTH, type SceneVisuals } from "../../../physics/visuals/visuals.ts";
import type { ViewState } from "../view-store.ts";
import { UP } from "./poses.ts";
import type { Resources } from "./resources.ts";

/** three.js divides diffuse light by π, and the engine does not. */
const FULL = Math.PI;
/** The engine's renderer has eight, one of them the headlight. */
const MOST_LIGHTS = 7;
const MOST_SHADOWS = 2;
const SHADOW_PIXELS = 2048;
/** Ambient light is topped up to this from the sky, so that shape can be read in shadow. */
const LEAST_AMBIENT = 0.28;
/** The share of a spotlight's cone over which its edge fades. */
const SPOT_EDGE = 0.1;

// The engine's spotlights fade with a power of the cosine from their axis, and not with distance. `decay` carries the power.
ShaderChunk.lights_pars_begin = ShaderChunk.lights_pars_begin.replace(
  "getDistanceAttenuation( lightDistance, spotLight.distance, spotLight.decay )",
  "pow( angleCos, spotLight.decay )",
);

/** Stands in where a model has no light of its own. */
const SUN: LightVisual = {
  type: "directional",
  active: true,
  castsShadow: true,
  ambient: [0.05, 0.05, 0.05],
  diffuse: [0.55, 0.55, 0.55],
  cutoff: 0,
  exponent: 0,
};
const SUN_RAY = Float32Array.of(0, 0, 0, -0.35, 0.45, -1);

type Lamp = DirectionalLight | SpotLight | PointLight;

function createLamp({ type, diffuse, cutoff, exponent }: LightVisual): Lamp {
  const color = new Color(...diffuse);
  if (type === "directional") return new DirectionalLight(color, FULL);
  if (type === "point" || cutoff >= 90) return new PointLight(color, FULL, 0, 0);
  return new SpotLight(color, FULL, 0, MathUtils.degToRad(cutoff), SPOT_EDGE, exponent);
}

/** The model's lights and its headlight. */
export class Lighting extends Group {
  private readonly headlight: DirectionalLight;
  private readonly fill = new HemisphereLight(0xffffff, 0x808080);
  private readonly missingAmbient: number;
  /** `id` is absent for the stand-in. */
  private readonly lamps: { id?: number; lamp: Lamp; castsShadow: boolean }[];
  private readonly extent: number;

  constructor(scene: SceneVisuals, resources: Resources) {
    super();
    this.extent = scene.view.extent;
    const own = [...scene.lights.entries()].filter(([, light]) => light.active && light.type !== "image");
    const lights: [number | undefined, LightVisual][] = own.length > 0 ? own.slice(0, MOST_LIGHTS) : [[undefined, SUN]];
    const ambient = new Color(...scene.headlight.ambient);
    let shadows = 0;
    this.lamps = lights.map(([id, light]) => {
      const lamp = resources.own(createLamp(light));
      ambient.add(new Color(...light.ambient));
      const castsShadow = light.castsShadow && !(lamp instanceof PointLight) && shadows++ < MOST_SHADOWS;
      lamp.shadow.mapSize.setScalar(SHADOW_PIXELS);
      lamp.shadow.radius = 2;
      return { id, lamp, castsShadow };
    });
    this.headlight = new DirectionalLight(new Color(...scene.headlight.diffuse), FULL);
    this.missingAmbient = Math.max(0, LEAST_AMBIENT - ambient.g);
    this.fill.position.copy(UP);
    this.add(new AmbientLight(ambient, FULL), this.fill, this.headlight, ...this.lamps.map(({ lamp }) => lamp));
  }

  /** Shadows are sharpest within `reach` of `focus`, where the user is looking. */
  update(frame: FrameVisuals, camera: Camera, focus: Vector3, reach: number, { layers, viewpoint }: ViewState): void {
    // A model's camera shows what its author lit, with nothing added.
    this.fill.intensity = viewpoint.kind === "model" ? 0 : this.missingAmbient * FULL;
    camera.getWorldDirection(this.headlight.position).negate();
    for (const { id, lamp, castsShadow } of this.lamps) {
      lamp.castShadow = castsShadow && layers.shadows;
      const ray = id === undefined ? SUN_RAY : frame.lights.subarray(id * RAY_WIDTH);
      const direction = new Vector3().fromArray(ray, 3).normalize();
      lamp.position.fromArray(ray);
      if (lamp instanceof PointLight) continue;
      const view = lamp.shadow.camera;
      if (lamp instanceof DirectionalLight) {
        lamp.position.copy(focus).addScaledVector(direction, -2 * reach);
        Object.assign(view, { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 5 * reach });
        lamp.shadow.normalBias = (5 * reach) / SHADOW_PIXELS;
      } else {
        const distance = lamp.position.distanceTo(focus);
        Object.assign(view, { near: 0.05 * Math.min(this.extent, distance), far: distance + 10 * reach });
        lamp.shadow.normalBias = (5 * distance * Math.tan(lamp.angle)) / SHADOW_PIXELS;
      }
      view.updateProjectionMatrix();
      lamp.target.position.copy(lamp.position).add(direction);
      lamp.target.updateMatrixWorld();
    }
  }
}
