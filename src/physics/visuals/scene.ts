import type { MjModel } from "@mujoco/mujoco";
import { vec3At } from "../../math/vector.ts";
import { engineHandles } from "../engine/engine-physics.ts";
import type { Physics } from "../physics.ts";
import { ROBOT_PREFIX, type SceneIndex } from "../scene-index.ts";
import { readAppearance, readHeightField, readMesh, readTexture, rowOf, textureKind } from "./assets.ts";
import { readView } from "./read-view.ts";
import { readSurfaces } from "./surfaces.ts";
import { type LightVisual, type SceneVisuals, SOLID_TYPES, type SolidVisual } from "./visuals.ts";

const LIGHT_TYPES = ["spot", "directional", "point", "image"] as const;
const ORTHOGRAPHIC = 1;

function each<Item>(length: number, read: (id: number) => Item): Item[] {
  return Array.from({ length }, (_, id) => read(id));
}

function readSolid(model: MjModel, index: SceneIndex, kind: "geom" | "site", id: number): SolidVisual {
  const isSite = kind === "site";
  return {
    isSite,
    type: SOLID_TYPES[model[`${kind}_type`][id]],
    size: vec3At(model[`${kind}_size`], id),
    asset: model[`${kind}_dataid`][id],
    body: model[`${kind}_bodyid`][id],
    group: model[`${kind}_group`][id],
    collides: !isSite && index.geoms[id].collides,
    castsShadow: !isSite && model.geom_castshadow[id] !== 0,
    appearance: readAppearance(model, model[`${kind}_matid`][id], rowOf(model[`${kind}_rgba`], id, 4)),
  };
}

function readLight(model: MjModel, id: number): LightVisual {
  return {
    type: LIGHT_TYPES[model.light_type[id]],
    active: model.light_active[id] !== 0,
    castsShadow: model.light_castshadow[id] !== 0,
    ambient: vec3At(model.light_ambient, id),
    diffuse: vec3At(model.light_diffuse, id),
    cutoff: model.light_cutoff[id],
    exponent: model.light_exponent[id],
  };
}

/** A name as a spec would write it. */
function shortName(name: string, all: ReadonlySet<string>): string {
  const short = name.slice(ROBOT_PREFIX.length);
  return name.startsWith(ROBOT_PREFIX) && !all.has(short) ? short : name;
}

/** `key` is equal for scenes of equal content. */
export function sceneFacts(physics: Physics): { key: string; heapBytes: number } {
  return { key: engineHandles(physics).key, heapBytes: physics.data.xpos.buffer.byteLength };
}

/** Copies what is seen out of the engine, as plain data for another thread. */
export function describeScene(physics: Physics): SceneVisuals {
  const { mujoco, model } = engineHandles(physics);
  const { index } = physics;
  const { stat, vis } = model;
  const { headlight } = vis;
  const solids = [
    ...each(model.ngeom, (id) => readSolid(model, index, "geom", id)),
    ...each(model.nsite, (id) => readSolid(model, index, "site", id)),
  ];
  const surfaces = readSurfaces(model);
  const worn = new Set([...solids, ...surfaces].map(({ appearance }) => appearance.texture?.id));
  const bodyNames = new Set(index.bodies.map(({ name }) => name));
  return {
    solids,
    surfaces,
    meshes: each(model.nmesh, (id) => readMesh(model, id)),
    heightFields: each(model.nhfield, (id) => readHeightField(model, id)),
    textures: each(model.ntex, (id) =>
      worn.has(id) || textureKind(model, id) === "skybox" ? readTexture(model, id) : undefined,
    ),
    lights: each(model.nlight, (id) => readLight(model, id)),
    headlight: headlight.active
      ? { ambient: vec3At(headlight.ambient, 0), diffuse: vec3At(headlight.diffuse, 0) }
      : { ambient: [0, 0, 0], diffuse: [0, 0, 0] },
    cameras: index.cameras.map(({ name }, id) => ({
      name,
      orthographic: model.cam_projection[id] === ORTHOGRAPHIC,
      fovy: model.cam_fovy[id],
    })),
    bodies: index.bodies.map(({ name, movable }, id) => ({
      name: shortName(name, bodyNames),
      movable,
      root: model.body_rootid[id],
    })),
    view: readView({ mujoco, model }),
    meanSize: stat.meansize,
  };
}
