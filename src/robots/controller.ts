/** A box of numbers. `low` and `high` have one entry for each element, infinite where it is unbounded. */
export interface Space {
  name: string;
  dtype: "float64" | "float32" | "int32" | "int64" | "uint8" | "bool";
  shape: number[];
  low: number[];
  high: number[];
  /** A choice among the whole numbers from `low` to `high`. */
  discrete?: boolean;
  /** What each element means, where they differ. */
  labels?: string[];
}

/** The spec's `action`, with its defaults filled in. */
export type ControllerConfig =
  /** ctrl = offset + scale × action, for each actuator of the scene. The offset is a keyframe's pose, or 0. */
  | { type: "actuators"; scale: number; offset?: number }
  /** A target for each arm joint, then the gripper. With `max_delta` (rad or m a step), a change in [−1, 1] instead. */
  | { type: "joint_targets"; max_delta?: number }
  /** Motion of the tool in the world's axes, in [−1, 1]: x, y, z, then 0, 1 or 3 turns, then the gripper. */
  | { type: "end_effector"; max_move: number; max_turn: number; rotation: "fixed" | "yaw" | "full" }
  /** The same motion with three turns, made with joint torques. `stiffness` is in 1/s². */
  | { type: "osc_pose"; max_move: number; max_turn: number; stiffness: number }
  /** Forward speed and rate of turn of a wheeled base, in [−1, 1]. */
  | { type: "base_velocity"; max_speed: number; max_turn_rate: number };

/** Turns actions into motion. A gripper's number is +1 to close and −1 to open. */
export interface Controller {
  readonly space: Space;
  /** Called once the episode's start is set and poses are current. */
  start(): void;
  /** Advances one control period. `action` is finite and inside `space`. `afterEach` goes to `Physics.step`. */
  step(action: Float64Array, afterEach?: () => void): void;
}
