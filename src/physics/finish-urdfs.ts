import { BenchwrightError, messageOf } from "../core/error.ts";
import { clamp } from "../math/portable.ts";
import { markWeakJoints } from "./counterbalance.ts";
import { engineHandles } from "./engine/engine-physics.ts";
import { markSections } from "./engine/marks.ts";
import { warnAt } from "./model/notes.ts";
import { prepareModel } from "./model/prepare-model.ts";
import { convertMeshes } from "./model/urdf/convert-meshes.ts";
import { giveUpMesh } from "./model/urdf/mesh-files.ts";
import { attributesOf, meshShapes } from "./model/urdf/tree.ts";
import { urdfOf, wrapUrdf } from "./model/urdf/wrap.ts";
import { childrenNamed, descendants, element, settingsOf, type XmlNode } from "./model/xml.ts";
import type { Physics } from "./physics.ts";

/** Metres. Links that are closer than this to merely touching, as closed fingers are, still collide. */
const LEAST_OVERLAP = 1e-4;
/** Geom groups: the one that the engine gives to visuals, and the first that is not drawn by default. */
const URDF_VISUALS = 1;
const HIDDEN = 3;

type Open = (prepared: XmlNode) => Promise<Physics>;

/** What the URDFs in a prepared tree still need, which takes the mesh readers or the engine. Edits the tree. */
export async function finishUrdfs(root: XmlNode, visuals: boolean, open: Open): Promise<void> {
  const areKept = settingsOf(root, "compiler").discardvisual !== "true";
  const nodes = descendants(root, true);
  for (const holder of nodes) {
    const robot = holder.model;
    if (robot?.name !== "robot") continue;
    await convertMeshes(robot, areKept ? (visuals ? "drawn" : "sensed") : "discarded");
    const wrapper = nodes.find((node) => node.name === "mujoco" && urdfOf(node) === robot);
    const physics = await openAtRest(robot, wrapper !== undefined, open);
    let exclusions: XmlNode[];
    try {
      exclusions = excludeOverlaps(physics, robot);
      if (wrapper && childrenNamed(wrapper, "actuator").length > 0)
        wrapper.children.push(...markWeakJoints(physics, robot), ...markStarts(physics, robot));
    } finally {
      physics.close();
    }
    if (exclusions.length === 0) continue;
    // URDF has no word for an exclusion, so one that a scene names as a `<model>` needs a wrapper too.
    if (!wrapper) holder.model = withoutSections(wrapUrdf(robot), ["option", "contact"]);
    (wrapper ?? holder.model)?.children.push(element("contact", robot.place, {}, exclusions));
  }
}

/** The engine shows a link's collisions, which cover its visuals, and URDF has no word for a geom's group. */
export function hideUrdfCollisions(physics: Physics, root: XmlNode): void {
  const drawn = descendants(root, true)
    .filter((node) => node.name === "link" && childrenNamed(node, "visual").length > 0)
    .map((link) => link.attributes.name);
  const { bodies, geoms } = physics.index;
  const groups: Int32Array = engineHandles(physics).model.geom_group;
  const seen = new Set(
    geoms.filter(({ collides }, id) => !collides && groups[id] === URDF_VISUALS).map(({ body }) => body),
  );
  // Attaching puts a prefix before a link's name.
  const covered = new Set([...seen].filter((body) => drawn.some((name) => bodies[body].name.endsWith(name))));
  for (const [id, { body, collides }] of geoms.entries()) if (collides && covered.has(body)) groups[id] = HIDDEN;
}

function withoutSections(node: XmlNode, names: string[]): XmlNode {
  return { ...node, children: node.children.filter(({ name }) => !names.includes(name)) };
}

/** The robot alone, without visuals. The caller closes it. */
async function openAtRest(robot: XmlNode, isWrapped: boolean, open: Open): Promise<Physics> {
  const solid = wrapUrdf({ ...robot, children: robot.children.map((node) => withoutSections(node, ["visual"])) });
  const physics = await open(prepareModel(isWrapped ? solid : withoutSections(solid, ["contact"]), false)).catch(
    async (error) => {
      if (error instanceof BenchwrightError && error.message.includes(": In <mujoco>")) await blameMesh(robot, open);
      throw error;
    },
  );
  moveToRest(physics, robot);
  return physics;
}

/** Links that overlap at rest would jam the joints between them, so they do not collide with each other. */
function excludeOverlaps(physics: Physics, robot: XmlNode): XmlNode[] {
  const overlaps = overlappingLinks(physics);
  return childrenNamed(robot, "link").flatMap((link) => {
    const { name } = link.attributes;
    const others = [...(overlaps.get(name) ?? [])];
    if (others.length === 0) return [];
    const message =
      `The link "${name}" overlaps "${others.join('", "')}" at rest, so it never collides with ` +
      `${others.length > 1 ? "them" : "that link"}. To have it collide, trim or split the collision shapes.`;
    warnAt(link, "links-overlap", message);
    link.isRevised = true;
    return others.map((other) => element("exclude", link.place, { body1: other, body2: name }));
  });
}

/** Each joint goes to its robot file's home, or as near to 0 as its limits allow. */
function moveToRest(physics: Physics, robot: XmlNode): void {
  const written = new Map(childrenNamed(robot, "joint").map((joint) => [joint.attributes.name, joint]));
  const joints = new Map(physics.index.joints.map((joint) => [joint.name, joint]));
  function restOf(name: string): number {
    const range = joints.get(name)?.range ?? [-Infinity, Infinity];
    return clamp(Number(written.get(name)?.attributes.home ?? 0), ...range);
  }
  for (const { name, type, qposAddress } of joints.values()) {
    const joint = written.get(name);
    if (!joint || (type !== "hinge" && type !== "slide")) continue;
    const { joint: leader = name, multiplier = 1, offset = 0 } = attributesOf(joint, "mimic");
    physics.data.qpos[qposAddress] = restOf(leader) * Number(multiplier) + Number(offset);
  }
}

/** By the later link of each pair. Links of separate trees, such as a robot and a loose object, always collide. */
function overlappingLinks(physics: Physics): Map<string, Set<string>> {
  const { index, contacts } = physics;
  const overlaps = new Map<string, Set<string>>();
  physics.forward();
  for (let contact = 0; contact < contacts.count; contact++) {
    const [first, second] = ([0, 1] as const)
      .map((side) => index.geoms[contacts.geom(contact, side)].body)
      .sort((a, b) => a - b);
    const roots = physics.model.body_rootid;
    if (contacts.distance(contact) > -LEAST_OVERLAP || roots[first] !== roots[second]) continue;
    const { name } = index.bodies[second];
    overlaps.set(name, (overlaps.get(name) ?? new Set<string>()).add(index.bodies[first].name));
  }
  return overlaps;
}

/** A joint whose range excludes 0, or that mimics one away from 0, would start there and be thrown into place. */
function markStarts({ index, data }: Physics, robot: XmlNode): XmlNode[] {
  const written = new Map(childrenNamed(robot, "joint").map((joint) => [joint.attributes.name, joint]));
  const starts = new Map<string, number>();
  for (const { name, type, qposAddress } of index.joints) {
    const joint = written.get(name);
    const rest = data.qpos[qposAddress];
    if (!joint || (type !== "hinge" && type !== "slide") || rest === 0 || Number(joint.attributes.home)) continue;
    starts.set(name, rest);
    joint.isRevised = true;
  }
  return markSections("starts at", starts, robot.place);
}

/** The engine gives no line for a mesh that it refuses, and often no name. So each is tried alone. */
async function blameMesh(robot: XmlNode, open: Open): Promise<void> {
  const settings = element("mujoco", robot.place, {}, [element("compiler", robot.place, { fusestatic: "false" })]);
  const tried = new Set<string>();
  for (const use of meshShapes(robot)) {
    const key = JSON.stringify(use.mesh.attributes);
    if (use.shape.name !== "collision" || tried.has(key)) continue;
    tried.add(key);
    try {
      const alone = wrapUrdf({ ...robot, children: [settings, { ...use.link, children: [use.shape] }] });
      (await open(prepareModel(alone, false))).close();
    } catch (error) {
      const cause = messageOf(error).replace(/^.*?: In <[^>]*>: | ?\.( Try setting.*| Consider .*)?$/g, "");
      giveUpMesh(use, "bad-mesh", `is refused: ${cause}. Export it again as a closed solid, or use a box instead.`);
    }
  }
}
