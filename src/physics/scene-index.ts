import type { Vec3 } from "../math/vector.ts";

export interface BodyEntry {
  name: string;
  parent: number;
  /** Whether a joint of its own or of an ancestor, or a mocap ancestor, can move it. */
  movable: boolean;
  mocap: boolean;
}

export interface JointEntry {
  name: string;
  type: "free" | "ball" | "slide" | "hinge";
  body: number;
  qposAddress: number;
  dofAddress: number;
  /** Metres or radians; absent where unlimited. */
  range?: [low: number, high: number];
}

export interface GeomEntry {
  name: string;
  body: number;
  /** Whether its contact masks, or an explicit pair, let it touch anything. */
  collides: boolean;
}

export interface SiteEntry {
  name: string;
  body: number;
  /** In its body's frame. */
  position: Vec3;
}

/** The control that asks for a position or a velocity x is `scale` × x. */
export type Servo =
  /** `stiffness` is in N·m/rad or N/m. `lag`, kv over kp, is how many seconds it trails a moving target. */
  { kind: "position"; scale: number; stiffness: number; lag: number } | { kind: "velocity"; scale: number };

/** The addresses in each of the state's arrays that hold `scale` × the position aimed at. */
export type Setpoint = { scale: number } & Record<"ctrl" | "act" | "history", number[]>;

/** One element of `ctrl`. */
export interface ActuatorEntry {
  name: string;
  /** The joint that it drives directly, if any. */
  joint?: number;
  /** The body that it acts on: that of its joint, of its site, or of its tendon's first element. */
  body: number;
  /** The tendon that it drives, if any. */
  tendon?: { id: number; name: string };
  /** The joints of the fixed tendon that it drives, if any. */
  tendonJoints?: { joint: number; coefficient: number }[];
  range?: [low: number, high: number];
  /** Absent for a motor, a muscle and the like. */
  servo?: Servo;
  /** Of a plain motor: N·m or N for a control of 1. */
  motorGain?: number;
  /** Its part of `act`, if any. */
  activations?: { address: number; count: number };
  /** Of one that keeps the position that it aims at in more than a plain servo's `ctrl`, as a filtered servo does. */
  setpoint?: Setpoint;
}

export interface SensorEntry {
  name: string;
  address: number;
  size: number;
  isQuaternion?: boolean;
  /** Whether its reading needs the solver, as an accelerometer's does. */
  needsForces?: boolean;
}

/** A compiled scene's names and ranges, as plain data. An entry's place is its id; an unnamed one has the name "". */
export interface SceneIndex {
  /** Seconds. */
  timestep: number;
  nq: number;
  nv: number;
  /** What the names of each attached robot start with. A scene without one may use `ROBOT_PREFIX` itself. */
  robotPrefixes: string[];
  /** Whether the flag `filterparent` is off, so that a body can touch the one that it is jointed to. */
  parentsCollide?: boolean;
  bodies: BodyEntry[];
  joints: JointEntry[];
  geoms: GeomEntry[];
  sites: SiteEntry[];
  actuators: ActuatorEntry[];
  sensors: SensorEntry[];
  keyframes: { name: string }[];
  cameras: { name: string }[];
  lights: { name: string }[];
  /** These two are complete only where it was compiled with visuals. */
  materials: { name: string }[];
  textures: { name: string }[];
}

export type NamedKind =
  | "bodies"
  | "joints"
  | "geoms"
  | "sites"
  | "actuators"
  | "sensors"
  | "keyframes"
  | "cameras"
  | "lights"
  | "materials"
  | "textures";

/** What the names of the first robot that is added to a scene start with, so that they never clash with the scene's. */
export const ROBOT_PREFIX = "robot/";

/** With a robot's prefix, the name of a custom numeric that a scene gets along with that robot. */
export const ADDED_ROBOT_MARK = "benchwright added ";

/** The one resolver of names: as written, then as the added robot's, then as a LIBERO object's root body. */
export function findId(index: SceneIndex, kind: NamedKind, name: string): number | undefined {
  if (name === "") return undefined;
  for (const spelling of [name, ROBOT_PREFIX + name, ...(kind === "bodies" ? [`${name}_main`] : [])]) {
    const id = index[kind].findIndex((entry) => entry.name === spelling);
    if (id >= 0) return id;
  }
  return undefined;
}

/** Each name in the shortest spelling that finds it. */
export function namesOf(index: SceneIndex, kind: NamedKind): string[] {
  const names = new Set(index[kind].map((entry) => entry.name).filter((name) => name !== ""));
  return [...names].map((name) => {
    const short = name.startsWith(ROBOT_PREFIX) ? name.slice(ROBOT_PREFIX.length) : name;
    return names.has(short) ? name : short;
  });
}

/** Marks `root` and every body below it, by body id. */
export function subtreeOf(index: SceneIndex, root: number): boolean[] {
  const inside: boolean[] = [];
  // The engine numbers a parent before its children.
  for (const [id, body] of index.bodies.entries()) inside.push(id === root || (id > root && inside[body.parent]));
  return inside;
}

/** The prefix of the added robot that a name belongs to; nothing for the scene's own. */
export function ownerOf(index: SceneIndex, name: string): string | undefined {
  return index.robotPrefixes.find((prefix) => name.startsWith(prefix));
}

/** Marks the bodies of the added robot with this prefix or, without one, the scene's own, by body id. */
export function bodiesOwnedBy(index: SceneIndex, prefix: string | undefined): boolean[] {
  const owners: (string | undefined)[] = [];
  for (const { name, parent } of index.bodies) owners.push(owners[parent] ?? ownerOf(index, name));
  return owners.map((owner) => owner === prefix);
}

const JOINT_WIDTHS = {
  free: { qpos: 7, dof: 6 },
  ball: { qpos: 4, dof: 3 },
  slide: { qpos: 1, dof: 1 },
  hinge: { qpos: 1, dof: 1 },
};

/** How many numbers a joint has in `qpos` and in `qvel`. */
export function jointWidths(joint: JointEntry): { qpos: number; dof: number } {
  return JOINT_WIDTHS[joint.type];
}
