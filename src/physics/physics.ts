import type { Vec3 } from "../math/vector.ts";
import type { SceneNotes } from "./model/notes.ts";
import type { SceneIndex } from "./scene-index.ts";

/** The `mjData` arrays in use, under the engine's names. Add to the lists as needed. */
export const DATA_REALS = [
  "qpos",
  "qvel",
  "act",
  "history",
  "ctrl",
  "qacc",
  "qacc_warmstart",
  "qfrc_applied",
  "xfrc_applied",
  "qfrc_actuator",
  "qfrc_bias",
  "qfrc_gravcomp",
  "M",
  "mocap_pos",
  "mocap_quat",
  "xpos",
  "xquat",
  "xmat",
  "xipos",
  "xanchor",
  "xaxis",
  "site_xpos",
  "site_xmat",
  "geom_xpos",
  "geom_xmat",
  "subtree_com",
  "cdof",
  "cvel",
  "ten_length",
  "sensordata",
] as const;

/** The `mjModel` arrays in use. */
export const MODEL_REALS = [
  "qpos0",
  "body_pos",
  "body_quat",
  "body_mass",
  "body_invweight0",
  "body_inertia",
  "body_ipos",
  "jnt_pos",
  "actuator_gainprm",
  "actuator_biasprm",
  "site_pos",
  "site_quat",
  "site_size",
  "geom_pos",
  "geom_size",
  "geom_aabb",
  "geom_rbound",
  "geom_friction",
  "dof_damping",
  "eq_data",
  "key_qpos",
  "key_qvel",
  "key_act",
  "key_ctrl",
  "cam_pos",
  "cam_quat",
  "cam_fovy",
  "cam_pos0",
  "cam_poscom0",
  "cam_mat0",
  "light_pos",
  "light_dir",
  "light_pos0",
  "light_poscom0",
  "light_dir0",
] as const;
export const MODEL_FLOATS = ["geom_rgba", "mat_rgba", "light_diffuse", "light_specular", "cam_sensorsize"] as const;
export const MODEL_INTEGERS = [
  "eq_type",
  "eq_obj1id",
  "eq_obj2id",
  "body_rootid",
  "body_weldid",
  "body_mocapid",
  "body_dofadr",
  "body_bvhadr",
  "actuator_ctrladr",
  "actuator_gaintype",
  "actuator_biastype",
  "body_dofnum",
  "dof_parentid",
  "geom_bodyid",
  "geom_type",
  "M_rowadr",
  "M_rownnz",
  "M_colind",
  "geom_contype",
  "geom_conaffinity",
  "geom_priority",
  "exclude_signature",
  "pair_geom1",
  "pair_geom2",
  "cam_bodyid",
  "cam_mode",
  "light_mode",
  "geom_matid",
  "mat_texid",
] as const;

/** Views into the engine's heap. Read the property at each use: a kept array goes dead when the heap grows. */
export type DataViews = { readonly [Name in (typeof DATA_REALS)[number]]: Float64Array } & {
  /** `sensordata` without the cost of the solver. A sensor that `needsForces` is not current in it. */
  readonly motionSensordata: Float64Array;
};
export type ModelViews = { readonly [Name in (typeof MODEL_REALS)[number]]: Float64Array } & {
  readonly [Name in (typeof MODEL_INTEGERS)[number]]: Int32Array;
} & { readonly [Name in (typeof MODEL_FLOATS)[number]]: Float32Array };

/** The contacts of the last forward pass, read in place. */
export interface Contacts {
  readonly count: number;
  /** Whether the solver receives it (`exclude` is 0). Only such a contact is a touch. */
  isActive(contact: number): boolean;
  /** −1 for a flex. */
  geom(contact: number, side: 0 | 1): number;
  /** Metres; negative where the geoms overlap. */
  distance(contact: number): number;
  position(contact: number): Vec3;
  /** Points from side 0 to side 1. */
  normal(contact: number): Vec3;
  /** Newtons along the normal; 0 for one that is not active. */
  normalForce(contact: number): number;
}

/** One place where two geoms touch, as `Contacts` describes it. */
export interface ContactPoint {
  distance: number;
  position: Vec3;
  normal: Vec3;
}

/** Gives the points at which the geoms `a` and `b` are to touch, in place of those that the engine found. */
export type ContactRule = (a: number, b: number, found: ContactPoint[]) => readonly ContactPoint[];

/** The integration state with the episode's memory. */
export type Snapshot = Float64Array;

/**
 * One compiled scene with one state. Failures are `BenchwrightError`s that name the scene's file: `diverged`,
 * `arena-overflow` or `engine`. After any of them, `reset` makes it usable again, unless the engine itself crashed:
 * then the next load gets a new one.
 */
export interface Physics {
  readonly file: string;
  readonly index: SceneIndex;
  readonly notes: SceneNotes;
  readonly data: DataViews;
  readonly model: ModelViews;
  /** A copy of `model` as it was compiled. */
  readonly compiled: ModelViews;
  readonly contacts: Contacts;

  /** Back to a fresh compile: edits of `model` are undone, the state is the default one, the memory is zero. */
  reset(): void;
  /** The engine's own `mj_resetData`: edits of `model` and the memory stay. */
  resetData(): void;
  /** Adopts a keyframe's state. That of an added robot moves only the robot, and the scene's only the scene. */
  applyKeyframe(keyframe: number): void;
  /** Recomputes the constants that depend on masses, after an edit of `model`. The state stays. */
  updateConstants(): void;
  /** Makes poses, velocities, contacts and sensors current. It never alters the trajectory. */
  forward(): void;
  /**
   * As `forward`, between the steps of an episode: what lies beyond poses is computed when it is first read, and the
   * next step reuses it. So an edit of `model` that bears on the motion must be followed by `forward`.
   */
  forwardOnDemand(): void;
  /** Makes poses alone current, which costs far less. */
  updatePoses(): void;
  /** Takes `count` physics steps. Poses lag by one until `forward`. `afterEach` sees the contacts of each step. */
  step(count: number, afterEach?: (taken: number) => void): void;
  /**
   * As `step`, but calls `control` within each step, once poses, `M` and `qfrc_bias` are current and before `ctrl`
   * is read. The engine cannot split an RK4 step, and takes an Euler step in its place.
   */
  stepWithControl(count: number, control: () => void, afterEach?: (taken: number) => void): void;
  /** For `control` to call: this physics step takes its contacts from `rule`. */
  reviseContacts(rule: ContactRule): void;

  /**
   * The Jacobian of a world point fixed to `body`: three rows of translation, then three of rotation, `nv` wide.
   * The next call overwrites it.
   */
  jacobian(body: number, point: Vec3): Float64Array;
  /** The smallest signed distance between two geoms, in metres, or `limit` where it is larger. */
  geomDistance(a: number, b: number, limit: number): number;
  /** The z of the first fixed, colliding geom straight below `point`, or 0 where there is none. */
  groundHeight(point: Vec3): number;

  /**
   * Numbers that last one episode, such as a controller's target or the counter of a `hold`. `reset` zeroes them and
   * snapshots include them, so nothing else may keep state between steps.
   */
  allocateMemory(length: number): Float64Array;
  /** Runs `build`, whose calls of `allocateMemory` get `blocks` in turn. What it lacks is allocated and added to it. */
  withMemory<Built>(blocks: Float64Array[], build: () => Built): Built;
  /** Valid within the episode: edits of `model` are not included. */
  save(): Snapshot;
  /** Gives what puts `model` back to how it is now. Both compute its constants again, so both leave the same bits. */
  saveModel(): () => void;
  /** Continues bit for bit as the saved run would, with poses current. */
  restore(snapshot: Snapshot): void;

  close(): void;
}
