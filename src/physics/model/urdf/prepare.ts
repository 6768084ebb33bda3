import type { FileSource } from "../../../files/file-source.ts";
import { warnAt } from "../notes.ts";
import { childrenNamed, DEEPEST_NESTING, descendants, element, errorAt, type XmlNode } from "../xml.ts";
import { repairInertias } from "./inertia.ts";
import { repairLimits } from "./limits.ts";
import { readMeshFiles } from "./mesh-files.ts";
import { jointsAbove, linkOf } from "./tree.ts";

/** Makes a URDF document one that the engine takes, with every link's name kept, and reads the meshes that it names. */
export async function prepareUrdf(files: FileSource, robot: XmlNode): Promise<void> {
  const macro = descendants(robot).find(({ name }) => name.startsWith("xacro:"));
  if (macro) throw errorAt("bad-xml", macro.place, "This is a xacro template. Expand it to URDF with xacro first.");
  refuseLongChain(robot);
  requireLinks(robot);
  robot.children = robot.children.filter((node) => ["link", "joint", "material", "mujoco"].includes(node.name));
  if (childrenNamed(robot, "mujoco").length === 0) robot.children.unshift(element("mujoco", robot.place));
  const [extension] = childrenNamed(robot, "mujoco");
  if (childrenNamed(extension, "compiler").length === 0) extension.children.push(element("compiler", robot.place));
  Object.assign(childrenNamed(extension, "compiler")[0].attributes, { fusestatic: "false", discardvisual: "false" });

  repairInertias(robot);
  for (const joint of childrenNamed(robot, "joint")) repairLimits(joint);
  await readMeshFiles(files, robot);
  for (const { attributes } of childrenNamed(extension, "compiler"))
    for (const setting of ["meshdir", "texturedir", "assetdir", "strippath"]) delete attributes[setting];
}

/** A joint must join two links. An empty frame that was left behind when its parent was deleted is dropped. */
function requireLinks(robot: XmlNode): void {
  const links = new Map(childrenNamed(robot, "link").map((link) => [link.attributes.name, link]));
  const parents = new Set(childrenNamed(robot, "joint").map((joint) => linkOf(joint, "parent")));
  const dropped = new Set<XmlNode>();
  for (const joint of childrenNamed(robot, "joint")) {
    const [parent, child] = [linkOf(joint, "parent"), linkOf(joint, "child")];
    const absent = [parent, child].find((name) => name !== undefined && !links.has(name));
    if (absent === undefined) continue;
    const cause = `The joint "${joint.attributes.name}" names the link "${absent}", which this file does not have.`;
    const frame = links.get(child);
    if (joint.attributes.type !== "fixed" || frame?.children.length !== 0 || parents.has(child))
      throw errorAt("compile-error", joint.place, `${cause} Correct the name, or add <link name="${absent}"/>.`);
    warnAt(robot, "loose-link", `${cause} So the empty link "${child}" is left out.`, frame.place);
    dropped.add(joint).add(frame);
  }
  robot.children = robot.children.filter((node) => !dropped.has(node));
}

function refuseLongChain(robot: XmlNode): void {
  const joints = jointsAbove(robot);
  for (const joint of joints.values()) {
    let depth = 0;
    for (let above = joints.get(linkOf(joint, "parent")); above; above = joints.get(linkOf(above, "parent")))
      if (++depth > DEEPEST_NESTING)
        throw errorAt("bad-xml", joint.place, `Links form a loop, or a chain of more than ${DEEPEST_NESTING}.`);
  }
}
