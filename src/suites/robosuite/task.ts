import { areTouching, type Part } from "../../env/scene/part.ts";
import type { FileSource } from "../../files/file-source.ts";
import { tanh } from "../../math/portable.ts";
import { fromAxisAngle, type Quat } from "../../math/quaternion.ts";
import type { Rng } from "../../math/rng.ts";
import type { Vec3 } from "../../math/vector.ts";
import { ARMS, GRIPPER_PREFIX } from "../../robots/description/robosuite/arms.ts";
import type { Requirement } from "./goal.ts";
import type { Rig, SceneContents } from "./rig.ts";
import type { Sensors } from "./sensors.ts";
import type { Spot } from "./spots.ts";

/** A task in one compiled scene. */
export interface Rules {
  sensors: Sensors;
  success: Requirement[];
  /** The shaped reward, at scale 1. */
  reward(isSuccess: boolean): number;
  /** Edits the model for one episode, before `arrange`. */
  vary?(rng: Rng, options: Readonly<Record<string, unknown>>): void;
  arrange(rng: Rng): Spot[];
}

export interface RobosuiteTask {
  /** Of the robot's root. */
  base?: Vec3;
  /** Beyond `body_poses` and `qpos`. */
  resetOptions?: string[];
  loadContents(files: FileSource): Promise<SceneContents>;
  rules(rig: Rig): Rules;
}

/** From 1 at no distance towards 0. */
export function closeness(metres: number): number {
  return 1 - tanh(10 * metres);
}

export function drawYaw(rng: Rng, low = 0, high = 2 * Math.PI): Quat {
  return fromAxisAngle([0, 0, 1], rng.uniform(low, high));
}

export function padsOf(rig: Rig): Part[] {
  return ARMS[rig.arm].gripper.pads.map((pad) => rig.partOfGeoms([GRIPPER_PREFIX + pad]));
}

/** Whether both finger pads touch any of the things. */
export function graspOf(rig: Rig, ...things: string[]): () => boolean {
  const [pads, held] = [padsOf(rig), rig.partOf(...things)];
  return () => pads.every((pad) => areTouching(rig.physics, pad, held));
}
