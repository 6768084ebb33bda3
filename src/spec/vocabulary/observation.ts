import { BenchwrightError } from "../../core/error.ts";
import { together } from "../../env/hooks.ts";
import { type LazyTerm, type ObservationTerm, sensorReader } from "../../env/observer.ts";
import { angularVelocity, type Frame, inAxesOf, linearVelocity } from "../../env/scene/frame.ts";
import { jointPosition } from "../../env/scene/placement.ts";
import type { Stage } from "../../env/stage.ts";
import { cos, sin } from "../../math/portable.ts";
import { conjugate, multiply, type Quat, rotate, yawOf } from "../../math/quaternion.ts";
import { copyInto, subtract, type Vec3 } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { SceneIndex } from "../../physics/scene-index.ts";
import type { Member } from "../../robots/members.ts";
import { body } from "./arguments.ts";
import { CAMERA_TERM } from "./cameras.ts";
import { type Bound, type Declaration, declarer, type Fields } from "./declaration.ts";
import { exprObservation } from "./expr.ts";
import { noisy, perElement, type Reader, remembered, SENSING, type Sensing } from "./sensing.ts";
import { condition, either, flag, list, name, names, number, optional, oriented, steady, text } from "./value-type.ts";

const factor = number("", "Multiplies the term, or each of its elements in turn.");
const common = {
  name: steady(optional(text("The term's key in the observation. By default, its type."))),
  scale: optional(either(factor, list(factor, factor.desc))),
  ...SENSING,
};

/** Reads into one array of its own. Lists of mixed kinds would slow the copying of every term. */
function writing(size: number, write: (values: Float64Array) => void): Reader {
  const values = new Float64Array(size);
  return {
    size,
    read() {
      write(values);
      return values;
    },
  };
}

function scaled(reader: Reader, key: string, scale: number | number[]): Reader {
  const factors = perElement(scale, reader.size, key, "scale");
  const product = writing(reader.size, (values) => {
    copyInto(values, reader.read());
    for (let at = 0; at < values.length; at++) values[at] *= factors[at];
  });
  return { ...reader, ...product };
}

function declare<F extends Fields>(declaration: Declaration<Reader, F>): Declaration<ObservationTerm> {
  return declarer<ObservationTerm>()({
    ...declaration,
    args: { ...declaration.args, ...common },
    build(args, stage) {
      const { name = declaration.name, scale } = args as Bound<typeof common>;
      const truth = declaration.build(args as Bound<F>, stage);
      const reading = noisy(truth, name, args as Sensing, stage, declaration.name === "orientation");
      return {
        name,
        ...remembered(scale === undefined ? reading : scaled(reading, name, scale), args as Sensing, stage),
      };
    },
  });
}

function wholeArray(array: "qpos" | "qvel" | "ctrl", desc: string): Declaration<ObservationTerm> {
  return declare({
    name: array,
    desc,
    args: {},
    build: (_, { physics }) => ({ size: physics.data[array].length, read: () => physics.data[array] }),
  });
}

const joints = optional(names("joint", "By default, every hinge and slide of the robot, in the scene's order."));
const of = optional(name("member", "In place of `joints`: the robot, arm, gripper or `base` whose joints are read."));
const relative_to = optional(name("frame", "The body or site in whose frame it is given; by default the world."));
const turnedFrom = optional(
  oriented("The body, site or rotation variable in whose frame it is given; by default the world."),
);
const local = flag(false, "Whether it is given in the body's own axes, not the world's.");

function robotJoints(index: SceneIndex, robots: readonly Pick<Member, "bodies">[]): number[] {
  return [...index.joints.keys()].filter((id) => {
    const { type, body } = index.joints[id];
    return (type === "hinge" || type === "slide") && (robots.length === 0 || robots.some(({ bodies }) => bodies[body]));
  });
}

function perJoint(
  given: { joints?: number[]; of?: Member },
  { physics, robots }: Stage,
  read: (joint: number) => number,
): Reader {
  if (given.joints && given.of) throw new BenchwrightError("bad-value", 'Give either "joints" or "of".');
  const ids = given.joints ?? robotJoints(physics.index, given.of ? [given.of] : robots);
  return writing(ids.length, (values) => {
    for (let at = 0; at < ids.length; at++) values[at] = read(ids[at]);
  });
}

function orientationOf(physics: Physics, frame: Frame, reference: Frame | undefined): Quat {
  return reference ? multiply(conjugate(reference.quat(physics)), frame.quat(physics)) : frame.quat(physics);
}

function velocity(
  name: string,
  desc: string,
  read: (physics: Physics, frame: Frame) => Vec3,
): Declaration<ObservationTerm> {
  return declare({
    name,
    desc,
    args: { body, local },
    build: ({ body, local }, { physics }) => ({
      size: 3,
      read: () => (local ? inAxesOf(physics, body, read(physics, body)) : read(physics, body)),
    }),
  });
}

const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const OBSERVATION_TERMS: readonly Declaration<ObservationTerm | LazyTerm>[] = [
  wholeArray("qpos", "The positions of all joints of the scene."),
  wholeArray("qvel", "The velocities of all joints of the scene."),
  wholeArray("ctrl", "The controls of all actuators of the scene."),
  declare({
    name: "sensor",
    desc: "The reading of one of the scene's sensors.",
    args: { sensor: name("sensor", "The sensor.") },
    build: ({ sensor }, { physics }) => sensorReader(physics, sensor),
  }),
  declare({
    name: "joint_positions",
    desc: "The positions of joints, in m or rad.",
    args: { joints, offset: optional(name("keyframe", "A keyframe whose positions are subtracted.")), of },
    build({ offset, ...which }, stage) {
      const { index, model } = stage.physics;
      const zero = (joint: number): number =>
        offset === undefined ? 0 : model.key_qpos[offset * index.nq + index.joints[joint].qposAddress];
      return perJoint(which, stage, (joint) => jointPosition(stage.physics, joint) - zero(joint));
    },
  }),
  declare({
    name: "joint_velocities",
    desc: "The velocities of joints, in m/s or rad/s.",
    args: { joints, of },
    build(which, stage) {
      const { index, data } = stage.physics;
      return perJoint(which, stage, (joint) => data.qvel[index.joints[joint].dofAddress]);
    },
  }),
  declare({
    name: "joint_errors",
    desc: "For each actuator that drives a joint, the joint's position minus the actuator's control.",
    args: {},
    build(_, { physics }) {
      const servos = physics.index.actuators.flatMap(({ joint }, id) => (joint === undefined ? [] : [{ joint, id }]));
      return writing(servos.length, (values) => {
        for (let at = 0; at < servos.length; at++)
          values[at] = jointPosition(physics, servos[at].joint) - physics.data.ctrl[servos[at].id];
      });
    },
  }),
  declare({
    name: "position",
    desc: "A body's position, in m.",
    args: { body, relative_to, origin: optional(name("frame", "A body or site whose position is subtracted.")) },
    build({ body, relative_to, origin = relative_to }, { physics }) {
      function read(): Vec3 {
        const offset = origin ? subtract(body.position(physics), origin.position(physics)) : body.position(physics);
        return relative_to ? inAxesOf(physics, relative_to, offset) : offset;
      }
      return { size: 3, read };
    },
  }),
  declare({
    name: "orientation",
    desc: "A body's orientation, as a quaternion (w, x, y, z).",
    args: { body, relative_to: turnedFrom },
    build: ({ body, relative_to }, { physics }) => ({ size: 4, read: () => orientationOf(physics, body, relative_to) }),
  }),
  declare({
    name: "rotation_rows",
    desc: "Rows of a body's rotation matrix R; with `goal`, of R × the inverse of the goal's.",
    args: {
      body,
      goal: optional(oriented("The body, site or rotation variable that has the wanted orientation.")),
      rows: optional(
        list(number("", "A row.", { min: 0, max: 2, integer: true }), "By default, all three.", { nonEmpty: true }),
      ),
    },
    build({ body, goal, rows = [0, 1, 2] }, { physics }) {
      return writing(3 * rows.length, (values) => {
        const turn = goal ? multiply(body.quat(physics), conjugate(goal.quat(physics))) : body.quat(physics);
        for (let at = 0; at < rows.length; at++) copyInto(values, rotate(conjugate(turn), AXES[rows[at]]), 3 * at);
      });
    },
  }),
  declare({
    name: "yaw",
    desc: "A body's heading, from −π to π.",
    args: { body, relative_to: turnedFrom },
    build: ({ body, relative_to }, { physics }) => ({
      size: 1,
      read: () => [yawOf(orientationOf(physics, body, relative_to))],
    }),
  }),
  velocity("linear_velocity", "A body's velocity, in m/s.", linearVelocity),
  velocity("angular_velocity", "A body's rate of turn, in rad/s.", angularVelocity),
  declare({
    name: "gravity",
    desc: "The direction (0, 0, −1) in a body's own axes.",
    args: { body },
    build: ({ body }, { physics }) => ({ size: 3, read: () => inAxesOf(physics, body, [0, 0, -1]) }),
  }),
  declare({
    name: "previous_action",
    desc: "The last action as the policy gave it, before any clipping; zeros at the start.",
    args: {},
    build: (_, { action }) => ({ size: action.raw.length, read: () => action.raw }),
  }),
  declare({
    name: "constant",
    desc: "Fixed numbers, such as a velocity command made of parameters.",
    args: { values: list(number("", "A number."), "The numbers.", { nonEmpty: true }) },
    build: ({ values }) => {
      const numbers = Float64Array.from(values);
      return { size: values.length, read: () => numbers };
    },
  }),
  declare({
    name: "phase",
    desc: "Clocks for a gait: the cosine of each phase, then the sine of each.",
    args: {
      frequency: number("Hz", "Turns in a second of simulated time.", { min: 0 }),
      offsets: list(number("rad", "A phase at the start."), "One for each clock.", { nonEmpty: true }),
    },
    build({ frequency, offsets }, { steps, controlPeriod }) {
      return writing(2 * offsets.length, (values) => {
        for (let at = 0; at < offsets.length; at++) {
          const phase = offsets[at] + 2 * Math.PI * frequency * controlPeriod * steps[0];
          values[at] = cos(phase);
          values[offsets.length + at] = sin(phase);
        }
      });
    },
  }),
  declare({
    name: "condition",
    desc: "1 where a condition holds, otherwise 0.",
    args: { condition: condition("What is observed.") },
    build({ condition }, stage) {
      const observed = condition.build(stage);
      const verdict = writing(1, (values) => {
        values[0] = observed.holds() ? 1 : 0;
      });
      return { ...together([observed]), ...verdict };
    },
  }),
  declare(exprObservation),
  CAMERA_TERM,
];
