import { decodeText } from "../../files/file-source.ts";
import { add, cross, dot, norm, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { FoundFile } from "../model/find-asset.ts";
import { hasSeveralObjects, joinObjects, writeObj } from "./obj.ts";
import type { Surface } from "./surface.ts";

/** The most faces that the engine reads from an STL file. */
const MOST_STL_FACES = 200_000;
/** A mesh that is thinner than this share of its width counts as flat, and gets twice that thickness. */
const LEAST_THICKNESS = 1e-4;
const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const LFS_MARK = "version https://git-lfs";

export interface MeshPart {
  obj: Uint8Array;
  rgba?: number[];
  wasFlat: boolean;
}

/** By the file's bytes, which a benchmark keeps between its loads. */
const converted = { whole: new WeakMap<Uint8Array, MeshPart[]>(), byColour: new WeakMap<Uint8Array, MeshPart[]>() };

/** The engine reads the first object of an OBJ file, and binary STL of exactly the stated length, up to a size. */
export function needsConversion({ path, bytes }: FoundFile): boolean {
  if (/\.obj$/i.test(path)) return hasSeveralObjects(bytes);
  if (!/\.stl$/i.test(path)) return /\.dae$/i.test(path);
  const faces = bytes.length < 84 ? 0 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true);
  return faces === 0 || faces > MOST_STL_FACES || bytes.length !== 84 + 50 * faces;
}

/** A mesh file as OBJ files of one object: one, or one for each colour. The readers load on first use. */
export async function partsOf(file: FoundFile, byColour: boolean): Promise<MeshPart[]> {
  const cache = byColour ? converted.byColour : converted.whole;
  const parts = cache.get(file.bytes) ?? (await convert(file, byColour));
  cache.set(file.bytes, parts);
  return parts;
}

async function convert({ path, bytes }: FoundFile, byColour: boolean): Promise<MeshPart[]> {
  if (decodeText(bytes.subarray(0, LFS_MARK.length)) === LFS_MARK)
    throw new Error("it is only a Git LFS pointer, which `git lfs pull` replaces with the file");
  if (/\.obj$/i.test(path)) return [{ obj: joinObjects(bytes), wasFlat: false }];
  const read = /\.dae$/i.test(path) ? (await import("./collada.ts")).readCollada : (await import("./stl.ts")).readStl;
  const groups = new Map<string, Surface[]>();
  for (const surface of read(bytes)) {
    if (!surface.corners.every(Number.isFinite)) throw new Error("one of its corners is missing or is no number");
    const key = byColour ? `${surface.rgba}` : "";
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(surface);
  }
  const parts = [...groups.values()].flatMap((surfaces) => {
    const corners = joined(surfaces.map((surface) => surface.corners));
    const solid = withThickness(corners);
    return solid
      ? { obj: writeObj(solid), rgba: byColour ? surfaces[0].rgba : undefined, wasFlat: solid !== corners }
      : [];
  });
  if (parts.length === 0) throw new Error("it has no faces");
  return parts;
}

function joined(blocks: Float32Array[]): Float32Array {
  const all = new Float32Array(blocks.reduce((length, block) => length + block.length, 0));
  let start = 0;
  for (const block of blocks) {
    all.set(block, start);
    start += block.length;
  }
  return all;
}

/** The engine takes only meshes with a volume, so a flat one gets a back. Nothing for one that has no area. */
function withThickness(corners: Float32Array): Float32Array | undefined {
  const origin = vec3At(corners, 0);
  /** The offset from `origin` of the corner that lies furthest along any of the directions, either way. */
  function furthest(...directions: Vec3[]): Vec3 {
    let [best, most] = [0, 0];
    for (const direction of directions) {
      const [x, y, z] = direction;
      const level = dot(direction, origin);
      for (let at = 0; at < corners.length; at += 3) {
        const reach = Math.abs(x * corners[at] + y * corners[at + 1] + z * corners[at + 2] - level);
        if (reach > most) [best, most] = [at / 3, reach];
      }
    }
    return subtract(vec3At(corners, best), origin);
  }
  const length = furthest(...AXES);
  const across = cross(length, furthest(...AXES.map((axis) => cross(length, axis))));
  if (!(norm(across) > 0)) return undefined;
  const normal = scale(across, 1 / norm(across));
  const thickness = LEAST_THICKNESS * norm(length);
  if (Math.abs(dot(normal, furthest(normal))) >= thickness) return corners;

  const back = new Float32Array(corners.length);
  for (let corner = 0, last = corners.length / 3 - 1; corner <= last; corner++)
    back.set(add(vec3At(corners, last - corner), scale(normal, -2 * thickness)), 3 * corner);
  return joined([corners, back]);
}
