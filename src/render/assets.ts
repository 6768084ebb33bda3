import type { Shape } from "../physics/visuals/shapes.ts";
import type { Sight } from "../physics/visuals/sight.ts";
import type { MeshVisual, TextureVisual } from "../physics/visuals/visuals.ts";
import { heightFieldMesh, planeMesh } from "./ground.ts";
import { PRIMITIVES, type Primitive } from "./primitives.ts";
import { VERTEX_WIDTH } from "./raster/constants.ts";
import type { Address, Rasteriser } from "./rasteriser.ts";

const CUBE_FACES = 6;

export interface LoadedTexture {
  address: Address;
  isCube: boolean;
}

/** What all renderers of one scene in a thread share. */
interface Shared {
  users: number;
  /** By the engine's id, or by a name. */
  meshes: Map<number | string, Address>;
  /** By twice the engine's id, plus 1 where sRGB is decoded. */
  textures: Map<number, LoadedTexture>;
}

const sharedByScene = new Map<string, Shared>();

function uploadMesh(rasteriser: Rasteriser, { positions, normals, uvs, triangles }: MeshVisual): Address {
  const count = positions.length / 3;
  // An address above 2 GB arrives as a negative number.
  const [vertices, corners] = [VERTEX_WIDTH * count, triangles.length].map(
    (words) => rasteriser.allocate(4 * words) >>> 0,
  );
  const floats = new Float32Array(rasteriser.memory.buffer, vertices, VERTEX_WIDTH * count);
  for (let vertex = 0, at = 0; vertex < count; vertex++, at += VERTEX_WIDTH) {
    for (let axis = 0; axis < 3; axis++) {
      floats[at + axis] = positions[3 * vertex + axis];
      floats[at + 4 + axis] = normals[3 * vertex + axis];
    }
    floats[at + 3] = uvs ? uvs[2 * vertex] : 0;
    floats[at + 7] = uvs ? uvs[2 * vertex + 1] : 0;
  }
  new Uint32Array(rasteriser.memory.buffer, corners).set(triangles);
  return rasteriser.createMesh(vertices, count, corners, triangles.length / 3);
}

function uploadTexture(rasteriser: Rasteriser, { kind, width, height, rgba, isDecoded }: TextureVisual): LoadedTexture {
  const isCube = kind !== "2d";
  const faces = isCube && height === CUBE_FACES * width ? CUBE_FACES : 1;
  const texels = rasteriser.allocate(rgba.length) >>> 0;
  new Uint8Array(rasteriser.memory.buffer, texels).set(rgba);
  return { address: rasteriser.createTexture(texels, width, height / faces, faces, isCube, isDecoded), isCube };
}

/** One renderer's meshes and textures in the rasteriser's memory. Each is put there when it is first drawn. */
export class Assets {
  readonly #rasteriser: Rasteriser;
  readonly #sight: Sight;
  readonly #shared: Shared;
  /** The meshes that an episode can change, with what they were made from. */
  readonly #changing = new Map<string, { address: Address; form?: string }>();

  constructor(rasteriser: Rasteriser, sight: Sight) {
    this.#rasteriser = rasteriser;
    this.#sight = sight;
    this.#shared = sharedByScene.get(sight.key) ?? { users: 0, meshes: new Map(), textures: new Map() };
    this.#shared.users++;
    sharedByScene.set(sight.key, this.#shared);
  }

  primitive(name: Primitive): Address {
    return this.#shared.meshes.get(name) ?? this.#share(name, PRIMITIVES[name](this.#sight.settings));
  }

  mesh(id: number): Address {
    return this.#shared.meshes.get(id) ?? this.#share(id, this.#sight.mesh(id));
  }

  heightField(id: number): Address {
    const [name, sight] = [`hfield ${id}`, this.#sight];
    return (
      this.#shared.meshes.get(name) ?? this.#share(name, heightFieldMesh(sight.heightField(id), sight.settings.quads))
    );
  }

  plane({ id, size, textureRepeat }: Shape): Address {
    const form = `${size} ${textureRepeat}`;
    const kept = this.#changing.get(`plane ${id}`);
    if (kept?.form === form) return kept.address;
    return this.#replace(`plane ${id}`, planeMesh(size, textureRepeat, this.#sight.settings.far), form);
  }

  /** A flex or a skin, which is built for each frame. */
  surface(shape: Shape): Address {
    return this.#replace(`${shape.type} ${shape.id}`, this.#sight.surface(shape));
  }

  texture(id: number, decodesSrgb: boolean): LoadedTexture {
    const key = 2 * id + Number(decodesSrgb);
    const texture =
      this.#shared.textures.get(key) ?? uploadTexture(this.#rasteriser, this.#sight.texture(id, decodesSrgb));
    this.#shared.textures.set(key, texture);
    return texture;
  }

  close(): void {
    for (const { address } of this.#changing.values()) this.#rasteriser.freeMesh(address);
    if (--this.#shared.users > 0) return;
    sharedByScene.delete(this.#sight.key);
    for (const address of this.#shared.meshes.values()) this.#rasteriser.freeMesh(address);
    for (const { address } of this.#shared.textures.values()) this.#rasteriser.freeTexture(address);
  }

  #share(key: number | string, mesh: MeshVisual): Address {
    const address = uploadMesh(this.#rasteriser, mesh);
    this.#shared.meshes.set(key, address);
    return address;
  }

  #replace(name: string, mesh: MeshVisual, form?: string): Address {
    const [old, address] = [this.#changing.get(name), uploadMesh(this.#rasteriser, mesh)];
    this.#changing.set(name, { address, form });
    if (old) this.#rasteriser.freeMesh(old.address);
    return address;
  }
}
