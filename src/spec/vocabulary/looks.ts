// The draws of `init_state` that change only what cameras see.

import { BenchwrightError } from "../../core/error.ts";
import { isRecord } from "../../core/values.ts";
import type { Stage } from "../../env/stage.ts";
import { conjugate, fromRotationVector, multiply, type Quat, quatAt, rotate } from "../../math/quaternion.ts";
import { createRng, type Rng } from "../../math/rng.ts";
import { add, scale, type Vec3, vec3At } from "../../math/vector.ts";
import { subtreeOf } from "../../physics/scene-index.ts";
import { FOVY } from "./cameras.ts";
import { type Declaration, declarer, type StartStep, type ValueType } from "./declaration.ts";
import { list, name, names, number, optional, vector, withDefault } from "./value-type.ts";

/** `mat_texid` has a row of `mjNTEXROLE` for each material, and the colours are at `mjTEXROLE_RGB`. */
const [TEXTURE_ROLES, COLOUR_ROLE] = [10, 1];
/** The modes of a camera or a light from `mjCAMLIGHT_TARGETBODY` on aim it at a body. */
const FIRST_AIMED_MODE = 3;

const declare = declarer<StartStep>();
const shift = withDefault(0, number("m", "The most that it moves along each axis, either way.", { min: 0, max: 1000 }));
const turn = withDefault(0, number("rad", "The most that it turns about each axis, either way.", { min: 0, max: 3.2 }));

function range(of: ValueType<number>, desc: string): ValueType<number[] | undefined> {
  return optional(list(of, desc, { length: 2 }));
}

function within(rng: Rng, most: number): Vec3 {
  return [rng.uniform(-most, most), rng.uniform(-most, most), rng.uniform(-most, most)];
}

function turnWithin(rng: Rng, most: number): Quat {
  return fromRotationVector(within(rng, most));
}

/** What tracks a body is placed by the arrays that end in 0, and anything else by the plain ones. So a draw edits all. */
function move(tables: readonly Float64Array[], row: number, by: Vec3): void {
  for (const table of tables) table.set(add(vec3At(table, row), by), 3 * row);
}

function requireTurnable(noun: string, mode: number, turn: number): void {
  if (turn > 0 && mode >= FIRST_AIMED_MODE)
    throw new BenchwrightError("bad-value", `This ${noun} aims at its target, so turn would do nothing. Use shift.`);
}

/** Each has a generator of its own, so that adding one leaves the rest of a start as it was. */
function lookStep({ episode }: Stage, subject: string, apply: (rng: Rng) => void): StartStep {
  return { apply: () => apply(createRng(episode.seed, `look of ${subject}`)) };
}

export const LOOK_DRAWS: readonly Declaration<StartStep>[] = [
  declare({
    name: "camera",
    desc: "Moves and turns a camera evenly about its place, and draws its angle of view.",
    args: { camera: name("camera", "The camera."), shift, turn, fovy: range(FOVY, "The range of its `fovy`.") },
    build({ camera, shift, turn, fovy }, stage) {
      const { cam_mode, cam_sensorsize } = stage.physics.model;
      requireTurnable("camera", cam_mode[camera], turn);
      if (fovy && cam_sensorsize[2 * camera + 1] > 0)
        throw new BenchwrightError("bad-value", "This camera's sensorsize sets its view, so fovy would do nothing.");
      return lookStep(stage, `camera ${camera}`, (rng) => {
        const { cam_pos, cam_pos0, cam_poscom0, cam_quat, cam_mat0, cam_fovy } = stage.physics.model;
        move([cam_pos, cam_pos0, cam_poscom0], camera, within(rng, shift));
        const turned = turnWithin(rng, turn);
        cam_quat.set(multiply(quatAt(cam_quat, camera), turned), 4 * camera);
        for (let row = 3 * camera; row < 3 * camera + 3; row++)
          cam_mat0.set(rotate(conjugate(turned), vec3At(cam_mat0, row)), 3 * row);
        if (fovy) cam_fovy[camera] = rng.uniform(fovy[0], fovy[1]);
      });
    },
  }),
  declare({
    name: "light",
    desc: "Moves and turns a light evenly about its place, and draws its brightness.",
    args: {
      light: name("light", "The light."),
      shift,
      turn,
      brightness: range(number("", "A factor.", { min: 0, max: 100 }), "The range of a factor on its light."),
    },
    build({ light, shift, turn, brightness }, stage) {
      requireTurnable("light", stage.physics.model.light_mode[light], turn);
      return lookStep(stage, `light ${light}`, (rng) => {
        const { model } = stage.physics;
        move([model.light_pos, model.light_pos0, model.light_poscom0], light, within(rng, shift));
        const turned = turnWithin(rng, turn);
        for (const directions of [model.light_dir, model.light_dir0])
          directions.set(rotate(turned, vec3At(directions, light)), 3 * light);
        const factor = brightness ? rng.uniform(brightness[0], brightness[1]) : 1;
        for (const colours of [model.light_diffuse, model.light_specular])
          colours.set(scale(vec3At(colours, light), factor), 3 * light);
      });
    },
  }),
  declare({
    name: "colour",
    desc: "Gives the geoms of a body, or of a material, one colour. Red, green and blue are each drawn evenly.",
    args: {
      body: optional(name("body", "A body, with those below it.")),
      material: optional(name("material", "A material.")),
      low: withDefault([0, 0, 0], vector("", "The least red, green and blue.", { min: 0, max: 1 })),
      high: withDefault([1, 1, 1], vector("", "The greatest red, green and blue.", { min: 0, max: 1 })),
    },
    check: ({ body, material }) =>
      (body === undefined) === (material === undefined)
        ? {
            code: body === undefined ? "missing-key" : "conflicting-keys",
            message: "Name exactly one of body, material.",
          }
        : undefined,
    build({ body, material, low, high }, stage) {
      const { physics } = stage;
      const { geom_matid, geom_rgba, mat_rgba } = physics.model;
      const inside = body === undefined ? undefined : subtreeOf(physics.index, body);
      const geoms = physics.index.geoms.flatMap((geom, id) =>
        (inside?.[geom.body] ?? geom_matid[id] === material) ? [id] : [],
      );
      // A geom's own colour goes before its material's unless it is the default grey, so it must bring the opacity.
      const opacities = geoms.map((geom) => {
        const isDefault = String(geom_rgba.subarray(4 * geom, 4 * geom + 4)) === "0.5,0.5,0.5,1";
        return isDefault && geom_matid[geom] >= 0 ? mat_rgba[4 * geom_matid[geom] + 3] : geom_rgba[4 * geom + 3];
      });
      return lookStep(stage, `body ${body} or material ${material}`, (rng) => {
        const colour = low.map((least, channel) => rng.uniform(least, high[channel]));
        for (const [at, geom] of geoms.entries()) physics.model.geom_rgba.set([...colour, opacities[at]], 4 * geom);
      });
    },
  }),
  declare({
    name: "texture",
    desc: "Gives a material one of the scene's textures.",
    args: {
      material: name("material", "The material."),
      textures: names("texture", "Each is as likely as the others."),
    },
    build: ({ material, textures }, stage) =>
      lookStep(stage, `material ${material}`, (rng) => {
        stage.physics.model.mat_texid[TEXTURE_ROLES * material + COLOUR_ROLE] = textures[rng.integer(textures.length)];
      }),
  }),
];

/** Of a spec as it is written. Without visuals, its scene would lack the materials and textures that it names. */
export function drawsLooks({ init_state }: Record<string, unknown>): boolean {
  const types = Array.isArray(init_state)
    ? init_state.map((step) => isRecord(step?.randomize) && step.randomize.type)
    : [];
  return LOOK_DRAWS.some(({ name }) => types.includes(name));
}
