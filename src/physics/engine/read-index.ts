import type { MjModel } from "@mujoco/mujoco";
import { decodeText } from "../../files/file-source.ts";
import { vec3At } from "../../math/vector.ts";
import {
  type ActuatorEntry,
  ADDED_ROBOT_MARK,
  type BodyEntry,
  type JointEntry,
  type SceneIndex,
} from "../scene-index.ts";
import { motorGainOf, servoOf, setpointOf } from "./read-servo.ts";

// The engine's enumerations, by value.
const JOINT_TYPES = ["free", "ball", "slide", "hinge"] as const;
const TRANSMISSION = { joint: 0, jointInParent: 1, tendon: 3, body: 5 };
const WRAP = { joint: 1, site: 3 };
const FILTER_PARENT = 1 << 10;
const QUATERNION_DATA = 3;
/** `mjSTAGE_ACC`. */
const ACCELERATION_STAGE = 3;

type Range = { range?: [low: number, high: number] };

export function readIndex(model: MjModel): SceneIndex {
  const text = Uint8Array.from(model.names as Int8Array);
  const names = (addresses: Int32Array): string[] =>
    Array.from(addresses, (start) => decodeText(text.subarray(start, text.indexOf(0, start))));

  const bodies: BodyEntry[] = [];
  for (const [id, name] of names(model.name_bodyadr).entries()) {
    const parent = model.body_parentid[id];
    const mocap = model.body_mocapid[id] >= 0;
    bodies.push({
      name,
      parent,
      movable: id > 0 && (mocap || model.body_jntnum[id] > 0 || bodies[parent].movable),
      mocap,
    });
  }
  const tendons = names(model.name_tendonadr);
  const paired = new Set<number>([...model.pair_geom1, ...model.pair_geom2]);

  return {
    timestep: model.opt.timestep,
    nq: model.nq,
    nv: model.nv,
    robotPrefixes: names(model.name_numericadr)
      .filter((name) => name.startsWith(ADDED_ROBOT_MARK))
      .map((name) => name.slice(ADDED_ROBOT_MARK.length)),
    parentsCollide: (model.opt.disableflags & FILTER_PARENT) !== 0,
    bodies,
    joints: names(model.name_jntadr).map(
      (name, id): JointEntry => ({
        name,
        type: JOINT_TYPES[model.jnt_type[id]],
        body: model.jnt_bodyid[id],
        qposAddress: model.jnt_qposadr[id],
        dofAddress: model.jnt_dofadr[id],
        ...rangeOf(model.jnt_limited, model.jnt_range, id),
      }),
    ),
    geoms: names(model.name_geomadr).map((name, id) => ({
      name,
      body: model.geom_bodyid[id],
      collides: model.geom_contype[id] !== 0 || model.geom_conaffinity[id] !== 0 || paired.has(id),
    })),
    sites: names(model.name_siteadr).map((name, id) => ({
      name,
      body: model.site_bodyid[id],
      position: vec3At(model.site_pos, id),
    })),
    actuators: names(model.name_actuatoradr).flatMap((name, id) => controlsOf(model, name, id, tendons)),
    sensors: names(model.name_sensoradr).map((name, id) => ({
      name,
      address: model.sensor_adr[id],
      size: model.sensor_dim[id],
      ...(model.sensor_datatype[id] === QUATERNION_DATA && { isQuaternion: true }),
      ...(model.sensor_needstage[id] === ACCELERATION_STAGE && { needsForces: true }),
    })),
    keyframes: names(model.name_keyadr).map((name) => ({ name })),
    cameras: names(model.name_camadr).map((name) => ({ name })),
    lights: names(model.name_lightadr).map((name) => ({ name })),
    materials: names(model.name_matadr).map((name) => ({ name })),
    textures: names(model.name_texadr).map((name) => ({ name })),
  };
}

function rangeOf(limited: Uint8Array, ranges: Float64Array, id: number): Range {
  return limited[id] ? { range: [ranges[2 * id], ranges[2 * id + 1]] } : {};
}

/** An actuator with several inputs gets an entry for each, so that an entry's place is its place in `ctrl`. */
function controlsOf(model: MjModel, name: string, id: number, tendons: string[]): ActuatorEntry[] {
  const type = model.actuator_trntype[id];
  const target = model.actuator_trnid[2 * id];
  const drivesJoint = type === TRANSMISSION.joint || type === TRANSMISSION.jointInParent;
  const count = model.actuator_ctrlnum[id];
  const servo = servoOf(model, id);
  const activations = { address: model.actuator_actadr[id], count: model.actuator_actnum[id] };
  const setpoint = setpointOf(model, id);
  const motorGain = count === 1 ? motorGainOf(model, id) : undefined;
  return Array.from({ length: count }, (_, input) => ({
    name: input === 0 || name === "" ? name : `${name}[${input}]`,
    body: drivesJoint ? model.jnt_bodyid[target] : bodyOf(model, type, target),
    ...(drivesJoint && { joint: target }),
    ...(type === TRANSMISSION.tendon && {
      tendon: { id: target, name: tendons[target] },
      tendonJoints: tendonJoints(model, target),
    }),
    ...rangeOf(model.actuator_ctrllimited, model.actuator_ctrlrange, model.actuator_ctrladr[id] + input),
    ...(input === 0 && servo && { servo }),
    ...(input === 0 && activations.count > 0 && { activations }),
    ...(input === 0 && setpoint && { setpoint }),
    ...(motorGain && { motorGain }),
  }));
}

function bodyOf(model: MjModel, transmission: number, target: number): number {
  if (transmission === TRANSMISSION.body) return target;
  if (transmission !== TRANSMISSION.tendon) return model.site_bodyid[target] ?? 0;
  const wrap = model.tendon_adr[target];
  const owners = model.wrap_type[wrap] === WRAP.joint ? model.jnt_bodyid : model.site_bodyid;
  return owners[model.wrap_objid[wrap]] ?? 0;
}

function tendonJoints(model: MjModel, tendon: number): { joint: number; coefficient: number }[] {
  return Array.from({ length: model.tendon_num[tendon] }, (_, offset) => model.tendon_adr[tendon] + offset)
    .filter((wrap) => model.wrap_type[wrap] === WRAP.joint)
    .map((wrap) => ({ joint: model.wrap_objid[wrap], coefficient: model.wrap_prm[wrap] }));
}
