import type { MjModel, MjvScene } from "@mujoco/mujoco";
import { add, cross, norm, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import { type Rgba, SOLID_TYPES } from "./visuals.ts";

/** One thing that the engine's renderer would draw, as it is at one moment. */
export interface Shape {
  /** A tube is a cylinder without ends. */
  type: (typeof SOLID_TYPES)[number] | "tube" | "flex" | "skin";
  /** The element of the model that it shows. */
  owner: "geom" | "site" | "tendon" | "actuator" | "flex" | "skin";
  id: number;
  /** Its mesh or height field. */
  asset: number;
  /** Half lengths along its axes. That of a capsule leaves out the caps. */
  size: Vec3;
  position: Vec3;
  /** By rows. */
  rotation: number[];
  /** For a geom, the radius of a ball around it. */
  bound: number;
  rgba: Rgba;
  emission: number;
  specular: number;
  shininess: number;
  reflectance: number;
  castsShadow: boolean;
  /** Whether it is welded to the world. */
  isFixed: boolean;
  /** −1 for none. */
  texture: number;
  textureRepeat: [number, number];
  /** Whether the texture repeats by the metre, and not by the shape. */
  isTextureUniform: boolean;
  /** Whether its vertices have texture coordinates of their own. */
  hasUvs: boolean;
}

/** Where the fields of an `mjvGeom` lie, in words of four bytes. Reading them through the bindings costs milliseconds. */
const GEOM = {
  type: 0,
  dataid: 1,
  objtype: 2,
  objid: 3,
  category: 4,
  matid: 5,
  texid: 6,
  texuniform: 7,
  texcoord: 8,
  size: 10,
  pos: 13,
  mat: 16,
  rgba: 25,
  emission: 29,
  specular: 30,
  shininess: 31,
  reflectance: 32,
  texrepeat: 33,
  castshadow: 35,
  modelrbound: 62,
  words: 64,
};

const STATIC = 1;

/** By the engine's `mjtObj`. */
const OWNERS: Record<number, Shape["owner"]> = {
  5: "geom",
  6: "site",
  9: "flex",
  11: "skin",
  18: "tendon",
  19: "actuator",
};

/**
 * The bindings give only copies of a scene's geoms. In an `mjvScene`, the pointer to them stands just before that to
 * `geomorder`, and both stand before the field `translate`.
 */
export function geomsAddress({ translate, geomorder }: MjvScene): number {
  const words = new Uint32Array(translate.buffer, 0, translate.byteOffset / 4);
  return words[words.lastIndexOf(geomorder.byteOffset) - 1];
}

export function readShapes(heap: ArrayBufferLike, address: number, count: number): Shape[] {
  const integers = new Int32Array(heap, address, count * GEOM.words);
  const floats = new Float32Array(heap, address, count * GEOM.words);
  const triple = (at: number): Vec3 => [floats[at], floats[at + 1], floats[at + 2]];
  const shapes: Shape[] = [];
  for (let at = 0; at < integers.length; at += GEOM.words) {
    const owner = OWNERS[integers[at + GEOM.objtype]];
    const type = owner === "flex" || owner === "skin" ? owner : SOLID_TYPES[integers[at + GEOM.type]];
    const [mat, rgba, repeat] = [at + GEOM.mat, at + GEOM.rgba, at + GEOM.texrepeat];
    const rotation: number[] = [];
    for (let entry = mat; entry < mat + 9; entry++) rotation.push(floats[entry]);
    shapes.push({
      type,
      owner,
      id: integers[at + GEOM.objid],
      // The engine numbers each mesh and its hull in turn.
      asset: integers[at + GEOM.dataid] >> (type === "mesh" ? 1 : 0),
      size: triple(at + GEOM.size),
      position: triple(at + GEOM.pos),
      rotation,
      bound: floats[at + GEOM.modelrbound],
      rgba: [floats[rgba], floats[rgba + 1], floats[rgba + 2], floats[rgba + 3]],
      emission: floats[at + GEOM.emission],
      specular: floats[at + GEOM.specular],
      shininess: floats[at + GEOM.shininess],
      reflectance: floats[at + GEOM.reflectance],
      isFixed: integers[at + GEOM.category] === STATIC,
      castsShadow: integers[at + GEOM.castshadow] !== 0,
      texture: integers[at + GEOM.matid] < 0 ? -1 : integers[at + GEOM.texid],
      textureRepeat: [floats[repeat], floats[repeat + 1]],
      isTextureUniform: integers[at + GEOM.texuniform] !== 0,
      hasUvs: integers[at + GEOM.texcoord] !== 0,
    });
  }
  return shapes;
}

/** A flex of one dimension is drawn as a tube around each edge. */
export function ropeTubes(model: MjModel, scene: MjvScene, rope: Shape): Shape[] {
  const edges: Int32Array = model.flex_edge.subarray(2 * model.flex_edgeadr[rope.id]);
  const vertices: Float32Array = scene.flexvert.subarray(3 * model.flex_vertadr[rope.id]);
  const [radius] = rope.size;
  return Array.from({ length: radius > 0 ? model.flex_edgenum[rope.id] : 0 }, (_, edge) => {
    const [from, to] = [vec3At(vertices, edges[2 * edge]), vec3At(vertices, edges[2 * edge + 1])];
    const length = norm(subtract(to, from));
    const z: Vec3 = length > 0 ? scale(subtract(to, from), 1 / length) : [0, 0, 1];
    const aside = cross(Math.abs(z[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0], z);
    const x = scale(aside, 1 / norm(aside));
    const y = cross(z, x);
    return {
      ...rope,
      type: "tube",
      size: [radius, radius, length / 2],
      position: scale(add(from, to), 0.5),
      rotation: [0, 1, 2].flatMap((row) => [x[row], y[row], z[row]]),
      texture: -1,
    };
  });
}
