import type { ErrorCode } from "../../core/error-codes.ts";
import { unknownWord } from "../../core/suggest.ts";
import type { SceneIndex } from "../../physics/scene-index.ts";
import { findId, type NamedKind, namesOf, ROBOT_PREFIX, subtreeOf } from "../../physics/scene-index.ts";
import { type Member, membersOf, prefixesOf } from "../../robots/members.ts";
import { COMMON_WORDS, FIRST_ROLE, ONLY_ARM, type Robot } from "../../robots/robot.ts";
import { bodyFrame, type Frame, offsetFrame, siteFrame } from "./frame.ts";
import { bodyPart, geomPart, type Part, partWhere } from "./part.ts";

/** What is known of a scene without simulating it. */
export interface SceneFacts {
  index: SceneIndex;
  robots: readonly Robot[];
}

/** What each kind of name is bound to. Numbers are ids in the scene. */
export interface NameBindings {
  /** A body or a site. */
  frame: Frame;
  /** Something that can touch: a body with those below it, a geom, or the whole robot. */
  part: Part;
  /** A robot, or one of its arms, its grippers or its base. */
  member: Member;
  /** What grasps: a member, or else the geoms whose names, or whose bodies' names, start with the text. */
  prefix: Part & { member?: Member };
  /** A robot, bound to its base. */
  base: Frame;
  body: number;
  /** A hinge or a slide. */
  joint: number;
  /** A ball joint. */
  ball: number;
  geom: number;
  actuator: number;
  sensor: number;
  camera: number;
  light: number;
  material: number;
  texture: number;
  keyframe: number;
  /** A keyframe, or `home` for the robot's own pose where no keyframe has that name. */
  pose: number | "home";
}
export type NameKind = keyof NameBindings;

interface NameRule<T> {
  noun: string;
  known(scene: SceneFacts): string[];
  find(word: string, scene: SceneFacts): T | undefined;
  /** Why something that exists will not do. */
  refuse?(found: T, scene: SceneFacts): string | undefined;
}

function byId(kind: NamedKind, noun: string): NameRule<number> {
  return { noun, known: ({ index }) => namesOf(index, kind), find: (word, { index }) => findId(index, kind, word) };
}

/**
 * The words that mean a point of a robot, where the scene does not use them itself. The plain ones mean the first
 * robot and its first arm. Where there are more, `ROLE/tool` and `ROLE/ARM/tool` say which.
 */
function robotFrames({ robots }: SceneFacts): Map<string, Frame> {
  const frames = new Map<string, Frame>();
  for (const robot of robots) {
    const { role, base, arms } = robot;
    const prefixes = prefixesOf(robots, robot);
    const words = [role, ...prefixes.flatMap((prefix) => [`${prefix}base`, ...(prefix ? [] : [FIRST_ROLE])])];
    for (const word of words) frames.set(word, bodyFrame(base));
    for (const [at, { name, tool }] of arms.entries()) {
      const starts = prefixes.flatMap((prefix) => [
        ...(at === 0 ? [prefix] : []),
        ...(name === ONLY_ARM ? [] : [`${prefix}${name}/`]),
      ]);
      for (const start of starts)
        for (const word of ["tool", "gripper"]) if (tool) frames.set(start + word, offsetFrame(tool));
    }
  }
  return frames;
}

function hasArm({ robots }: SceneFacts): boolean {
  return robots.some(({ arms }) => arms.some(({ joints }) => joints.length > 0));
}

const frame: NameRule<Frame> = {
  noun: "body or site",
  known: (scene) => [...namesOf(scene.index, "bodies"), ...namesOf(scene.index, "sites"), ...robotFrames(scene).keys()],
  find(word, scene) {
    const { index } = scene;
    const body = findId(index, "bodies", word);
    const site = findId(index, "sites", word);
    // A site of the scene goes before a body that only an added prefix or suffix finds.
    const isSite =
      site !== undefined &&
      (body === undefined || (index.bodies[body].name !== word && index.sites[site].name === word));
    if (isSite) return siteFrame(site, index.sites[site].body);
    return body === undefined ? robotFrames(scene).get(word) : bodyFrame(body);
  },
};

const member: NameRule<Member> = {
  noun: "robot, arm or gripper",
  known: ({ index, robots }) => [...membersOf(index, robots).keys()],
  find: (word, { index, robots }) => membersOf(index, robots).get(word),
};

function memberPart(index: SceneIndex, { bodies }: Member): Part {
  return partWhere(index, ({ body }) => bodies[body]);
}

const part: NameRule<Part> = {
  noun: "body or geom",
  known: (scene) => [...frame.known(scene), ...namesOf(scene.index, "geoms"), ...member.known(scene)],
  find(word, scene) {
    const { index, robots } = scene;
    const robot = robots.find(({ role }) => role === word);
    const meant = robot ? [robot] : word === FIRST_ROLE ? robots : [];
    if (meant.length > 0) return partWhere(index, (geom) => meant.some(({ bodies }) => bodies[geom.body]));
    const geom = findId(index, "geoms", word);
    if (geom !== undefined && findId(index, "bodies", word) === undefined) return geomPart(index, geom);
    const found = frame.find(word, scene);
    if (found) return bodyPart(index, found.body);
    const limb = member.find(word, scene);
    return limb && memberPart(index, limb);
  },
};

const prefix: NameRule<NameBindings["prefix"]> = {
  noun: "arm, gripper or start of a geom's or body's name",
  known: (scene) => [...member.known(scene), ...part.known(scene)],
  find(word, scene) {
    const { index, robots } = scene;
    const bare = word.replace(/\/$/, "");
    // With one robot these words choose nothing, and `grasped: [cube, gripper]` is known to mean a touch.
    const holder = robots.length === 1 && COMMON_WORDS.includes(bare) ? undefined : member.find(bare, scene);
    if (holder) return { ...memberPart(index, holder), member: holder };
    const matches = (name: string): boolean => name.startsWith(word) || name.startsWith(ROBOT_PREFIX + word);
    const named = findId(index, "bodies", word);
    const jaws = named === undefined ? [] : subtreeOf(index, named);
    const found = partWhere(
      index,
      (geom) => matches(geom.name) || matches(index.bodies[geom.body].name) || jaws[geom.body] === true,
    );
    return found.geoms.length > 0 ? found : undefined;
  },
};

const base: NameRule<Frame> = {
  noun: "robot",
  known: ({ index, robots }) => [
    ...robots.flatMap(({ role, name }) => [role, name]),
    ...index.bodies.filter((body) => body.parent === 0 && body.movable && body.name).map((body) => body.name),
  ],
  find(word, { index, robots }) {
    const named = word === FIRST_ROLE ? robots[0] : robots.find(({ name }) => name === word);
    const robot = robots.find(({ role }) => role === word) ?? named;
    const body = robot?.base ?? findId(index, "bodies", word);
    return body === undefined ? undefined : bodyFrame(body);
  },
  refuse: ({ body }, { index }) =>
    index.bodies[body].movable ? undefined : "has a fixed base, so a clause on its base never changes",
};

const keyframe = byId("keyframes", "keyframe");

const RULES: { [Kind in NameKind]: NameRule<NameBindings[Kind]> } = {
  frame,
  part,
  member,
  prefix,
  base,
  body: byId("bodies", "body"),
  actuator: byId("actuators", "actuator"),
  sensor: byId("sensors", "sensor"),
  camera: byId("cameras", "camera"),
  light: byId("lights", "light"),
  material: byId("materials", "material"),
  texture: byId("textures", "texture"),
  keyframe,
  pose: {
    noun: "keyframe",
    known: (scene) => [...keyframe.known(scene), ...(hasArm(scene) ? ["home"] : [])],
    find: (word, scene) => keyframe.find(word, scene) ?? (word === "home" && hasArm(scene) ? "home" : undefined),
  },
  joint: {
    ...byId("joints", "joint"),
    refuse(id, { index }) {
      const { type } = index.joints[id];
      return type === "free" || type === "ball" ? `is a ${type} joint, which has no single position` : undefined;
    },
  },
  ball: {
    ...byId("joints", "ball joint"),
    refuse: (id, { index }) => (index.joints[id].type === "ball" ? undefined : "is not a ball joint"),
  },
  geom: {
    ...byId("geoms", "geom"),
    refuse: (id, { index }) => (index.geoms[id].collides ? undefined : "takes no part in collisions"),
  },
};

/** The words that may be written for a name of this kind. */
export function knownNames(kind: NameKind, scene: SceneFacts): string[] {
  return [...new Set(RULES[kind].known(scene))];
}

export function lookUp<Kind extends NameKind>(
  kind: Kind,
  word: string,
  scene: SceneFacts,
  maySuggest: () => boolean = () => true,
): { found: NameBindings[Kind] } | { code: ErrorCode; message: string; suggestion?: string } {
  const rule: NameRule<NameBindings[Kind]> = RULES[kind];
  const found = rule.find(word, scene);
  if (found === undefined)
    return {
      code: "unknown-name",
      ...unknownWord(rule.noun, word, maySuggest() ? knownNames(kind, scene) : undefined),
    };
  const reason = rule.refuse?.(found, scene);
  return reason === undefined ? { found } : { code: "wrong-kind", message: `"${word}" ${reason}.` };
}
