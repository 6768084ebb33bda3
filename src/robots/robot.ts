import type { Quat } from "../math/quaternion.ts";
import type { Vec3 } from "../math/vector.ts";

/** A robot bound to the ids of one compiled scene. */
export interface Robot {
  name: string;
  /** Whether each body is the robot's, by body id. */
  bodies: readonly boolean[];
  /** The body that `base_*` clauses read. */
  base: number;
  /** Its actuators, in the scene's order. */
  actuators: readonly number[];
  /** Joint ids, from the base outwards; empty where it has no arm. */
  armJoints: readonly number[];
  /** The home position of each of `armJoints`. */
  armHome?: readonly number[];
  /** The point between the fingers, in the frame of `body`. Its z axis points out of the hand. */
  tool?: { body: number; position: Vec3; quat: Quat };
  /** Where a weld to a mocap body moves the tool's body, `hand`: that body's row of `mocap_pos`, and the weld's id. */
  mocap?: { slot: number; weld: number; hand: number };
  gripper?: {
    /** One body for each finger; a finger includes the bodies below it. */
    fingers: readonly number[];
    /** What drives the fingers, with the controls that open and close them. */
    drives?: readonly { actuator: number; open: number; closed: number }[];
  };
  /** A differential drive: joint ids, and metres. */
  wheels?: { left: number; right: number; radius: number; track: number };
  /** Moves this robot, and nothing else, to its home pose, with controls that hold it there. */
  goHome(): void;
}
