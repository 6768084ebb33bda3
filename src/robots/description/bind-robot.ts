import type { Path, Report } from "../../core/diagnostic.ts";
import { keyframePose } from "../../physics/engine/keyframes.ts";
import { restingQpos } from "../../physics/engine/marks.ts";
import type { Physics } from "../../physics/physics.ts";
import { bodiesOwnedBy } from "../../physics/scene-index.ts";
import { moveRobotTo } from "../home.ts";
import { subtreesOf } from "../members.ts";
import { type Arm, FIRST_ROLE, nameFault, ONLY_ARM, type Robot } from "../robot.ts";
import { bindArmParts, bindGripper } from "./bind-arm.ts";
import { Binder } from "./binder.ts";
import { actuatedRoots, actuatorsOn, rootOf } from "./own-robot.ts";
import type { RobotFile } from "./robot-file.ts";

const ONE_ARM_KEYS = ["arm_joints", "tool", "mocap", "gripper"] as const;

/** The file's `arms`, or else the one that its own keys describe, which may be a gripper and no more. */
function bindArms(binder: Binder, file: RobotFile): Omit<Arm, "home">[] {
  if (!file.arms) return [bindArmParts(binder, ONLY_ARM, { ...file, joints: file.arm_joints ?? [] }, [])];
  for (const key of ONE_ARM_KEYS)
    if (file[key] !== undefined)
      binder.refuse([key], `With "arms", each arm has its own ${key.replace("arm_", "")}.`, "key");
  const owners = new Map<string, string>();
  return Object.entries(file.arms).map(([name, arm]) => {
    for (const [place, joint] of arm.joints.entries()) {
      const owner = owners.get(joint) ?? name;
      if (owner !== name) binder.refuse(["arms", name, "joints", place], `"${joint}" belongs to the arm "${owner}".`);
      owners.set(joint, owner);
    }
    return bindArmParts(binder, name, arm, ["arms", name]);
  });
}

function checkPartNames(binder: Binder, { arms = {}, grippers = {} }: RobotFile): void {
  for (const [key, parts] of Object.entries({ arms, grippers })) {
    for (const name of Object.keys(parts)) {
      const isTaken = key === "grippers" && Object.hasOwn(arms, name);
      const fault = isTaken ? `An arm is called "${name}". Write its gripper inside it.` : nameFault(name);
      if (fault) binder.refuse([key, name], fault, "key");
    }
  }
}

/** `role` is that under which the robot was attached to the scene. Without one, it is the scene's own. */
export function bindRobot(
  physics: Physics,
  { name, file, role }: { name: string; file: RobotFile; role?: string },
  report: Report,
): Robot | undefined {
  const { index } = physics;
  const binder = new Binder(physics, role ? `${role}/` : "", report);
  const namedBase = file.base === undefined ? undefined : binder.id("bodies", file.base, ["base"]);
  checkPartNames(binder, file);
  const arms = bindArms(binder, file);
  const armJoints = arms.flatMap(({ joints }) => joints);
  const loose = Object.entries(file.grippers ?? {}).map(([name, each]) =>
    bindGripper(binder, name, each, ["grippers", name]),
  );
  const grippers = [...arms.flatMap(({ gripper }) => gripper ?? []), ...loose];
  const wheels = file.wheels && {
    ...file.wheels,
    left: binder.scalarJoint(file.wheels.left, ["wheels", "left"]),
    right: binder.scalarJoint(file.wheels.right, ["wheels", "right"]),
  };
  const home = bindHome(binder, file, armJoints);
  if (binder.failed) return undefined;

  const added = role ? bodiesOwnedBy(index, `${role}/`) : undefined;
  const roots = added ? [added.indexOf(true)] : actuatedRoots(index);
  const member =
    namedBase ??
    index.joints[armJoints[0] ?? wheels?.left]?.body ??
    (roots.length === 1 ? roots[0] : (loose[0]?.fingers[0] ?? -1));
  if (member <= 0) {
    binder.refuse([], "Nothing tells which bodies are the robot's. Give its base, a body other than the world.");
    return undefined;
  }
  const root = rootOf(index, member);
  // The arms of a two-arm model often stand apart, each on a root of its own.
  const named = file.arms ? armJoints.map((joint) => index.joints[joint].body) : [];
  const others = [...named, ...loose.flatMap(({ fingers }) => fingers)].map((body) => rootOf(index, body));
  const bodies = added ?? subtreesOf(index, [...new Set([root, ...others.filter((body) => body > 0)])]);
  const robot = {
    name,
    role: role ?? FIRST_ROLE,
    bodies,
    base: namedBase ?? root,
    actuators: actuatorsOn(index, bodies),
    arms: arms
      .filter(({ joints, tool }) => joints.length > 0 || tool)
      .map((arm) => ({ ...arm, home: arm.joints.map((joint) => home[index.joints[joint].qposAddress]) })),
    grippers,
    wheels,
  };
  return { ...robot, goHome: () => moveRobotTo(physics, robot, home) };
}

/** A whole `qpos`, of which only the robot's part counts. */
function bindHome(binder: Binder, { home }: RobotFile, armJoints: number[]): Float64Array {
  const { physics } = binder;
  const keyframe =
    typeof home === "string" ? binder.id("keyframes", home, ["home"]) : binder.lookUp("keyframes", "home");
  const pose = keyframe >= 0 ? keyframePose(physics, keyframe) : restingQpos(physics);

  function place(id: number, value: number, path: Path): void {
    if (id < 0) return;
    const { range: [low, high] = [-Infinity, Infinity], qposAddress, type } = physics.index.joints[id];
    const unit = type === "slide" ? "metres" : "radians";
    if (value < low || value > high)
      binder.refuse(path, `${value} is outside the joint's range, ${low} to ${high} ${unit}.`);
    pose[qposAddress] = value;
  }

  if (Array.isArray(home)) {
    if (home.length === armJoints.length)
      for (const [at, value] of home.entries()) place(armJoints[at], value, ["home", at]);
    else
      binder.refuse(["home"], `Expected ${armJoints.length} numbers, one for each of arm_joints, not ${home.length}.`);
  } else if (typeof home === "object") {
    for (const [name, value] of Object.entries(home))
      place(binder.scalarJoint(name, ["home", name], "key"), value, ["home", name]);
  }
  return pose;
}
