import type { MjModel, MjvCamera, MjvOption, MjvPerturb, MjvScene } from "@mujoco/mujoco";
import { BenchwrightError } from "../../core/error.ts";
import { clamp } from "../../math/portable.ts";
import { scale, type Vec3, vec3At } from "../../math/vector.ts";
import type { Engine } from "../engine/engine.ts";
import { engineHandles } from "../engine/engine-physics.ts";
import { growthOf } from "../engine/resize.ts";
import type { Physics } from "../physics.ts";
import { readHeightField, readMesh, readTexture, rowOf, textureKind } from "./assets.ts";
import { OVERVIEW, OVERVIEW_DISTANCE, overviewPose } from "./overview.ts";
import { readView } from "./read-view.ts";
import { geomsAddress, readShapes, ropeTubes, type Shape } from "./shapes.ts";
import type { HeightFieldVisual, MeshVisual, Rgba, TextureVisual } from "./visuals.ts";

const [SPOT, DIRECTIONAL] = [0, 1];
const ORTHOGRAPHIC = 1;
/** A slack tendon hangs in at most so many pieces. */
const CATENARY_PIECES = 100;
/** A primitive has at most so many divisions each way, whatever the model asks. */
const FINEST = 256;

export interface Lamp {
  position: Vec3;
  direction: Vec3;
  ambient: Vec3;
  diffuse: Vec3;
  specular: Vec3;
  castsShadow: boolean;
  /** Absent where its rays are parallel. `cutoff` is half its opening, in degrees. */
  spot?: { cutoff: number; exponent: number; attenuation: Vec3 };
}

export interface Lens {
  position: Vec3;
  right: Vec3;
  up: Vec3;
  forward: Vec3;
  orthographic: boolean;
  /** Degrees; for an orthographic camera, the height of its view in metres. */
  fovy: number;
  /** Where it has a sensor, these replace `fovy`. All are in metres. */
  intrinsics?: { sensor: [number, number]; focal: [number, number]; principal: [number, number] };
}

/** What one camera has before it at one moment. */
export interface Moment {
  lens: Lens;
  lamps: Lamp[];
  shapes: Shape[];
}

/** The model's settings for drawing. Lengths are in metres. */
export interface DrawingSettings {
  near: number;
  far: number;
  slices: number;
  stacks: number;
  quads: number;
  /** `reach` is half the width of a directional light's map, and `scale` the share of a spot's cone that has one. */
  shadows: { size: number; reach: number; scale: number };
  /** `share` is that of the sky's radius. */
  haze: { share: number; rgba: Rgba };
  /** A texture. */
  sky?: number;
}

function readSettings(model: MjModel, file: string): DrawingSettings {
  const { extent } = model.stat;
  const { map, quality, rgba } = model.vis;
  const [near, far] = [map.znear * extent, map.zfar * extent];
  if (!(near > 0 && far > near && far < Infinity)) {
    const cause = `Cameras would see from ${near} m to ${far} m. In <visual><map>, znear must be above 0 and below zfar.`;
    throw new BenchwrightError("compile-error", `${file}: ${cause}`, { file });
  }
  return {
    near,
    far,
    slices: clamp(quality.numslices, 3, FINEST),
    stacks: clamp(quality.numstacks, 2, FINEST),
    quads: clamp(quality.numquads, 1, FINEST),
    shadows: { size: quality.shadowsize, reach: map.shadowclip * extent, scale: map.shadowscale },
    haze: { share: map.haze, rgba: rowOf(rgba.haze, 0, 4) },
    sky: Array.from({ length: model.ntex }, (_, id) => id).find((id) => textureKind(model, id) === "skybox"),
  };
}

/** What the engine's own renderer would be given to draw. It writes to nothing that the simulation reads. */
export class Sight {
  /** Equal for scenes of equal content. */
  readonly key: string;
  readonly settings: DrawingSettings;
  readonly #physics: Physics;
  readonly #engine: Engine;
  readonly #model: MjModel;
  readonly #scene: MjvScene;
  readonly #option: MjvOption;
  readonly #perturbation: MjvPerturb;
  readonly #camera: MjvCamera;
  readonly #overview: Lens;
  readonly #headlight: MjModel["vis"]["headlight"];
  readonly #geoms: number;

  constructor(physics: Physics) {
    const { engine, mujoco, model, key } = engineHandles(physics);
    const { ngeom, nsite, nflex, nskin, nwrap, ntendon, actuator_trntype: actuators } = model;
    this.key = key;
    this.settings = readSettings(model, physics.file);
    this.#physics = physics;
    this.#engine = engine;
    this.#model = model;
    const links = 2 * nwrap + CATENARY_PIECES * ntendon + 2 * actuators.length;
    this.#scene = new mujoco.MjvScene(model, ngeom + nsite + nflex + nskin + links + 1);
    this.#geoms = geomsAddress(this.#scene);
    this.#option = new mujoco.MjvOption();
    this.#perturbation = new mujoco.MjvPerturb();
    this.#camera = new mujoco.MjvCamera();
    const view = readView({ mujoco, model });
    this.#overview = { ...overviewPose(view), orthographic: false, fovy: view.fovy };
    // Only the free camera reads these.
    const { azimuth, elevation } = view;
    Object.assign(this.#camera, { azimuth, elevation, distance: OVERVIEW_DISTANCE * view.extent });
    this.#camera.lookat.set(view.center);
    this.#headlight = model.vis.headlight;
  }

  /** It takes the poses as they are, and the model's present cameras, lights, colours and materials. */
  see(camera: number): Moment {
    const { mujoco, model, data } = engineHandles(this.#physics);
    const scene = this.#scene;
    const categories = mujoco.mjtCatBit.mjCAT_STATIC.value | mujoco.mjtCatBit.mjCAT_DYNAMIC.value;
    this.#camera.type = mujoco.mjtCamera[camera === OVERVIEW ? "mjCAMERA_FREE" : "mjCAMERA_FIXED"].value;
    this.#camera.fixedcamid = camera;
    mujoco.mj_camlight(model, data);
    // Or an infinite plane would lie under the camera of the frame before.
    mujoco.mjv_updateCamera(model, data, this.#camera, scene);
    mujoco.mjv_updateScene(model, data, this.#option, this.#perturbation, this.#camera, categories, scene);

    let shapes = readShapes(this.#physics.data.xpos.buffer, this.#geoms, scene.ngeom);
    if (model.nflex > 0)
      shapes = shapes.flatMap((shape) =>
        shape.type === "flex" && model.flex_dim[shape.id] === 1 ? ropeTubes(model, scene, shape) : shape,
      );
    for (const shape of shapes) {
      // The engine gives the present size of all but a mesh.
      const growth = shape.type === "mesh" && shape.owner === "geom" ? growthOf(this.#physics, shape.id) : 1;
      if (growth !== 1) shape.rotation = shape.rotation.map((entry) => entry * growth);
    }
    const lens =
      camera === OVERVIEW
        ? this.#overview
        : readLens(model, vec3At(data.cam_xpos, camera), rowOf(data.cam_xmat, camera, 9), camera);
    return { lens, shapes, lamps: [...this.#headLamp(lens), ...readLamps(model, data.light_xpos, data.light_xdir)] };
  }

  #headLamp({ position, forward }: Lens): Lamp[] {
    const { active, ambient, diffuse, specular } = this.#headlight;
    const colours = { ambient: vec3At(ambient, 0), diffuse: vec3At(diffuse, 0), specular: vec3At(specular, 0) };
    return active ? [{ position, direction: forward, castsShadow: false, ...colours }] : [];
  }

  /** The body of each geom and of each site. */
  bodies(): { geom: Int32Array; site: Int32Array } {
    return { geom: this.#model.geom_bodyid.slice(), site: this.#model.site_bodyid.slice() };
  }

  mesh(id: number): MeshVisual {
    return readMesh(this.#model, id);
  }

  heightField(id: number): HeightFieldVisual {
    return readHeightField(this.#model, id);
  }

  texture(id: number, decodesSrgb: boolean): TextureVisual {
    return readTexture(this.#model, id, decodesSrgb);
  }

  /** A flex or a skin of the last moment that was seen, in the world frame. The arrays are views into the engine. */
  surface({ type, id, hasUvs }: Shape): MeshVisual {
    const [scene, model] = [this.#scene, this.#model];
    const part = (table: Float32Array, width: number, start: number, count: number): Float32Array =>
      table.subarray(width * start, width * (start + count));
    if (type === "flex") {
      const [start, count] = [3 * scene.flexfaceadr[id], 3 * scene.flexfaceused[id]];
      return {
        positions: part(scene.flexface, 3, start, count),
        normals: part(scene.flexnormal, 3, start, count),
        uvs: hasUvs ? part(scene.flextexcoord, 2, start, count) : undefined,
        triangles: Uint32Array.from({ length: count }, (_, corner) => corner),
      };
    }
    const [start, count] = [model.skin_vertadr[id], model.skin_vertnum[id]];
    return {
      positions: part(scene.skinvert, 3, start, count),
      normals: part(scene.skinnormal, 3, start, count),
      uvs: hasUvs ? part(model.skin_texcoord, 2, model.skin_texcoordadr[id], count) : undefined,
      triangles: Uint32Array.from(part(model.skin_face, 3, model.skin_faceadr[id], model.skin_facenum[id])),
    };
  }

  close(): void {
    if (this.#engine.trapped) return;
    for (const handle of [this.#scene, this.#option, this.#perturbation, this.#camera]) handle.delete();
  }
}

function readLens(model: MjModel, position: Vec3, rotation: number[], id: number): Lens {
  const [right, up, back] = [0, 1, 2].map((axis): Vec3 => [rotation[axis], rotation[3 + axis], rotation[6 + axis]]);
  const sensor = rowOf<[number, number]>(model.cam_sensorsize, id, 2);
  const pair = (half: number): [number, number] => rowOf(model.cam_intrinsic, 2 * id + half, 2);
  const orthographic = model.cam_projection[id] === ORTHOGRAPHIC;
  return {
    position,
    right,
    up,
    forward: scale(back, -1),
    orthographic,
    fovy: model.cam_fovy[id],
    intrinsics: sensor[1] && !orthographic ? { sensor, focal: pair(0), principal: pair(1) } : undefined,
  };
}

/** The engine's renderer ignores point lights and image lights. */
function readLamps(model: MjModel, positions: Float64Array, directions: Float64Array): Lamp[] {
  const { light_type: types, light_active: active, light_castshadow: castsShadow } = model;
  const { light_ambient: ambient, light_diffuse: diffuse, light_specular: specular } = model;
  const { light_cutoff: cutoff, light_exponent: exponent, light_attenuation: attenuation } = model;
  return Array.from(types as Int32Array).flatMap((type, id) => {
    if (!active[id] || (type !== SPOT && type !== DIRECTIONAL)) return [];
    return {
      position: vec3At(positions, id),
      direction: vec3At(directions, id),
      ambient: vec3At(ambient, id),
      diffuse: vec3At(diffuse, id),
      specular: vec3At(specular, id),
      castsShadow: castsShadow[id] !== 0,
      spot:
        type === SPOT
          ? { cutoff: cutoff[id], exponent: exponent[id], attenuation: vec3At(attenuation, id) }
          : undefined,
    };
  });
}
