import { whyUnmoved } from "../../env/scene/motion.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import { editPose } from "../../env/scene/placement.ts";
import type { Quat } from "../../math/quaternion.ts";
import type { Physics } from "../../physics/physics.ts";
import { type ArgumentFault, type Bound, declarer, type StartStep } from "./declaration.ts";
import {
  editsModel,
  faultOfTarget,
  faultOfValue,
  MODEL_TARGETS,
  motionQuantity,
  quantitiesOf,
  turnBall,
} from "./quantities.ts";
import { declared, either, list, name, number, optional, vector } from "./value-type.ts";

const VELOCITY = "Of a joint, one number. Of a body, three, in the world's axes.";

const TARGETS = {
  joint: optional(name("joint", "A joint, with `value` or `velocity`.")),
  ball: optional(name("ball", "A ball joint, with `quat`.")),
  body: optional(name("body", "A body, with any of `pos`, `quat`, `velocity` and `spin`.")),
  ...MODEL_TARGETS,
};

const VALUES = {
  value: optional(number("as the target", "A joint's position, or the mass, friction, damping, gain or size.")),
  pos: optional(vector("m", "A position in the parent's frame.")),
  quat: optional(list(number("", "A part."), "An orientation in the parent's frame: w, x, y, z.", { length: 4 })),
  velocity: optional(either(number("m/s or rad/s", VELOCITY), vector("m/s", VELOCITY))),
  spin: optional(vector("rad/s", "A rate of turn about the world's axes.")),
};

const FIELDS = { ...TARGETS, ...VALUES };
type Args = Bound<typeof FIELDS>;

const TAKEN: Record<string, string[]> = {
  joint: ["value", "velocity"],
  ball: ["quat"],
  body: ["pos", "quat", "velocity", "spin"],
};

function targetsOf({ velocity: _, spin: __, ...targets }: Args): Omit<Args, "velocity" | "spin"> {
  return targets;
}

function check(args: Args, scene: SceneFacts): ArgumentFault | undefined {
  const given = (fields: object): string[] =>
    Object.keys(fields).filter((key) => args[key as keyof Args] !== undefined);
  const [[target], values] = [given(TARGETS), given(VALUES)];
  const taken = TAKEN[target] ?? ["value"];
  const stray = values.find((key) => !taken.includes(key));
  const message = `With ${target}, give ${taken.join(" or ")}.`;
  if (stray) return { code: "conflicting-keys", path: [stray], message };
  if (values.length === 0) return { code: "missing-key", message };
  const { body, value, quat, velocity } = args;
  if (velocity !== undefined && Array.isArray(velocity) !== (target === "body"))
    return { code: "bad-type", path: ["velocity"], message: VELOCITY };
  if (quat?.every((part) => part === 0))
    return { code: "out-of-range", path: ["quat"], message: "A quaternion cannot have length 0." };
  for (const motion of ["velocity", "spin"] as const) {
    const reason = body !== undefined && args[motion] !== undefined && whyUnmoved(scene.index, body, motion);
    if (reason) return { code: "wrong-kind", path: ["body"], message: reason };
  }
  const misfit = value === undefined ? undefined : faultOfValue(targetsOf(args), scene, value);
  return faultOfTarget(targetsOf(args), scene) ?? (misfit && { ...misfit, path: ["value"] });
}

function unit(quat: number[]): Quat {
  const length = Math.sqrt(quat.reduce((total, part) => total + part * part, 0));
  return quat.map((part) => part / length) as Quat;
}

function setBody(physics: Physics, body: number, { pos, quat, velocity, spin }: Args): void {
  if (pos || quat) {
    editPose(physics, body, (pose) => {
      if (pos) pose.position.set(pos);
      if (quat) pose.quat.set(unit(quat));
    });
  }
  if (velocity) motionQuantity(physics, body, "velocity", false).write([velocity].flat());
  if (spin) motionQuantity(physics, body, "spin", false).write(spin);
}

export const SET = declared(
  declarer<StartStep>()({
    name: "set",
    desc: "Sets a joint, a body's pose or velocity, or a parameter of the model.",
    args: FIELDS,
    check,
    build(args, { physics }) {
      const { joint, ball, body, value, quat, velocity } = args;
      if (body !== undefined) {
        return { apply: () => setBody(physics, body, args) };
      }
      if (ball !== undefined) return { apply: () => turnBall(physics, ball, unit(quat as number[])) };
      const quantities =
        value === undefined ? [] : quantitiesOf(targetsOf(args), physics, { relative: false, clamps: false });
      return {
        apply() {
          for (const quantity of quantities) quantity.write([value as number]);
          if (joint !== undefined && typeof velocity === "number")
            physics.data.qvel[physics.index.joints[joint].dofAddress] = velocity;
        },
        editsModel: editsModel(targetsOf(args)),
      };
    },
  }),
  Object.keys(TARGETS),
);
