// What a start or an event can set or draw, beside a body's pose.

import { BenchwrightError } from "../../core/error.ts";
import { type Motion, motionOf, setMotion, whyUnmoved } from "../../env/scene/motion.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import { jointPosition, placeJoint } from "../../env/scene/placement.ts";
import { clamp } from "../../math/portable.ts";
import { fromRotationVector, multiply, type Quat, quatAt, toRotationVector } from "../../math/quaternion.ts";
import { norm, scale, type Vec3, vec3At } from "../../math/vector.ts";
import { gainFactor, hasPlainGain, setGainFactor } from "../../physics/engine/gain.ts";
import { bodyGrowth, resizeBody, whyNotResizable } from "../../physics/engine/resize.ts";
import type { Physics } from "../../physics/physics.ts";
import type { JointEntry } from "../../physics/scene-index.ts";
import { cannotTouch } from "./conditions/contact.ts";
import type { ArgumentFault, Bound } from "./declaration.ts";
import { either, name, names, optional } from "./value-type.ts";

const GAIN = "An actuator, or several, each on its own: a factor on its force, and so on kp and kv.";

/** Those that are in the model, not in the state. */
export const MODEL_TARGETS = {
  mass: optional(name("body", "This body's mass, in kg. Its inertia follows.")),
  friction: optional(name("part", "The sliding friction of this body's geoms, or of this geom.")),
  damping: optional(name("joint", "This joint's damping.")),
  gain: optional(either(name("actuator", GAIN), names("actuator", GAIN))),
  size: optional(name("body", "A factor on this body's size. It keeps its density, so its mass and inertia follow.")),
};

export const TARGETS = {
  joint: optional(name("joint", "This joint's position, in m or rad.")),
  joints: optional(names("joint", "Each of these joints' positions on its own.")),
  joint_velocities: optional(names("joint", "Each of these joints' velocities on its own, in m/s or rad/s.")),
  ball: optional(name("ball", "This ball joint's turn, as a rotation vector in rad.")),
  body: optional(name("body", "This body's position in its parent's frame, in m.")),
  velocity: optional(name("body", "This body's velocity in the world's axes, in m/s.")),
  spin: optional(name("body", "This body's rate of turn about the world's axes, in rad/s.")),
  ...MODEL_TARGETS,
};
export type Targets = Partial<Bound<typeof TARGETS>>;

/** The targets that take three numbers. */
export const VECTOR_TARGETS: readonly string[] = ["body", "ball", "velocity", "spin"];

/** A normal draw of a mass or a size is cut off here, because the engine needs a positive one. */
const LEAST = { mass: 1e-6, size: 0.01 };

export function jointsOf({ joint, joints }: Targets): number[] {
  return joints ?? (joint === undefined ? [] : [joint]);
}

export function editsModel(targets: Targets): boolean {
  return Object.keys(MODEL_TARGETS).some((key) => targets[key as keyof Targets] !== undefined);
}

/** A target that the scene does not let change. */
export function faultOfTarget(targets: Targets, { index }: SceneFacts): ArgumentFault | undefined {
  const world = (["body", "mass", "size"] as const).find((key) => targets[key] === 0);
  if (world) return { code: "wrong-kind", path: [world], message: "The world cannot be changed." };
  for (const motion of ["velocity", "spin"] as const) {
    const message = targets[motion] === undefined ? undefined : whyUnmoved(index, targets[motion], motion);
    if (message) return { code: "wrong-kind", path: [motion], message };
  }
  return targets.friction && cannotTouch({ friction: targets.friction });
}

function outsideRange({ name, range }: JointEntry, value: number): ArgumentFault | undefined {
  if (!range || (value >= range[0] && value <= range[1])) return undefined;
  const message = `${value} is outside the range of "${name}", ${range[0]} to ${range[1]}; its limit will push it back.`;
  return { severity: "warning", code: "outside-joint-range", message };
}

/** Checks a value against what its target can be. */
export function faultOfValue(targets: Targets, { index }: SceneFacts, value: number): ArgumentFault | undefined {
  const outOfRange = (message: string): ArgumentFault => ({ code: "out-of-range", message });
  if (targets.mass !== undefined && value <= 0) return outOfRange("A mass must be above 0.");
  if (targets.size !== undefined && value < LEAST.size) return outOfRange(`A size must be at least ${LEAST.size}.`);
  if (targets.gain !== undefined && value < 0) return outOfRange("A gain cannot be negative.");
  if ((targets.friction || targets.damping !== undefined) && value < 0)
    return outOfRange("Friction and damping cannot be negative.");
  return jointsOf(targets)
    .map((joint) => outsideRange(index.joints[joint], value))
    .find(Boolean);
}

/** Something that takes one draw. */
export interface Quantity {
  read(): number[];
  write(values: number[]): void;
}

export interface Writing {
  /** Whether a value is added to the current one. */
  relative: boolean;
  /** Whether a joint is kept within its range. */
  clamps: boolean;
}

/** Turns a ball joint, no further than its limit. */
export function turnBall({ index, data }: Physics, ball: number, quat: Quat): void {
  const { qposAddress, range } = index.joints[ball];
  const turn = toRotationVector(quat);
  const excess = range ? norm(turn) / range[1] : 0;
  data.qpos.set(excess > 1 ? fromRotationVector(scale(turn, 1 / excess)) : quat, qposAddress);
}

export function motionQuantity(physics: Physics, body: number, motion: Motion, relative: boolean): Quantity {
  return {
    read: () => motionOf(physics, body, motion),
    write(value) {
      physics.updatePoses();
      setMotion(physics, body, motion, value as Vec3, relative);
    },
  };
}

export function quantitiesOf(targets: Targets, physics: Physics, { relative, clamps }: Writing): Quantity[] {
  const { index, data, model } = physics;
  const each = (ids: number | number[] | undefined, make: (id: number) => Quantity): Quantity[] =>
    [ids ?? []].flat().map(make);
  const next = (value: number, current: number): number => (relative ? current + value : value);
  const scalar = (read: () => number, write: (value: number) => void): Quantity => ({
    read: () => [read()],
    write: ([value]) => write(next(value, read())),
  });
  const geoms = targets.friction?.geoms;
  const friction: Quantity[] = geoms
    ? [
        {
          read: () => geoms.map((geom) => model.geom_friction[3 * geom]),
          write([value]) {
            for (const geom of geoms)
              model.geom_friction[3 * geom] = Math.max(0, next(value, model.geom_friction[3 * geom]));
          },
        },
      ]
    : [];

  return [
    ...friction,
    ...each(jointsOf(targets), (joint) => {
      const { range } = index.joints[joint];
      const place = (value: number): void =>
        placeJoint(physics, joint, range && clamps ? clamp(value, ...range) : value);
      return scalar(() => jointPosition(physics, joint), place);
    }),
    ...each(targets.joint_velocities, (joint) => {
      const dof = index.joints[joint].dofAddress;
      return scalar(
        () => data.qvel[dof],
        (value) => data.qvel.set([value], dof),
      );
    }),
    ...each(targets.ball, (ball) => {
      const present = (): Quat => quatAt(data.qpos.subarray(index.joints[ball].qposAddress), 0);
      function write(vector: number[]): void {
        const turn = fromRotationVector(vector as Vec3);
        turnBall(physics, ball, relative ? multiply(present(), turn) : turn);
      }
      return { read: present, write };
    }),
    ...each(targets.velocity, (body) => motionQuantity(physics, body, "velocity", relative)),
    ...each(targets.spin, (body) => motionQuantity(physics, body, "spin", relative)),
    ...each(targets.mass, (body) => {
      function write(value: number): void {
        const [before, after] = [model.body_mass[body], Math.max(LEAST.mass, value)];
        model.body_mass[body] = after;
        if (before > 0) model.body_inertia.set(scale(vec3At(model.body_inertia, body), after / before), 3 * body);
        physics.updateConstants();
      }
      return scalar(() => model.body_mass[body], write);
    }),
    ...each(targets.damping, (joint) => {
      const dof = index.joints[joint].dofAddress;
      return scalar(
        () => model.dof_damping[dof],
        (value) => model.dof_damping.set([Math.max(0, value)], dof),
      );
    }),
    ...each(targets.gain, (actuator) => {
      const { name } = index.actuators[actuator];
      if (!hasPlainGain(physics, actuator))
        throw new BenchwrightError("wrong-kind", `"${name}" is no plain motor or servo, so it has no one gain.`);
      return scalar(
        () => gainFactor(physics, actuator),
        (value) => setGainFactor(physics, actuator, Math.max(0, value)),
      );
    }),
    ...each(targets.size, (body) => {
      const reason = whyNotResizable(physics, body);
      if (reason)
        throw new BenchwrightError("wrong-kind", `"${index.bodies[body].name}" ${reason}, so its size cannot change.`);
      return scalar(
        () => bodyGrowth(physics, body),
        (value) => resizeBody(physics, body, Math.max(LEAST.size, value)),
      );
    }),
  ];
}
