import { basename } from "pathe";
import { resolveFrom } from "../files/file-source.ts";
import { assetPath } from "./asset-path.ts";
import { childrenNamed, DEEPEST_NESTING, descendants, element, errorAt, type XmlNode } from "./xml.ts";

/** How many folders above a URDF file its ROS package may start. */
const PACKAGE_DEPTH = 4;
/** A servo gives its joint's whole effort at this error, in radians or metres. */
const SATURATING_ERROR = { revolute: 0.02, continuous: 0.02, prismatic: 0.01 };
/** For a joint that states none, in N·m or N. */
const DEFAULT_EFFORT = 50;
/** A rotor inertia of kp over this keeps a light link's servo below 200 rad/s, and so stable. */
const FASTEST_SERVO_SQUARED = 40_000;

/** Keeps every link's name, and drops what the engine cannot read and physics does not need. */
export function prepareUrdf(robot: XmlNode): void {
  const macro = descendants(robot).find(({ name }) => name.startsWith("xacro:"));
  if (macro) throw errorAt("bad-xml", macro.place, "This is a xacro template. Expand it to URDF with xacro first.");
  refuseLongChain(robot);
  robot.children = robot.children.filter((node) => ["link", "joint", "material", "mujoco"].includes(node.name));
  for (const link of childrenNamed(robot, "link"))
    link.children = link.children.filter((node) => node.name !== "visual" || hasReadableMeshes(node));
  if (childrenNamed(robot, "mujoco").length === 0) robot.children.unshift(element("mujoco", robot.place));
  const [extension] = childrenNamed(robot, "mujoco");
  if (childrenNamed(extension, "compiler").length === 0) extension.children.push(element("compiler", robot.place));
  Object.assign(childrenNamed(extension, "compiler")[0].attributes, { fusestatic: "false", discardvisual: "false" });
}

function hasReadableMeshes(visual: XmlNode): boolean {
  return descendants(visual).every((node) => node.name !== "mesh" || /\.(stl|obj)$/i.test(node.attributes.filename));
}

function linkOf(joint: XmlNode, end: "parent" | "child"): string {
  return childrenNamed(joint, end)[0]?.attributes.link;
}

function refuseLongChain(robot: XmlNode): void {
  const joints = childrenNamed(robot, "joint").filter((joint) => linkOf(joint, "child") !== undefined);
  const parents = new Map(joints.map((joint) => [linkOf(joint, "child"), linkOf(joint, "parent")]));
  for (const joint of joints) {
    let depth = 0;
    for (let link = parents.get(linkOf(joint, "child")); link !== undefined; link = parents.get(link))
      if (++depth > DEEPEST_NESTING)
        throw errorAt("bad-xml", joint.place, `Links form a loop, or a chain of more than ${DEEPEST_NESTING}.`);
  }
}

/** Where a mesh may be. No ROS index is at hand, so a package is looked for in the folders above the file. */
export function urdfMeshPaths(file: string, meshFolder: string, reference: string): string[] {
  const inFolder = (path: string): string => assetPath(file, meshFolder, path);
  const [, packageName, path] = /^package:\/\/([^/]+)\/(.*)$/.exec(reference) ?? [];
  if (path === undefined) return [inFolder(reference.replace(/^file:\/\//, "")), inFolder(basename(reference))];
  const above = Array.from({ length: PACKAGE_DEPTH + 1 }, (_, levels) => "../".repeat(levels));
  return [
    ...above.flatMap((up) => [resolveFrom(file, `${up}${packageName}/${path}`), resolveFrom(file, up + path)]),
    inFolder(basename(path)),
  ];
}

/** An MJCF document that holds the URDF one, so that it takes a robot, or is attached, as any other. */
export function wrapUrdf(robot: XmlNode): XmlNode {
  const { place } = robot;
  const option = childrenNamed(childrenNamed(robot, "mujoco")[0], "option")[0]?.attributes;
  return element("mujoco", place, { model: robot.attributes.name ?? "robot" }, [
    element("option", place, { integrator: "implicitfast", ...option }),
    element("asset", place, {}, [{ ...element("model", place, { name: "urdf" }), model: robot }]),
    element("worldbody", place, {}, [element("attach", place, { model: "urdf", prefix: "" })]),
    element("contact", place, {}, baseExclusions(robot)),
  ]);
}

/** Neighbouring links overlap. The engine lets them, except where one is fixed to the world, and there they jam. */
function baseExclusions(robot: XmlNode): XmlNode[] {
  const joints = childrenNamed(robot, "joint");
  const jointAbove = new Map(joints.map((joint) => [linkOf(joint, "child"), joint]));
  const movingJointAbove = (link: string): XmlNode | undefined => {
    const joint = jointAbove.get(link);
    return joint?.attributes.type === "fixed" ? movingJointAbove(linkOf(joint, "parent")) : joint;
  };
  const solids = childrenNamed(robot, "link").filter((link) => childrenNamed(link, "collision").length > 0);
  const solidNames = new Set(solids.map((link) => link.attributes.name).filter((name) => name !== "world"));

  return [...solidNames].flatMap((link) => {
    const joint = movingJointAbove(link);
    if (!joint || joint.attributes.type === "floating" || movingJointAbove(linkOf(joint, "parent"))) return [];
    const bearers: string[] = [];
    for (let above: XmlNode | undefined = joint; above; above = jointAbove.get(linkOf(above, "parent")))
      bearers.push(linkOf(above, "parent"));
    return bearers
      .filter((bearer) => solidNames.has(bearer))
      .map((bearer) => element("exclude", joint.place, { body1: bearer, body2: link }));
  });
}

/** The URDF document that `model` wraps, if it does. */
export function urdfOf(model: XmlNode): XmlNode | undefined {
  const nested = childrenNamed(model, "asset")[0]?.children[0]?.model;
  return nested?.place === model.place ? nested : undefined;
}

/** URDF has no actuators. Each joint that does not mimic another gets a position servo of its own name. */
export function addUrdfServos(model: XmlNode): void {
  const urdf = urdfOf(model);
  if (!urdf) return;
  const servos = childrenNamed(urdf, "joint").flatMap((joint) => {
    const { name, type } = joint.attributes;
    if (!Object.hasOwn(SATURATING_ERROR, type) || childrenNamed(joint, "mimic").length > 0) return [];
    const limit = childrenNamed(joint, "limit")[0]?.attributes ?? {};
    const effort = Number(limit.effort) > 0 ? Number(limit.effort) : DEFAULT_EFFORT;
    const kp = effort / SATURATING_ERROR[type as keyof typeof SATURATING_ERROR];
    const isLimited = type !== "continuous" && Number(limit.lower) < Number(limit.upper);
    return element("position", joint.place, {
      name,
      joint: name,
      kp: `${kp}`,
      dampratio: "1",
      armature: `${kp / FASTEST_SERVO_SQUARED}`,
      ...(isLimited && { ctrlrange: `${limit.lower} ${limit.upper}` }),
    });
  });
  model.children.push(element("actuator", model.place, {}, servos));
}
