import type { MjModel } from "@mujoco/mujoco";
import { decodeText } from "../files/file-source.ts";
import { vec3At } from "../math/vector.ts";
import {
  type ActuatorEntry,
  ADDED_ROBOT_MARK,
  type BodyEntry,
  type JointEntry,
  type SceneIndex,
  type Servo,
} from "./scene-index.ts";

// The engine's enumerations, by value.
const JOINT_TYPES = ["free", "ball", "slide", "hinge"] as const;
const TRANSMISSION = { joint: 0, jointInParent: 1, tendon: 3, body: 5 };
const WRAP = { joint: 1, site: 3 };
const FILTER_PARENT = 1 << 10;
const FIXED_GAIN = 0;
const AFFINE_BIAS = 1;
const FILTER_DYNAMICS = [0, 2, 3];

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
  const paired = new Set<number>([...model.pair_geom1, ...model.pair_geom2]);

  return {
    timestep: model.opt.timestep,
    nq: model.nq,
    nv: model.nv,
    hasAddedRobot: names(model.name_numericadr).includes(ADDED_ROBOT_MARK),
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
    actuators: names(model.name_actuatoradr).flatMap((name, id) => controlsOf(model, name, id)),
    sensors: names(model.name_sensoradr).map((name, id) => ({
      name,
      address: model.sensor_adr[id],
      size: model.sensor_dim[id],
    })),
    keyframes: names(model.name_keyadr).map((name) => ({ name })),
    cameras: names(model.name_camadr).map((name) => ({ name })),
  };
}

function rangeOf(limited: Uint8Array, ranges: Float64Array, id: number): Range {
  return limited[id] ? { range: [ranges[2 * id], ranges[2 * id + 1]] } : {};
}

/** An actuator with several inputs gets an entry for each, so that an entry's place is its place in `ctrl`. */
function controlsOf(model: MjModel, name: string, id: number): ActuatorEntry[] {
  const type = model.actuator_trntype[id];
  const target = model.actuator_trnid[2 * id];
  const drivesJoint = type === TRANSMISSION.joint || type === TRANSMISSION.jointInParent;
  const count = model.actuator_ctrlnum[id];
  const servo = count === 1 ? servoOf(model, id) : undefined;
  const motorGain = count === 1 ? motorGainOf(model, id) : undefined;
  return Array.from({ length: count }, (_, input) => ({
    name: input === 0 || name === "" ? name : `${name}[${input}]`,
    body: drivesJoint ? model.jnt_bodyid[target] : bodyOf(model, type, target),
    ...(drivesJoint && { joint: target }),
    ...(type === TRANSMISSION.tendon && { tendonJoints: tendonJoints(model, target) }),
    ...rangeOf(model.actuator_ctrllimited, model.actuator_ctrlrange, model.actuator_ctrladr[id] + input),
    ...(servo && { servo }),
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

function motorGainOf(model: MjModel, id: number): number | undefined {
  if (model.actuator_gaintype[id] !== FIXED_GAIN || model.actuator_biastype[id] || model.actuator_dyntype[id])
    return undefined;
  const gain = model.actuator_gainprm[(model.actuator_gainprm.length / model.nactuator) * id];
  return gain * model.actuator_gear[6 * model.actuator_outadr[id]] || undefined;
}

function servoOf(model: MjModel, id: number): Servo | undefined {
  if (model.actuator_gaintype[id] !== FIXED_GAIN || model.actuator_biastype[id] !== AFFINE_BIAS) return undefined;
  if (!FILTER_DYNAMICS.includes(model.actuator_dyntype[id])) return undefined;
  const width = model.actuator_gainprm.length / model.nactuator;
  const gain = model.actuator_gainprm[width * id];
  const [, position, velocity] = model.actuator_biasprm.subarray(width * id);
  const gear = model.actuator_gear[6 * model.actuator_outadr[id]];
  if (gain === 0 || gear === 0 || (position >= 0 && velocity >= 0)) return undefined;
  return position < 0
    ? {
        kind: "position",
        scale: (-position * gear) / gain,
        stiffness: -position * gear * gear,
        lag: velocity / position,
      }
    : { kind: "velocity", scale: (-velocity * gear) / gain };
}
