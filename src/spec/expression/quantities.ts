// What an expression can read of the scene and the episode.
import { type Frame, heightAboveGround } from "../../env/scene/frame.ts";
import { countTouches, type Part, pressingForce, withOther } from "../../env/scene/part.ts";
import type { Stage } from "../../env/stage.ts";
import { compose, cross, downIn, inverse, pairwise, rotate } from "./algebra.ts";
import { NOT_NEGATIVE } from "./interval.ts";
import { rotation } from "./rotations.ts";
import { ExpressionFault } from "./syntax.ts";
import type { Register, Source, Tape } from "./tape.ts";
import { type Quantity, type Setting, single, type Value } from "./value.ts";

// A function for each array, since one that looks its array up by name is several times slower.
const XPOS: Source = ({ physics }) => physics.data.xpos;
const XQUAT: Source = ({ physics }) => physics.data.xquat;
const SITE_XPOS: Source = ({ physics }) => physics.data.site_xpos;
const CVEL: Source = ({ physics }) => physics.data.cvel;
const SUBTREE_COM: Source = ({ physics }) => physics.data.subtree_com;
const QPOS: Source = ({ physics }) => physics.data.qpos;
const QVEL: Source = ({ physics }) => physics.data.qvel;
const CTRL: Source = ({ physics }) => physics.data.ctrl;
const TORQUES: Source = ({ physics }) => physics.data.qfrc_actuator;
const SENSORS: Source = ({ physics }) => physics.data.sensordata;
const MOTION_SENSORS: Source = ({ physics }) => physics.data.motionSensordata;
const SITE_QUAT: Source = ({ physics }) => physics.model.site_quat;
const KEY_QPOS: Source = ({ physics }) => physics.model.key_qpos;
const STEPS: Source = ({ steps }) => steps;

/** A number that no array holds. */
function measured(tape: Tape, measure: (stage: Stage) => number): Value {
  const cell = new Float64Array(1);
  function source(stage: Stage): Float64Array {
    cell[0] = measure(stage);
    return cell;
  }
  return { parts: tape.load(source, 0, 1) };
}

function constants(tape: Tape, values: readonly number[]): Register[] {
  return values.map((value) => tape.constant(value));
}

function positionOf(tape: Tape, { body, site, offset }: Frame): Register[] {
  if (site !== undefined) return tape.load(SITE_XPOS, 3 * site, 3);
  const origin = tape.load(XPOS, 3 * body, 3);
  if (!offset) return origin;
  return pairwise(tape, "add", origin, rotate(tape, tape.load(XQUAT, 4 * body, 4), constants(tape, offset.position)));
}

function quatOf(tape: Tape, { body, site, offset }: Frame): Register[] {
  const own = tape.load(XQUAT, 4 * body, 4);
  if (site !== undefined) return compose(tape, own, tape.load(SITE_QUAT, 4 * site, 4));
  return offset ? compose(tape, own, constants(tape, offset.quat)) : own;
}

function inAxesOf(tape: Tape, frame: Frame | undefined, direction: Register[]): Value {
  return { parts: frame ? rotate(tape, inverse(tape, quatOf(tape, frame)), direction) : direction };
}

function velocityOf({ tape, index }: Setting, frame: Frame): Register[] {
  let root = frame.body;
  while (index.bodies[root].parent !== 0) root = index.bodies[root].parent;
  // The engine gives the velocity at the centre of mass of the body's whole tree.
  const lever = pairwise(tape, "subtract", positionOf(tape, frame), tape.load(SUBTREE_COM, 3 * root, 3));
  const spin = tape.load(CVEL, 6 * frame.body, 3);
  return pairwise(tape, "add", tape.load(CVEL, 6 * frame.body + 3, 3), cross(tape, spin, lever));
}

function perJoint(name: string, desc: string, source: Source, address: "qposAddress" | "dofAddress"): Quantity {
  return {
    name,
    desc,
    takes: { "joint…?": "joint" },
    compile: ({ tape, index }, ...joints: number[]) => ({
      parts:
        joints.length === 0
          ? tape.load(source, 0, address === "qposAddress" ? index.nq : index.nv)
          : joints.flatMap((joint) => tape.load(source, index.joints[joint][address], 1)),
    }),
  };
}

function ofContacts(name: string, desc: string, measure: typeof countTouches): Quantity {
  return {
    name,
    desc,
    takes: { part: "part", "other?": "part" },
    compile({ tape, index }, part: Part, other?: Part) {
      if (part.geoms.length === 0 || other?.geoms.length === 0)
        throw new ExpressionFault("no-collision", `${name} is always 0 for what has no geom that collides.`);
      const [a, b] = withOther(index, part, other);
      return measured(tape, ({ physics }) => measure(physics, a, b));
    },
    bounds: NOT_NEGATIVE,
  };
}

function ofAction(name: string, desc: string, which: keyof Stage["action"]): Quantity {
  const source: Source = ({ action }) => action[which];
  return {
    name,
    desc,
    takes: {},
    compile: ({ tape, actionSize }) =>
      actionSize === undefined ? undefined : { parts: tape.load(source, 0, actionSize) },
  };
}

function period(tape: Tape): Value {
  return measured(tape, ({ controlPeriod }) => controlPeriod);
}

export const QUANTITIES: readonly Quantity[] = [
  {
    name: "pos",
    desc: "The position of a body or a site, in m: in the world, or from `frame` and in its axes.",
    takes: { body: "frame", "frame?": "frame" },
    compile({ tape }, body: Frame, frame?: Frame) {
      const position = positionOf(tape, body);
      return inAxesOf(tape, frame, frame ? pairwise(tape, "subtract", position, positionOf(tape, frame)) : position);
    },
  },
  {
    name: "quat",
    desc: "Its orientation as a quaternion (w, x, y, z): in the world, or in `frame`.",
    takes: { body: "frame", "frame?": "frame" },
    compile: ({ tape }, body: Frame, frame?: Frame) =>
      rotation(frame ? compose(tape, inverse(tape, quatOf(tape, frame)), quatOf(tape, body)) : quatOf(tape, body)),
  },
  {
    name: "vel",
    desc: "Its velocity through the world, in m/s: in the world's axes, or in those of `axes`. `vel(base, base).x` is the forward speed.",
    takes: { body: "frame", "axes?": "frame" },
    compile: (setting, body: Frame, axes?: Frame) => inAxesOf(setting.tape, axes, velocityOf(setting, body)),
  },
  {
    name: "angvel",
    desc: "Its rate of turn, in rad/s: in the world's axes, or in those of `axes`.",
    takes: { body: "frame", "axes?": "frame" },
    compile: ({ tape }, { body }: Frame, axes?: Frame) => inAxesOf(tape, axes, tape.load(CVEL, 6 * body, 3)),
  },
  {
    name: "gravity",
    desc: "The direction (0, 0, −1) in a body's own axes.",
    takes: { body: "frame" },
    compile: ({ tape }, body: Frame) => ({ parts: downIn(tape, quatOf(tape, body)) }),
  },
  {
    name: "height",
    desc: "A body's height above the fixed geom straight below it, in m.",
    takes: { body: "frame" },
    compile: ({ tape }, body: Frame) => measured(tape, ({ physics }) => heightAboveGround(physics, body)),
  },
  perJoint(
    "qpos",
    "The positions of hinges and slides, in rad or m. Alone, the scene's whole `qpos`.",
    QPOS,
    "qposAddress",
  ),
  perJoint("qvel", "Their velocities. Alone, the scene's whole `qvel`.", QVEL, "dofAddress"),
  perJoint(
    "torque",
    "What the actuators exert on them, in N·m or N. Alone, one for each element of `qvel`.",
    TORQUES,
    "dofAddress",
  ),
  {
    name: "ctrl",
    desc: "The controls of actuators. Alone, of all.",
    takes: { "actuator…?": "actuator" },
    compile: ({ tape, index }, ...actuators: number[]) => ({
      parts: (actuators.length > 0 ? actuators : [...index.actuators.keys()]).flatMap((id) => tape.load(CTRL, id, 1)),
    }),
  },
  {
    name: "keyframe",
    desc: "A keyframe's whole `qpos`.",
    takes: { name: "keyframe" },
    compile: ({ tape, index: { nq } }, keyframe: number) => ({ parts: tape.load(KEY_QPOS, keyframe * nq, nq) }),
  },
  {
    name: "sensor",
    desc: "The reading of one of the scene's sensors.",
    takes: { name: "sensor" },
    compile({ tape, index }, sensor: number) {
      const { address, size, isQuaternion, needsForces } = index.sensors[sensor];
      return { parts: tape.load(needsForces ? SENSORS : MOTION_SENSORS, address, size), isRotation: isQuaternion };
    },
  },
  ofContacts(
    "force",
    "The sum of the normal forces between a body or a geom and `other`, or anything else, in N.",
    pressingForce,
  ),
  ofContacts("contacts", "At how many points it touches `other`, or anything else.", countTouches),
  ofAction("action", "The last action, clipped to its space. Zeros at the start.", "clipped"),
  ofAction("action_before", "The clipped action one step earlier.", "before"),
  ofAction("raw_action", "The last action as the policy gave it.", "raw"),
  {
    name: "time",
    desc: "`step` × `dt`: the seconds since the episode's start.",
    takes: {},
    compile: ({ tape }) => ({ parts: pairwise(tape, "multiply", tape.load(STEPS, 0, 1), period(tape).parts) }),
    bounds: NOT_NEGATIVE,
  },
  {
    name: "step",
    desc: "The control steps taken so far.",
    takes: {},
    compile: ({ tape }) => ({ parts: tape.load(STEPS, 0, 1) }),
    bounds: NOT_NEGATIVE,
  },
  {
    name: "dt",
    desc: "The seconds of one control step.",
    takes: {},
    compile: ({ tape }) => period(tape),
    bounds: NOT_NEGATIVE,
  },
  {
    name: "pi",
    desc: "π.",
    takes: {},
    compile: ({ tape }) => single(tape.constant(Math.PI)),
    bounds: [Math.PI, Math.PI],
  },
];
