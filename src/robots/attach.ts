import { fromAxisAngle } from "../math/quaternion.ts";
import type { Vec3 } from "../math/vector.ts";
import { MODEL_ORIGIN } from "../physics/keyframes.ts";
import { ADDED_ROBOT_MARK, ROBOT_PREFIX } from "../physics/scene-index.ts";
import { childrenNamed, descendants, element, errorAt, settingsOf, type XmlNode } from "../physics/xml.ts";

const MOUNT_SITE = "robot_mount";
const POSE_ATTRIBUTES = ["pos", "quat", "axisangle", "xyaxes", "zaxis", "euler"];
/** How the robot is solved, which it may choose where the scene does not. The world's gravity and air are not its. */
const SOLVER_OPTIONS = /^(timestep|integrator|cone|impratio|solver|jacobian|(\w+_)?(iterations|tolerance))$/;

/** Nested poses, outermost first, as attributes of `<frame>`. */
export type MountFrames = Record<string, string>[];

export function framesAt(pos: Vec3, yaw: number): MountFrames {
  return [{ pos: pos.join(" "), quat: fromAxisAngle([0, 0, 1], yaw).join(" ") }];
}

/** The pose of the scene's mount site, if it has one. */
export function framesOfMountSite(scene: XmlNode): MountFrames | undefined {
  const chain = childrenNamed(scene, "worldbody").map(chainToMountSite).find(Boolean);
  if (!chain) return undefined;
  const site = chain[chain.length - 1];
  if (
    chain.some((node) => node.name === "replicate" || node.attributes.mocap === "true" || node.children.some(isJoint))
  )
    throw errorAt("bad-mount", site.place, `The site ${MOUNT_SITE} must be fixed to the world, and there only once.`);
  return chain.map(({ attributes }) =>
    Object.fromEntries(Object.entries(attributes).filter(([name]) => POSE_ATTRIBUTES.includes(name))),
  );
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
export function attachRobot(scene: XmlNode, robot: XmlNode, frames: MountFrames): void {
  const { place } = scene;
  const namesake = descendants(scene).find(
    ({ name, attributes }) =>
      ["body", "attach"].includes(name) && (attributes.name ?? attributes.prefix)?.startsWith(ROBOT_PREFIX),
  );
  if (namesake)
    throw errorAt(
      "bad-mount",
      namesake.place,
      `Names that start with "${ROBOT_PREFIX}" are kept for the robot that is added.`,
    );
  const options = Object.entries(settingsOf(robot, "option")).filter(([name]) => SOLVER_OPTIONS.test(name));
  scene.children.unshift(element("option", robot.place, Object.fromEntries(options) as Record<string, string>));
  stripSurroundings(robot);

  const attach = element("attach", place, { model: ROBOT_PREFIX, prefix: ROBOT_PREFIX });
  const placed = frames.reduceRight((inner, pose) => element("frame", place, pose, [inner]), attach);
  scene.children.push(
    element("asset", place, {}, [{ ...element("model", place, { name: ROBOT_PREFIX }), model: robot }]),
    element("worldbody", place, {}, [placed]),
    element("custom", place, {}, [element("numeric", place, { name: ADDED_ROBOT_MARK, data: "1" })]),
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
