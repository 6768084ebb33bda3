import { isRecord } from "../../core/values.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import type { Frame } from "../../env/scene/frame.ts";
import type { Part } from "../../env/scene/part.ts";
import { conjugate, multiply, quatAt, rotate } from "../../math/quaternion.ts";
import { subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { ConditionClause } from "../../policy/planner/clause-tree.ts";
import type { Interval } from "./formula.ts";

/** Conditions that read only the world poses or velocities of the frames that they name. */
const ON_FRAMES = new Set([
  ...["body_above_z", "body_below_z", "distance_less_than", "planar_distance_less_than", "inside_region", "body_on"],
  ...["body_inside", "particles_inside", "particles_spilled", "body_upright", "axis_aligned", "at_rest"],
]);
const ON_PARTS = new Set(["touching", "on_table"]);

export function isFrame(value: unknown): value is Frame {
  return isRecord(value) && typeof value.position === "function";
}

export function isPart(value: unknown): value is Part {
  return isRecord(value) && Array.isArray(value.geoms);
}

/** Equal for two frames that are the same point and axes of the same body, however they were named. */
export function frameKey(physics: Physics, frame: Frame): string {
  const inverse = conjugate(quatAt(physics.data.xquat, frame.body));
  const offset = rotate(inverse, subtract(frame.position(physics), vec3At(physics.data.xpos, frame.body)));
  return String([
    frame.body,
    ...[...offset, ...multiply(inverse, frame.quat(physics))].map((x) => Math.round(1e7 * x)),
  ]);
}

/** What no action can change: joints' ranges, and bodies without a joint. It learns their values from the starts. */
export class SceneLimits {
  readonly #physics: Physics;
  /** By body id: the nearest body at or above it that can move by itself, or 0. */
  readonly #carriers: number[] = [];
  readonly #ranges: (Interval | undefined)[];
  /** The verdicts seen of each condition that cannot change during an episode. */
  readonly #verdicts = new Map<ConditionClause, Set<boolean>>();
  /** The poses of the fixed bodies that have been the same on every start. */
  #landmarks: Map<number, string> | undefined;

  constructor({ physics, robots, clauses }: SimulatedEnv) {
    const { bodies, joints } = physics.index;
    const mobile = new Set(joints.map(({ body }) => body));
    // Of the mocap bodies, actions move only those that drag a robot's hand.
    for (const { mocap } of robots.flatMap(({ arms }) => arms))
      if (mocap) mobile.add(physics.model.body_mocapid.indexOf(mocap.slot));
    for (const clause of clauses)
      if (clause.kind === "term") for (const body of clause.happening?.changes ?? []) mobile.add(body);
    for (const [id, { parent }] of bodies.entries())
      this.#carriers.push(id === 0 || mobile.has(id) ? id : this.#carriers[parent]);
    this.#physics = physics;
    this.#ranges = joints.map(({ range }) => range);
    for (const clause of clauses)
      if (clause.kind === "condition" && this.#isFrozen(clause)) this.#verdicts.set(clause, new Set());
  }

  look(): void {
    const { index, data } = this.#physics;
    for (const [clause, seen] of this.#verdicts) seen.add(clause.holds());
    // A start may set a joint outside its range.
    for (const [joint, range] of this.#ranges.entries()) {
      const position = data.qpos[index.joints[joint].qposAddress];
      if (range) this.#ranges[joint] = [Math.min(range[0], position), Math.max(range[1], position)];
    }
    const poseOf = (body: number): string => String([vec3At(data.xpos, body), quatAt(data.xquat, body)]);
    this.#landmarks ??= new Map(this.#carriers.flatMap((carrier, body) => (carrier ? [] : [[body, poseOf(body)]])));
    for (const [body, pose] of this.#landmarks) if (pose !== poseOf(body)) this.#landmarks.delete(body);
  }

  rangeOf(joint: number): Interval | undefined {
    return this.#ranges[joint];
  }

  /** What the condition was on every start, where nothing can change it afterwards. */
  constantVerdict(clause: ConditionClause): boolean | undefined {
    const seen = this.#verdicts.get(clause);
    return seen?.size === 1 ? seen.has(true) : undefined;
  }

  /** Where the frame is in every episode, if it never moves. */
  placeOf(frame: Frame): Vec3 | undefined {
    return this.#landmarks?.has(frame.body) ? frame.position(this.#physics) : undefined;
  }

  #isFrozen({ call }: ConditionClause): boolean {
    if (!call || call.variants || !(ON_FRAMES.has(call.name) || ON_PARTS.has(call.name))) return false;
    const args = Object.values(call.args).flat();
    const bodies = [
      ...args.filter(isFrame).map(({ body }) => body),
      ...args.filter(isPart).flatMap(({ geoms }) => geoms.map((geom) => this.#physics.index.geoms[geom].body)),
    ];
    const carriers = new Set(bodies.map((body) => this.#carriers[body]));
    // Two things on one carrier keep their distance wherever it goes.
    const isRelative = call.name === "distance_less_than" || call.name === "touching";
    return carriers.size === 1 && (isRelative || carriers.has(0)) && call.args.require_contact !== true;
  }
}
