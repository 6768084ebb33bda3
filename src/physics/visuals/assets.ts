import type { MjModel } from "@mujoco/mujoco";
import { exp, ln } from "../../math/portable.ts";
import type { Appearance, HeightFieldVisual, MeshVisual, Rgba, TextureVisual } from "./visuals.ts";

const TEXTURE_KINDS = ["2d", "cube", "skybox"] as const;
const TEXTURE_ROLES = 10;
const ROLE_RGB = 1;
const ROLE_RGBA = 8;
const DEFAULT_RGBA = [0.5, 0.5, 0.5, 1];
/** In a mesh without texture coordinates, a normal further than this cosine from its face's is that of another face. */
const SMOOTH_COSINE = 0.8;

export function rowOf<Row extends number[]>(table: ArrayLike<number>, row: number, width: Row["length"]): Row {
  return Array.from({ length: width }, (_, column) => table[row * width + column]) as Row;
}

/** An element's own colour wins over its material's, unless it is the default. */
export function readAppearance(model: MjModel, material: number, rgba: Rgba): Appearance {
  if (material < 0) return { rgba, emission: 0, specular: 0.5, shininess: 0.5 };
  const roles = rowOf<number[]>(model.mat_texid, material, TEXTURE_ROLES);
  const id = roles[ROLE_RGB] >= 0 ? roles[ROLE_RGB] : roles[ROLE_RGBA];
  const repeat = rowOf<[number, number]>(model.mat_texrepeat, material, 2);
  return {
    rgba: rgba.every((value, channel) => value === DEFAULT_RGBA[channel]) ? rowOf(model.mat_rgba, material, 4) : rgba,
    emission: model.mat_emission[material],
    specular: model.mat_specular[material],
    shininess: model.mat_shininess[material],
    texture: id < 0 ? undefined : { id, repeat, uniform: model.mat_texuniform[material] !== 0 },
  };
}

const SRGB_COLOR_SPACE = 2;
const SRGB_TO_LINEAR = Uint8Array.from({ length: 256 }, (_, byte) => {
  const value = byte / 255;
  return Math.round(255 * (value <= 0.04045 ? value / 12.92 : exp(2.4 * ln((value + 0.055) / 1.055))));
});

export function textureKind(model: MjModel, id: number): TextureVisual["kind"] {
  return TEXTURE_KINDS[model.tex_type[id]];
}

/** Before version 3.3.3 the engine's renderer did not decode sRGB. */
export function readTexture(model: MjModel, id: number, decodesSrgb = true): TextureVisual {
  const [width, height, channels] = [model.tex_width[id], model.tex_height[id], model.tex_nchannel[id]];
  const source: Uint8Array = model.tex_data.subarray(model.tex_adr[id]);
  const rgba = new Uint8Array(4 * width * height);
  const colourStep = channels < 3 ? 0 : 1;
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = source[from];
    rgba[to + 1] = source[from + colourStep];
    rgba[to + 2] = source[from + 2 * colourStep];
    rgba[to + 3] = channels === 4 ? source[from + 3] : 255;
  }
  // The engine's renderer decodes a flat texture that is marked as sRGB and never encodes it again, so it shows darker.
  const isDecoded = decodesSrgb && textureKind(model, id) === "2d" && model.tex_colorspace[id] === SRGB_COLOR_SPACE;
  if (isDecoded) for (let at = 0; at < rgba.length; at++) if (at % 4 !== 3) rgba[at] = SRGB_TO_LINEAR[rgba[at]];
  return { kind: textureKind(model, id), width, height, rgba, isDecoded };
}

export function readHeightField(model: MjModel, id: number): HeightFieldVisual {
  const [rows, columns, start] = [model.hfield_nrow[id], model.hfield_ncol[id], model.hfield_adr[id]];
  const heights = model.hfield_data.slice(start, start + rows * columns);
  return { rows, columns, size: rowOf(model.hfield_size, id, 4), heights };
}

function faceNormal(vertices: Float32Array, a: number, b: number, c: number, out: Float32Array): void {
  const edge = (to: number, axis: number): number => vertices[3 * to + axis] - vertices[3 * a + axis];
  const x = edge(b, 1) * edge(c, 2) - edge(b, 2) * edge(c, 1);
  const y = edge(b, 2) * edge(c, 0) - edge(b, 0) * edge(c, 2);
  const z = edge(b, 0) * edge(c, 1) - edge(b, 1) * edge(c, 0);
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
}

/** The engine indexes positions, normals and texture coordinates apart; WebGL has one index for all three. */
export function readMesh(model: MjModel, id: number): MeshVisual {
  const cornerCount = 3 * model.mesh_facenum[id];
  const firstCorner = 3 * model.mesh_faceadr[id];
  const vertexOf: Int32Array = model.mesh_face.subarray(firstCorner);
  const normalOf: Int32Array = model.mesh_facenormal.subarray(firstCorner);
  const uvOf: Int32Array = model.mesh_facetexcoord.subarray(firstCorner);
  const vertices: Float32Array = model.mesh_vert.subarray(3 * model.mesh_vertadr[id]);
  const smooth: Float32Array = model.mesh_normal.subarray(3 * model.mesh_normaladr[id]);
  const texcoords: Float32Array | undefined =
    model.mesh_texcoordadr[id] < 0 ? undefined : model.mesh_texcoord.subarray(2 * model.mesh_texcoordadr[id]);

  const positions = new Float32Array(3 * cornerCount);
  const normals = new Float32Array(3 * cornerCount);
  const uvs = new Float32Array(texcoords ? 2 * cornerCount : 0);
  const triangles = new Uint32Array(cornerCount);
  const lastSmoothCorner = new Int32Array(model.mesh_vertnum[id]).fill(-1);
  const flat = new Float32Array(3);
  let count = 0;

  for (let corner = 0; corner < cornerCount; corner++) {
    if (corner % 3 === 0) faceNormal(vertices, vertexOf[corner], vertexOf[corner + 1], vertexOf[corner + 2], flat);
    const [vertex, normal] = [vertexOf[corner], 3 * normalOf[corner]];
    const cosine = smooth[normal] * flat[0] + smooth[normal + 1] * flat[1] + smooth[normal + 2] * flat[2];
    const isSmooth = texcoords !== undefined || cosine >= SMOOTH_COSINE;
    const twin = isSmooth ? lastSmoothCorner[vertex] : -1;
    if (twin >= 0 && normalOf[twin] === normalOf[corner] && (!texcoords || uvOf[twin] === uvOf[corner])) {
      triangles[corner] = triangles[twin];
      continue;
    }
    if (isSmooth) lastSmoothCorner[vertex] = corner;
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * count + axis] = vertices[3 * vertex + axis];
      normals[3 * count + axis] = isSmooth ? smooth[normal + axis] : flat[axis];
      if (texcoords && axis < 2) uvs[2 * count + axis] = texcoords[2 * uvOf[corner] + axis];
    }
    triangles[corner] = count++;
  }
  return {
    positions: positions.slice(0, 3 * count),
    normals: normals.slice(0, 3 * count),
    uvs: texcoords && uvs.slice(0, 2 * count),
    triangles,
  };
}
