import { fromAxisAngle } from "../../math/quaternion.ts";
import { add, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import { MODEL_ORIGIN } from "../../physics/engine/keyframes.ts";
import { markSections } from "../../physics/engine/marks.ts";
import { childrenNamed, descendants, element, errorAt, type XmlNode } from "../../physics/model/xml.ts";
import { ADDED_ROBOT_MARK } from "../../physics/scene-index.ts";
import { adoptOptions } from "./adopt-options.ts";

const MOUNT_SITE = "robot_mount";
const ORIENTATIONS = ["quat", "axisangle", "xyaxes", "zaxis", "euler"];

/** Nested poses, outermost first, as attributes of `<frame>`. */
export type MountFrames = Record<string, string>[];

export function framesAt(pos: Vec3, yaw: number): MountFrames {
  return [{ pos: pos.join(" "), quat: fromAxisAngle([0, 0, 1], yaw).join(" ") }];
}

/** The pose of the scene's mount site, if it has one, which is then marked as bearing the robot. */
export function framesOfMountSite(scene: XmlNode): MountFrames | undefined {
  const chain = childrenNamed(scene, "worldbody").map(chainToMountSite).find(Boolean);
  if (!chain) return undefined;
  const site = chain[chain.length - 1];
  if (
    chain.some((node) => node.name === "replicate" || node.attributes.mocap === "true" || node.children.some(isJoint))
  )
    throw errorAt("bad-mount", site.place, `The site ${MOUNT_SITE} must be fixed to the world, and there only once.`);
  const className =
    site.attributes.class ?? chain.findLast(({ attributes }) => attributes.childclass)?.attributes.childclass;
  const pose = poseOf([...siteDefaults(scene, className), site]);
  site.isRevised = "fromto" in site.attributes || !isSame(pose, poseOf([site]));
  scene.children.push(...markSections("bears the robot", new Map([[MOUNT_SITE, 1]]), site.place));
  return [...chain.slice(0, -1).map((node) => poseOf([node])), pose];
}

function isSame(a: Record<string, string>, b: Record<string, string>): boolean {
  return Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
}

/** The `<site>` of each default class from the main one down to `className`. */
function siteDefaults(scene: XmlNode, className = "main"): XmlNode[] {
  const mains = childrenNamed(scene, "default");
  const below = (parent: XmlNode): XmlNode[] | undefined => {
    for (const child of childrenNamed(parent, "default")) {
      const rest = child.attributes.class === className ? [] : below(child);
      if (rest) return [child, ...rest];
    }
    return undefined;
  };
  // A class inherits what the main one had by the end of its own section.
  const section = mains.findIndex(below);
  const classes = section < 0 ? mains : [...mains.slice(0, section + 1), ...(below(mains[section]) ?? [])];
  return classes.flatMap((node) => childrenNamed(node, "site"));
}

/** The pose that elements give in turn, each overriding those before, as attributes of `<frame>`. */
function poseOf(layers: XmlNode[]): Record<string, string> {
  const last = (names: string[]): [string, string][] =>
    layers.flatMap(({ attributes }) => Object.entries(attributes).filter(([name]) => names.includes(name))).slice(-1);
  const ends = last(["fromto"])[0]?.[1].trim().split(/\s+/).map(Number);
  if (!ends) return Object.fromEntries([...last(["pos"]), ...last(ORIENTATIONS)]);
  const [from, to] = [vec3At(ends, 0), vec3At(ends, 1)];
  return { pos: scale(add(from, to), 0.5).join(" "), zaxis: subtract(from, to).join(" ") };
}

function isJoint({ name }: XmlNode): boolean {
  return name === "joint" || name === "freejoint";
}

function chainToMountSite(parent: XmlNode): XmlNode[] | undefined {
  for (const child of parent.children) {
    const rest = child.name === "site" && child.attributes.name === MOUNT_SITE ? [] : chainToMountSite(child);
    if (rest) return [child, ...rest];
  }
  return undefined;
}

/** Adds `robot` after all else in `scene`, so that the scene's ids and keyframes stay as they are. Edits both. */
export function attachRobot(scene: XmlNode, robot: XmlNode, frames: MountFrames, prefix: string): void {
  const { place } = scene;
  const namesake = descendants(scene).find(
    ({ name, attributes }) =>
      ["body", "attach"].includes(name) && (attributes.name ?? attributes.prefix)?.startsWith(prefix),
  );
  if (namesake)
    throw errorAt(
      "bad-mount",
      namesake.place,
      `Names that start with "${prefix}" are kept for the robot that is added.`,
    );
  adoptOptions(scene, robot);
  stripSurroundings(robot);

  const attach = element("attach", place, { model: prefix, prefix });
  const placed = frames.reduceRight((inner, pose) => element("frame", place, pose, [inner]), attach);
  scene.children.push(
    element("asset", place, {}, [{ ...element("model", place, { name: prefix }), model: robot }]),
    element("worldbody", place, {}, [placed]),
    element("custom", place, {}, [element("numeric", place, { name: ADDED_ROBOT_MARK + prefix, data: "1" })]),
  );
}

/** A robot's model often brings a floor, lights and a sky of its own. */
function stripSurroundings(robot: XmlNode): void {
  robot.children = robot.children.filter(({ name }) => !["option", "visual", "statistic"].includes(name));
  for (const assets of childrenNamed(robot, "asset"))
    assets.children = assets.children.filter(({ attributes }) => attributes.type !== "skybox");
  for (const world of childrenNamed(robot, "worldbody"))
    world.children = world.children.filter(({ name, attributes }) => name !== "light" && attributes.type !== "plane");

  const nodes = descendants(robot, true);
  // The prefix is what marks a body or a keyframe as the robot's, and only a name takes it.
  const sections = [...childrenNamed(robot, "worldbody"), ...childrenNamed(robot, "keyframe")];
  for (const [number, { name, attributes }] of sections.flatMap((section) => descendants(section)).entries())
    if (name === "key" || name === "body") attributes.name ||= `unnamed_${name}_${number}`;
  if (nodes.some(({ name, attributes }) => name === "freejoint" || ["free", "floating"].includes(attributes.type))) {
    const origin = element("site", robot.place, { name: MODEL_ORIGIN, pos: "0 0 0", quat: "1 0 0 0", group: "5" });
    robot.children.push(element("worldbody", robot.place, {}, [origin]));
  }
}
