import { BenchwrightError } from "../../core/error.ts";
import { jointPosition } from "../../env/scene/placement.ts";
import { clamp } from "../../math/portable.ts";
import { type Quat, quatAt } from "../../math/quaternion.ts";
import { add, distance, scale, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { findId } from "../../physics/scene-index.ts";

type Kind = "bodies" | "sites" | "geoms" | "joints";

/** Metres between the claws of a gripper that counts as fully open. */
const WIDEST_OPENING = 0.1;
/** In `qpos` and `qvel` the arm's nine joints come first, except in the coffee scene. */
export const AFTER_ARM = 9;

/** A Meta-World scene by the names in its files. Positions are in the world frame. */
export class Scene {
  readonly #ids: Record<Kind, Map<string, number>> = {
    bodies: new Map(),
    sites: new Map(),
    geoms: new Map(),
    joints: new Map(),
  };

  constructor(readonly physics: Physics) {}

  id(kind: Kind, name: string): number {
    const known = this.#ids[kind].get(name);
    if (known !== undefined) return known;
    const id = findId(this.physics.index, kind, name);
    if (id === undefined)
      throw new BenchwrightError("unknown-name", `${this.physics.file} lacks "${name}" among its ${kind}.`);
    this.#ids[kind].set(name, id);
    return id;
  }

  body(name: string): Vec3 {
    return vec3At(this.physics.data.xpos, this.id("bodies", name));
  }

  site(name: string): Vec3 {
    return vec3At(this.physics.data.site_xpos, this.id("sites", name));
  }

  geom(name: string): Vec3 {
    return vec3At(this.physics.data.geom_xpos, this.id("geoms", name));
  }

  joint(name: string): number {
    return jointPosition(this.physics, this.id("joints", name));
  }

  bodyQuat(name: string): Quat {
    return quatAt(this.physics.data.xquat, this.id("bodies", name));
  }

  /** Midway between the fingertips. */
  tips(): Vec3 {
    return scale(add(this.site("rightEndEffector"), this.site("leftEndEffector")), 0.5);
  }

  /** From 0, shut, to 1. */
  opening(): number {
    return clamp(distance(this.body("rightclaw"), this.body("leftclaw")) / WIDEST_OPENING, 0, 1);
  }

  /**
   * Writes joint positions from `address` on, stops the velocities in the range `stopped`, and refreshes poses.
   * The two ranges do not always belong to the same joints, and episodes depend on that.
   */
  put(address: number, positions: readonly number[], stopped: readonly [from: number, to: number] = [0, 0]): void {
    this.physics.data.qpos.set(positions, address);
    this.physics.data.qvel.fill(0, ...stopped);
    this.physics.forward();
  }

  /** Moves the loose object, which keeps its orientation, and gives `position` back. */
  putObject(position: Vec3): Vec3 {
    this.put(AFTER_ARM, position, [AFTER_ARM, AFTER_ARM + 6]);
    return position;
  }

  /** Sets the fixture's one joint. */
  putJoint(position: number): void {
    this.put(AFTER_ARM, [position], [AFTER_ARM, AFTER_ARM + 1]);
  }
}
