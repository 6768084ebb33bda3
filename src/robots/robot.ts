import type { Quat } from "../math/quaternion.ts";
import type { Vec3 } from "../math/vector.ts";

/** The point between the fingers, in the frame of `body`. Its z axis points out of the hand. */
export interface Tool {
  body: number;
  position: Vec3;
  quat: Quat;
}

/** A weld to a mocap body that moves the tool's body, `hand`: that body's row of `mocap_pos`, and the weld's id. */
export interface Mocap {
  slot: number;
  weld: number;
  hand: number;
}

export interface Arm {
  name: string;
  /** Joint ids, from the base outwards. Empty for a tool that is fixed to the base. */
  joints: readonly number[];
  /** The home position of each of `joints`. */
  home: readonly number[];
  tool?: Tool;
  mocap?: Mocap;
  gripper?: Gripper;
}

export interface Gripper {
  name: string;
  /** One body for each finger; a finger includes the bodies below it. */
  fingers: readonly number[];
  /** What the fingers of a hand may press a thing against. */
  palm?: number;
  /** What drives the fingers, with the controls that open and close them. A hand has none: each joint has its own. */
  drives: readonly { actuator: number; open: number; closed: number }[];
}

/** A robot bound to the ids of one compiled scene. */
export interface Robot {
  /** Which robot it is, such as `arm7`. */
  name: string;
  /** What clauses call it in this scene. That of a spec's one robot is `robot`. */
  role: string;
  /** Whether each body is the robot's, by body id. */
  bodies: readonly boolean[];
  /** The body that `base_*` clauses read. */
  base: number;
  /** Its actuators, in the scene's order. */
  actuators: readonly number[];
  arms: readonly Arm[];
  /** Those of its arms first. */
  grippers: readonly Gripper[];
  /** A differential drive: joint ids, and metres. */
  wheels?: { left: number; right: number; radius: number; track: number };
  /** Moves this robot, and nothing else, to its home pose, with controls that hold it there. */
  goHome(): void;
}

export const FIRST_ROLE = "robot";
/** The name of an arm that its robot file gives none. */
export const ONLY_ARM = "arm";
/** Every robot answers to these. */
export const COMMON_WORDS: readonly string[] = [FIRST_ROLE, ONLY_ARM, "gripper", "tool", "base"];

/** Why a role, an arm or a gripper cannot have this name. */
export function nameFault(name: string): string | undefined {
  if (COMMON_WORDS.includes(name)) return `"${name}" already has a meaning for every robot. Choose another name.`;
  return /^\p{L}[\p{L}\p{N}_-]*$/u.test(name) ? undefined : "A name is a letter, then letters, digits, _ or -.";
}
