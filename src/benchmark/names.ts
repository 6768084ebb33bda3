import { unknownWord } from "../document/suggest.ts";
import { findId, type NamedKind, namesOf, ROBOT_PREFIX, subtreeOf } from "../physics/scene-index.ts";
import type { SceneFacts } from "./declaration.ts";
import { bodyFrame, type Frame, offsetFrame, siteFrame } from "./frame.ts";
import { bodyPart, geomPart, type Part, partWhere } from "./part.ts";
import type { NameBindings, NameKind } from "./value-type.ts";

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

/** The words that mean a point of whichever robot is evaluated, where the scene does not use them itself. */
function robotFrames({ robot }: SceneFacts): Map<string, Frame> {
  const frames = new Map<string, Frame>();
  if (robot) for (const word of ["robot", "base"]) frames.set(word, bodyFrame(robot.base));
  if (robot?.tool) for (const word of ["tool", "gripper"]) frames.set(word, offsetFrame(robot.tool));
  return frames;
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

const part: NameRule<Part> = {
  noun: "body or geom",
  known: (scene) => [...frame.known(scene), ...namesOf(scene.index, "geoms")],
  find(word, scene) {
    const { index, robot } = scene;
    if (word === "robot" && robot) return partWhere(index, (geom) => robot.bodies[geom.body]);
    const geom = findId(index, "geoms", word);
    if (geom !== undefined && findId(index, "bodies", word) === undefined) return geomPart(index, geom);
    const found = frame.find(word, scene);
    return found && bodyPart(index, found.body);
  },
};

const prefix: NameRule<Part> = {
  noun: "start of a geom's or body's name",
  known: part.known,
  find(word, { index }) {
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
  known: ({ index, robot }) => [
    ...(robot ? ["robot", robot.name] : []),
    ...index.bodies.filter((body) => body.parent === 0 && body.movable && body.name).map((body) => body.name),
  ],
  find(word, { index, robot }) {
    const body = robot && (word === "robot" || word === robot.name) ? robot.base : findId(index, "bodies", word);
    return body === undefined ? undefined : bodyFrame(body);
  },
  refuse: ({ body }, { index }) =>
    index.bodies[body].movable ? undefined : "has a fixed base, so a clause on its base never changes",
};

const keyframe = byId("keyframes", "keyframe");

const RULES: { [Kind in NameKind]: NameRule<NameBindings[Kind]> } = {
  frame,
  part,
  prefix,
  base,
  body: byId("bodies", "body"),
  sensor: byId("sensors", "sensor"),
  keyframe,
  pose: {
    noun: "keyframe",
    known: (scene) => [...keyframe.known(scene), ...(scene.robot?.armJoints.length ? ["home"] : [])],
    find: (word, scene) =>
      keyframe.find(word, scene) ?? (word === "home" && scene.robot?.armJoints.length ? "home" : undefined),
  },
  joint: {
    ...byId("joints", "joint"),
    refuse(id, { index }) {
      const { type } = index.joints[id];
      return type === "free" || type === "ball" ? `is a ${type} joint, which has no single position` : undefined;
    },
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
): { found: NameBindings[Kind] } | { code: string; message: string; suggestion?: string } {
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
