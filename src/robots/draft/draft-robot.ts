// Guesses a robot file from a model's tree, its actuators and a few names.
import { BenchwrightError } from "../../core/error.ts";
import { conjugate, quatAt, rotate } from "../../math/quaternion.ts";
import { subtract, vec3At } from "../../math/vector.ts";
import { keyframePose } from "../../physics/engine/keyframes.ts";
import { restingQpos } from "../../physics/engine/marks.ts";
import type { Physics } from "../../physics/physics.ts";
import { findId, type SceneIndex } from "../../physics/scene-index.ts";
import { actuatedRoots } from "../description/own-robot.ts";
import type { RobotFile, WrittenArm } from "../description/robot-file.ts";
import { holdPose } from "../home.ts";
import { nameFault } from "../robot.ts";
import { draftGripper, draftTool, type Jaws, rounded } from "./draft-end.ts";
import { actuatorsMoving, chainFrom, jointsFrom } from "./tree.ts";

const JAW_JOINT = /grip|jaw|finger/i;
/** Fewer joints before a fork are a hand's wrist or a torso. */
const LEAST_ARM_JOINTS = 3;
/** No finger has more joints. */
const MOST_FINGER_JOINTS = 5;

interface Limb {
  joints: number[];
  jaws?: Jaws;
}

/** The arms and hands from `body` on. A fork is a hand where every branch is as short as a finger. */
function limbsFrom(index: SceneIndex, body: number, travels: boolean): Limb[] {
  const { joints, end, branches } = chainFrom(index, body);
  if (branches.length === 0) {
    const hasJaw = joints.length > 1 && JAW_JOINT.test(index.joints[joints[joints.length - 1]].name);
    if (hasJaw) return [{ joints: joints.slice(0, -1), jaws: { palm: index.bodies[end].parent, fingers: [end] } }];
    // On a robot that travels, a limb that cannot grasp is likelier a leg.
    return travels ? [] : [{ joints }];
  }
  const areFingers = branches.every((branch) => jointsFrom(index, branch).length <= MOST_FINGER_JOINTS);
  if (areFingers && (!travels || joints.length >= LEAST_ARM_JOINTS))
    return [{ joints, jaws: { palm: end, fingers: branches } }];
  return branches.flatMap((branch) => limbsFrom(index, branch, travels));
}

function draftWheels({ index, data, model }: Physics, base: number): RobotFile["wheels"] {
  const driven = index.actuators.flatMap(({ joint, servo }) => (servo?.kind === "velocity" ? (joint ?? []) : []));
  const wheels = driven.map((id) => {
    const { name, body } = index.joints[id];
    const place = subtract(vec3At(data.xanchor, id), vec3At(data.xpos, base));
    const radii = index.geoms.flatMap((geom, at) =>
      geom.body === body && geom.collides ? model.geom_size[3 * at] : [],
    );
    const axle = rotate(conjugate(quatAt(data.xquat, base)), vec3At(data.xaxis, id));
    return {
      name,
      isForwards: axle[1] > 0.99,
      side: rotate(conjugate(quatAt(data.xquat, base)), place)[1],
      radius: Math.max(0, ...radii),
    };
  });
  const [left, right] = wheels.toSorted((a, b) => b.side - a.side);
  if (
    wheels.length !== 2 ||
    !wheels.every(({ name, isForwards }) => name && isForwards) ||
    left.side === right.side ||
    left.radius === 0
  )
    return undefined;
  return { left: left.name, right: right.name, radius: rounded(left.radius), track: rounded(left.side - right.side) };
}

/** The word that each arm's first joint starts with, such as `left`, where that tells the arms apart. */
function namesOfArms(arms: readonly WrittenArm[]): string[] {
  const words = arms.map(({ joints }) => joints[0].split(/[/_]/)[0]);
  const areGood = new Set(words).size === words.length && !words.some(nameFault);
  return areGood ? words : arms.map((_, place) => `arm${place + 1}`);
}

/** A limb that is no arm has no joints, and may be a hand. */
function draftLimb(physics: Physics, { joints, jaws: found }: Limb, goHome: () => void): WrittenArm {
  const { index } = physics;
  const jaws = found?.fingers.every((finger) => index.bodies[finger].name) ? found : undefined;
  const gripper = jaws && draftGripper(physics, jaws, goHome);
  const isUsable = (joint: number): boolean =>
    index.joints[joint].name !== "" && actuatorsMoving(index, [joint]).length > 0;
  if (joints.length < LEAST_ARM_JOINTS || !joints.every(isUsable)) return { joints: [], gripper };
  goHome();
  const tool = draftTool(physics, index.joints[joints[joints.length - 1]].body, jaws);
  return { joints: joints.map((joint) => index.joints[joint].name), tool, gripper };
}

/** All of a robot file but its `model`. `physics` is that model alone, which this simulates. */
export function draftRobot(physics: Physics): Omit<RobotFile, "model"> {
  const { index } = physics;
  const roots = actuatedRoots(index);
  if (roots.length === 0)
    throw new BenchwrightError("no-robot", `${physics.file} has no actuator, so a policy could not move it.`);
  const named = index.keyframes.findIndex(({ name }) => name !== "");
  const keyframe = findId(index, "keyframes", "home") ?? (named >= 0 ? named : undefined);
  function goHome(): void {
    physics.reset();
    physics.data.qpos.set(keyframe === undefined ? restingQpos(physics) : keyframePose(physics, keyframe));
    for (const id of index.actuators.keys()) holdPose(physics, id);
    physics.forward();
  }

  const travels = index.joints.some(({ type, body }) => type === "free" && roots.includes(body));
  const limbs = roots
    .flatMap((root) => limbsFrom(index, root, travels))
    .map((limb) => draftLimb(physics, limb, goHome));
  const arms = limbs.filter(({ joints }) => joints.length > 0);
  const hands = limbs.flatMap(({ joints, gripper }) => (joints.length === 0 && gripper ? gripper : []));

  goHome();
  const isSimple = arms.length + hands.length <= 1;
  const names = namesOfArms(arms);
  const mapOf = <T>(values: T[], nameOf: (place: number) => string): Record<string, T> | undefined =>
    isSimple || values.length === 0
      ? undefined
      : Object.fromEntries(values.map((value, place) => [nameOf(place), value]));
  return {
    format: 1,
    base: index.bodies[roots[0]].name || undefined,
    ...(isSimple && { arm_joints: arms[0]?.joints, tool: arms[0]?.tool, gripper: arms[0]?.gripper ?? hands[0] }),
    arms: mapOf(arms, (place) => names[place]),
    grippers: mapOf(hands, (place) => `hand${place + 1}`),
    wheels: travels ? draftWheels(physics, roots[0]) : undefined,
    home: keyframe === undefined ? undefined : index.keyframes[keyframe].name,
  };
}
