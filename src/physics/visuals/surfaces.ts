import type { MjData, MjModel } from "@mujoco/mujoco";
import { conjugate, multiply, quatAt, rotate } from "../../math/quaternion.ts";
import { add, subtract, vec3At } from "../../math/vector.ts";
import { readAppearance, rowOf } from "./assets.ts";
import type { SurfaceVisual } from "./visuals.ts";

function uvsAt(texcoords: Float32Array, first: number, corners: ArrayLike<number>): Float32Array {
  return Float32Array.from(
    { length: 2 * corners.length },
    (_, n) => texcoords[2 * (first + corners[n >> 1]) + (n & 1)],
  );
}

function readFlex(model: MjModel, id: number): SurfaceVisual {
  const dimension: number = model.flex_dim[id];
  const isVolume = dimension === 3;
  const cornersPerElement = dimension === 1 ? 2 : 3;
  const start = isVolume ? model.flex_shelldataadr[id] : model.flex_elemdataadr[id];
  const end = start + cornersPerElement * (isVolume ? model.flex_shellnum[id] : model.flex_elemnum[id]);
  const corners = Uint32Array.from((isVolume ? model.flex_shell : model.flex_elem).subarray(start, end));
  const [firstUv, firstVertex] = [model.flex_texcoordadr[id], model.flex_vertadr[id]];
  const uvCorners = isVolume ? corners : model.flex_elemtexcoord.subarray(start, end);
  return {
    corners,
    cornersPerElement,
    uvs: firstUv < 0 ? undefined : uvsAt(model.flex_texcoord, firstUv, uvCorners),
    bodies: model.flex_vertbodyid.slice(firstVertex, firstVertex + model.flex_vertnum[id]),
    radius: model.flex_radius[id],
    group: model.flex_group[id],
    appearance: readAppearance(model, model.flex_matid[id], rowOf(model.flex_rgba, id, 4)),
  };
}

function readSkin(model: MjModel, id: number): SurfaceVisual {
  const start = 3 * model.skin_faceadr[id];
  const corners = Uint32Array.from(model.skin_face.subarray(start, start + 3 * model.skin_facenum[id]));
  const firstUv = model.skin_texcoordadr[id];
  return {
    corners,
    cornersPerElement: 3,
    uvs: firstUv < 0 ? undefined : uvsAt(model.skin_texcoord, firstUv, corners),
    bodies: new Int32Array(model.skin_vertnum[id]).fill(-1),
    radius: 0,
    group: model.skin_group[id],
    appearance: readAppearance(model, model.skin_matid[id], rowOf(model.skin_rgba, id, 4)),
  };
}

/** The flexes, then the skins. */
export function readSurfaces(model: MjModel): SurfaceVisual[] {
  return [
    ...Array.from({ length: model.nflex }, (_, id) => readFlex(model, id)),
    ...Array.from({ length: model.nskin }, (_, id) => readSkin(model, id)),
  ];
}

/** Each vertex is the weighted mean of where its bones would carry it. */
function skinVertices(model: MjModel, data: MjData, id: number): Float32Array {
  const vertices = new Float32Array(3 * model.skin_vertnum[id]);
  const rest: Float32Array = model.skin_vert.subarray(3 * model.skin_vertadr[id]);
  const { skin_bonevertid: vertexIds, skin_bonevertweight: weights } = model;
  const firstBone: number = model.skin_boneadr[id];
  for (let bone = firstBone; bone < firstBone + model.skin_bonenum[id]; bone++) {
    const body = model.skin_bonebodyid[bone];
    const turn = multiply(quatAt(data.xquat, body), conjugate(quatAt(model.skin_bonebindquat, bone)));
    const [origin, bound] = [vec3At(data.xpos, body), vec3At(model.skin_bonebindpos, bone)];
    const first: number = model.skin_bonevertadr[bone];
    const end = first + model.skin_bonevertnum[bone];
    for (let entry = first; entry < end; entry++) {
      const moved = add(origin, rotate(turn, subtract(vec3At(rest, vertexIds[entry]), bound)));
      for (let axis = 0; axis < 3; axis++) vertices[3 * vertexIds[entry] + axis] += weights[entry] * moved[axis];
    }
  }
  return vertices;
}

export function surfaceVertices(model: MjModel, data: MjData): Float32Array[] {
  return [
    ...Array.from({ length: model.nflex }, (_, id) => {
      const start = 3 * model.flex_vertadr[id];
      return Float32Array.from(data.flexvert_xpos.subarray(start, start + 3 * model.flex_vertnum[id]));
    }),
    ...Array.from({ length: model.nskin }, (_, id) => skinVertices(model, data, id)),
  ];
}
