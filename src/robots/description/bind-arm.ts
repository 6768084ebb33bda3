import type { Path } from "../../core/diagnostic.ts";
import { square, sum } from "../../math/portable.ts";
import { multiply, type Quat, quatAt, rotate } from "../../math/quaternion.ts";
import { add, type Vec3 } from "../../math/vector.ts";
import { subtreeOf } from "../../physics/scene-index.ts";
import { findMocap } from "../control/mocap.ts";
import { type Arm, type Gripper, type Mocap, ONLY_ARM, type Tool } from "../robot.ts";
import type { Binder } from "./binder.ts";
import type { WrittenArm, WrittenGripper } from "./robot-file.ts";

const DRIVE_KEYS = ["actuator", "open", "closed"] as const;

/** `path` leads to the map that has the arm's keys: the file itself for a robot's only arm. */
export function bindArmParts(binder: Binder, name: string, written: WrittenArm, path: Path): Omit<Arm, "home"> {
  const { index } = binder.physics;
  const joints = binder.ids("joints", written.joints, [...path, path.length > 0 ? "joints" : "arm_joints"]);
  const tool = written.tool && bindTool(binder, written.tool, [...path, "tool"]);
  const mocap = written.mocap === undefined ? undefined : bindMocap(binder, written.mocap, tool, [...path, "mocap"]);
  const gripperName = name === ONLY_ARM ? "gripper" : `${name}/gripper`;
  const gripper = written.gripper && bindGripper(binder, gripperName, written.gripper, [...path, "gripper"]);
  if (tool && !binder.failed && joints.some((joint) => !subtreeOf(index, index.joints[joint].body)[tool.body]))
    binder.refuse(
      [...path, "tool"],
      "Not every arm joint moves this tool. It must be on or beyond the arm's last link.",
    );
  return { name, joints, tool, mocap, gripper };
}

function bindTool(binder: Binder, tool: NonNullable<WrittenArm["tool"]>, path: Path): Tool | undefined {
  const position = (tool.offset ?? [0, 0, 0]) as Vec3;
  const written = tool.quat ?? [1, 0, 0, 0];
  const length = Math.sqrt(sum(written.map(square)));
  if (length === 0) binder.refuse([...path, "quat"], "A quaternion of four zeros is no turn. Use [1, 0, 0, 0].");
  const quat = written.map((part) => part / length) as Quat;
  if (tool.site === undefined) return { body: binder.id("bodies", tool.body ?? "", [...path, "body"]), position, quat };

  const id = binder.id("sites", tool.site, [...path, "site"]);
  if (id < 0) return undefined;
  const site = binder.physics.index.sites[id];
  const turn = quatAt(binder.physics.model.site_quat, id);
  return { body: site.body, position: add(site.position, rotate(turn, position)), quat: multiply(turn, quat) };
}

function bindMocap(binder: Binder, name: string, tool: Tool | undefined, path: Path): Mocap | undefined {
  const body = binder.id("bodies", name, path);
  if (binder.failed) return undefined;
  const mocap = tool && findMocap(binder.physics, body, tool.body);
  if (!mocap) binder.refuse(path, `"${name}" must be a mocap body that is welded to the body of the tool.`);
  return mocap;
}

export function bindGripper(binder: Binder, name: string, gripper: WrittenGripper, path: Path): Gripper {
  const fingers = binder.ids("bodies", gripper.fingers, [...path, "fingers"]);
  const palm = gripper.palm === undefined ? undefined : binder.id("bodies", gripper.palm, [...path, "palm"]);
  if (fingers.length < 2 && palm === undefined)
    binder.refuse([...path, "fingers"], 'A grasp takes two fingers, or one and a fixed jaw as "palm".');
  return { name, fingers, palm, drives: bindDrives(binder, gripper, path) };
}

function bindDrives(binder: Binder, written: WrittenGripper, path: Path): Gripper["drives"] {
  const missing = DRIVE_KEYS.filter((key) => written[key] === undefined);
  if (missing.length < DRIVE_KEYS.length)
    for (const key of missing) binder.refuse(path, `"${key}" is required.`, undefined, "missing-key");
  if (missing.length > 0) return [];

  const gripper = written as Required<WrittenGripper>;
  const names = [gripper.actuator].flat();
  return names.map((name, position) => {
    const actuator = binder.actuator(name, [
      ...path,
      "actuator",
      ...(Array.isArray(gripper.actuator) ? [position] : []),
    ]);
    const [low, high] = binder.physics.index.actuators[actuator]?.range ?? [-Infinity, Infinity];
    const [open, closed] = (["open", "closed"] as const).map((key) => {
      const values = gripper[key];
      const value = typeof values === "number" ? values : values[position];
      if (typeof values !== "number" && values.length !== names.length) {
        if (position === 0) binder.refuse([...path, key], `Expected ${names.length} numbers, one for each actuator.`);
      } else if (value < low || value > high)
        binder.refuse([...path, key], `${value} is outside the range of "${name}", ${low} to ${high}.`);
      return value;
    });
    if (open === closed) binder.refuse([...path, "closed"], "The gripper's open and closed values are the same.");
    return { actuator, open, closed };
  });
}
