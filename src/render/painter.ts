import { BenchwrightError } from "../core/error.ts";
import { add, scale, type Vec3 } from "../math/vector.ts";
import type { Shape } from "../physics/visuals/shapes.ts";
import type { Rgba } from "../physics/visuals/visuals.ts";
import type { Assets } from "./assets.ts";
import type { LookRules } from "./looks.ts";
import {
  BACKDROP,
  CASTS_SHADOW,
  HAZE,
  INSIDE,
  MAPS_POSITION,
  MIRROR,
  MOST_TRIANGLES,
  STILL,
} from "./raster/constants.ts";
import type { Address, Rasteriser } from "./rasteriser.ts";
import { mappingOf } from "./texture-mapping.ts";

const UNSCALED: Vec3 = [1, 1, 1];
const UNTURNED = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const Y_UP = [1, 0, 0, 0, 0, -1, 0, 1, 0];
/** OpenGL's exponent at a shininess of 1. */
const SHARPEST = 128;

/** A mesh where it stands. */
type Part = [mesh: Address, position: Vec3, rotation: number[], scale: Vec3];

export function zAxisOf({ rotation }: Shape): Vec3 {
  return [rotation[2], rotation[5], rotation[8]];
}

/** Turns shapes into the rasteriser's draws. */
export class Painter {
  readonly #rasteriser: Rasteriser;
  readonly #assets: Assets;
  readonly #rules: LookRules;

  constructor(rasteriser: Rasteriser, assets: Assets, rules: LookRules) {
    this.#rasteriser = rasteriser;
    this.#assets = assets;
    this.#rules = rules;
  }

  /** Without colours. */
  outline(shape: Shape, flags: number, label: number): void {
    for (const part of this.#partsOf(shape)) this.#add(part, flags, label);
  }

  paint(shape: Shape, flags: number): void {
    if (flags & MIRROR && shape.type === "box") {
      const { position, rotation, size } = shape;
      this.#paintPart([this.#assets.primitive("boxLid"), position, rotation, size], shape, flags);
      this.#paintPart([this.#assets.primitive("openBox"), position, rotation, size], shape, flags & ~MIRROR);
    } else for (const part of this.#partsOf(shape)) this.#paintPart(part, shape, flags);
  }

  sky(texture: number, centre: Vec3, radius: number): void {
    const { address } = this.#assets.texture(texture, this.#rules.decodesSrgb);
    const part: Part = [this.#assets.primitive("sky"), centre, Y_UP, [radius, radius, radius]];
    const draw = this.#add(part, BACKDROP | INSIDE | MAPS_POSITION | STILL, -1);
    this.#rasteriser.setMaterial(draw, 1, 1, 1, 1, 0, 0, 0);
    this.#rasteriser.setTexture(draw, address, 1, 1, 1, 0);
  }

  /** It stands on `ground`, around `eye`, and reaches as high. */
  haze(rgba: Rgba, ground: Shape, eye: Vec3, height: number, radius: number): void {
    const foot = add(eye, scale(zAxisOf(ground), -height));
    const part: Part = [this.#assets.primitive("haze"), foot, ground.rotation, [radius, radius, height]];
    this.#rasteriser.setMaterial(this.#add(part, BACKDROP | INSIDE | HAZE, -1), ...rgba, 0, 0, 0);
  }

  #partsOf(shape: Shape): Part[] {
    const { type, position, rotation, size } = shape;
    const assets = this.#assets;
    switch (type) {
      case "mesh":
        return [[assets.mesh(shape.asset), position, rotation, UNSCALED]];
      case "plane":
        return [[assets.plane(shape), position, rotation, UNSCALED]];
      case "hfield":
        return [[assets.heightField(shape.asset), position, rotation, UNSCALED]];
      case "flex":
      case "skin":
        return [[assets.surface(shape), [0, 0, 0], UNTURNED, UNSCALED]];
      case "capsule": {
        const [radius, , half] = size;
        const end = (sign: number): Vec3 => add(position, scale(zAxisOf(shape), sign * (half - radius)));
        return [
          [assets.primitive("tube"), position, rotation, size],
          [assets.primitive("upperCap"), end(1), rotation, [radius, radius, radius]],
          [assets.primitive("lowerCap"), end(-1), rotation, [radius, radius, radius]],
        ];
      }
      default:
        return [[assets.primitive(type === "ellipsoid" ? "sphere" : type), position, rotation, size]];
    }
  }

  #add([mesh, position, rotation, size]: Part, flags: number, label: number): Address {
    const draw = this.#rasteriser.addDraw(mesh, flags, label);
    if (!draw) {
      const most = MOST_TRIANGLES.toLocaleString("en");
      throw new BenchwrightError("engine", `The scene has more than the ${most} triangles that a camera can draw.`);
    }
    this.#rasteriser.setRotation(draw, ...rotation);
    this.#rasteriser.setPlace(draw, position[0], position[1], position[2], size[0], size[1], size[2]);
    return draw;
  }

  #paintPart(part: Part, shape: Shape, flags: number): void {
    const { rgba, emission, specular, shininess } = shape;
    const texture = shape.texture < 0 ? undefined : this.#assets.texture(shape.texture, this.#rules.decodesSrgb);
    const mapping = texture && mappingOf(shape, texture.isCube, this.#rules);
    const own =
      (shape.castsShadow ? CASTS_SHADOW : 0) | (shape.isFixed ? STILL : 0) | (mapping?.byPosition ? MAPS_POSITION : 0);
    const draw = this.#add(part, flags | own, -1);
    this.#rasteriser.setMaterial(draw, rgba[0], rgba[1], rgba[2], rgba[3], emission, specular, SHARPEST * shininess);
    if (texture && mapping) this.#rasteriser.setTexture(draw, texture.address, ...mapping.scale, mapping.offset);
  }
}
