import type { Path, Report } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { square, sum } from "../../math/portable.ts";
import { multiply, type Quat, quatAt, rotate } from "../../math/quaternion.ts";
import { add, type Vec3 } from "../../math/vector.ts";
import { keyframePose } from "../../physics/engine/keyframes.ts";
import { restingQpos } from "../../physics/engine/marks.ts";
import type { Physics } from "../../physics/physics.ts";
import { bodiesOwnedBy, subtreeOf } from "../../physics/scene-index.ts";
import { findMocap } from "../control/mocap.ts";
import { moveRobotTo } from "../home.ts";
import { type Arm, FIRST_ROLE, type Gripper, type Mocap, type Robot, type Tool } from "../robot.ts";
import { actuatedRoots, actuatorsOn, rootOf } from "./own-robot.ts";
import type { RobotFile } from "./robot-file.ts";

const SINGULAR = { bodies: "body", joints: "joint", sites: "site", actuators: "actuator", keyframes: "keyframe" };

/** Looks a robot file's names up in one scene. A failed look-up is reported, and gives −1. */
class Binder {
  failed = false;

  constructor(
    readonly physics: Physics,
    private readonly prefix: string,
    private readonly report: Report,
  ) {}

  refuse(path: Path, message: string, at?: "key"): void {
    this.failed = true;
    this.report({ severity: "error", code: "bad-value", message, path, at });
  }

  lookUp(kind: keyof typeof SINGULAR, name: string): number {
    return this.physics.index[kind].findIndex((entry) => entry.name === this.prefix + name);
  }

  id(kind: keyof typeof SINGULAR, name: string, path: Path, at?: "key"): number {
    const id = this.lookUp(kind, name);
    if (id >= 0) return id;
    const known = this.physics.index[kind]
      .filter((entry) => entry.name.startsWith(this.prefix))
      .map((entry) => entry.name.slice(this.prefix.length))
      .filter((candidate) => candidate !== "");
    this.failed = true;
    this.report({ severity: "error", code: "unknown-name", path, at, ...unknownWord(SINGULAR[kind], name, known) });
    return -1;
  }

  ids(kind: "bodies" | "joints", names: string[], path: Path): number[] {
    return names.map((name, position) => {
      const entry = [...path, position];
      if (names.indexOf(name) < position) this.refuse(entry, `"${name}" is listed twice.`);
      return kind === "joints" ? this.scalarJoint(name, entry) : this.id(kind, name, entry);
    });
  }

  /** An actuator without a name goes by its joint's. */
  actuator(name: string, path: Path): number {
    const joint = this.lookUp("actuators", name) < 0 ? this.lookUp("joints", name) : -1;
    const unnamed = this.physics.index.actuators.findIndex((entry) => entry.name === "" && entry.joint === joint);
    return unnamed >= 0 ? unnamed : this.id("actuators", name, path);
  }

  scalarJoint(name: string, path: Path, at?: "key"): number {
    const id = this.id("joints", name, path, at);
    const type = this.physics.index.joints[id]?.type;
    if (type === "free" || type === "ball")
      this.refuse(path, `"${name}" is a ${type} joint, not a hinge or slide.`, at);
    return id;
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
  const armJoints = binder.ids("joints", file.arm_joints ?? [], ["arm_joints"]);
  const tool = file.tool && bindTool(binder, file.tool);
  const mocap = file.mocap === undefined ? undefined : bindMocap(binder, file.mocap, tool);
  const gripper = file.gripper && bindGripper(binder, file.gripper);
  const wheels = file.wheels && {
    ...file.wheels,
    left: binder.scalarJoint(file.wheels.left, ["wheels", "left"]),
    right: binder.scalarJoint(file.wheels.right, ["wheels", "right"]),
  };
  const home = bindHome(binder, file, armJoints);
  if (binder.failed) return undefined;

  const added = role ? bodiesOwnedBy(index, `${role}/`) : undefined;
  const roots = added ? [added.indexOf(true)] : actuatedRoots(index);
  const member = namedBase ?? index.joints[armJoints[0] ?? wheels?.left]?.body ?? (roots.length === 1 ? roots[0] : -1);
  if (member <= 0) {
    binder.refuse([], "Nothing tells which bodies are the robot's. Give its base, a body other than the world.");
    return undefined;
  }
  const root = rootOf(index, member);
  const bodies = added ?? subtreeOf(index, root);
  const armBodies = armJoints.map((joint) => index.joints[joint].body);
  if (tool && armBodies.some((body) => !subtreeOf(index, body)[tool.body])) {
    binder.refuse(["tool"], "Not every arm joint moves this tool. It must be on or beyond the arm's last link.");
    return undefined;
  }

  const armHome = armJoints.map((joint) => home[index.joints[joint].qposAddress]);
  const arm: Arm = { name: "arm", joints: armJoints, home: armHome, tool, mocap };
  const robot = {
    name,
    role: role ?? FIRST_ROLE,
    bodies,
    base: namedBase ?? root,
    actuators: actuatorsOn(index, bodies),
    arms: armJoints.length > 0 || tool ? [arm] : [],
    grippers: gripper ? [gripper] : [],
    wheels,
  };
  return { ...robot, goHome: () => moveRobotTo(physics, robot, home) };
}

function bindTool(binder: Binder, tool: NonNullable<RobotFile["tool"]>): Tool | undefined {
  const position = (tool.offset ?? [0, 0, 0]) as Vec3;
  const written = tool.quat ?? [1, 0, 0, 0];
  const length = Math.sqrt(sum(written.map(square)));
  if (length === 0) binder.refuse(["tool", "quat"], "A quaternion of four zeros is no turn. Use [1, 0, 0, 0].");
  const quat = written.map((part) => part / length) as Quat;
  if (tool.site === undefined) return { body: binder.id("bodies", tool.body ?? "", ["tool", "body"]), position, quat };

  const id = binder.id("sites", tool.site, ["tool", "site"]);
  if (id < 0) return undefined;
  const site = binder.physics.index.sites[id];
  const turn = quatAt(binder.physics.model.site_quat, id);
  return { body: site.body, position: add(site.position, rotate(turn, position)), quat: multiply(turn, quat) };
}

function bindMocap(binder: Binder, name: string, tool: Tool | undefined): Mocap | undefined {
  const body = binder.id("bodies", name, ["mocap"]);
  if (binder.failed) return undefined;
  const mocap = tool && findMocap(binder.physics, body, tool.body);
  if (!mocap) binder.refuse(["mocap"], `"${name}" must be a mocap body that is welded to the body of the tool.`);
  return mocap;
}

function bindGripper(binder: Binder, gripper: NonNullable<RobotFile["gripper"]>): Gripper {
  const names = [gripper.actuator].flat();
  const drives = names.map((name, position) => {
    const path = ["gripper", "actuator", ...(Array.isArray(gripper.actuator) ? [position] : [])];
    const actuator = binder.actuator(name, path);
    const [low, high] = binder.physics.index.actuators[actuator]?.range ?? [-Infinity, Infinity];
    const [open, closed] = (["open", "closed"] as const).map((key) => {
      const values = gripper[key];
      const value = typeof values === "number" ? values : values[position];
      if (typeof values !== "number" && values.length !== names.length) {
        if (position === 0) binder.refuse(["gripper", key], `Expected ${names.length} numbers, one for each actuator.`);
      } else if (value < low || value > high)
        binder.refuse(["gripper", key], `${value} is outside the range of "${name}", ${low} to ${high}.`);
      return value;
    });
    if (open === closed) binder.refuse(["gripper", "closed"], "The gripper's open and closed values are the same.");
    return { actuator, open, closed };
  });
  return { name: "gripper", fingers: binder.ids("bodies", gripper.fingers, ["gripper", "fingers"]), drives };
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
