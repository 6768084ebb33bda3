// What a model's format has no word for. It passes the compiler as a tuple, whose names follow their robot's prefix.
import { element, type Place, type XmlNode } from "../model/xml.ts";
import type { Physics } from "../physics.ts";
import type { SceneIndex } from "../scene-index.ts";
import { textAt } from "./compile.ts";
import { engineHandles } from "./engine-physics.ts";

/** The kind of element that each mark is put on. */
const MARKS = { "starts at": "joint", counterbalanced: "joint", "bears the robot": "site" };
type Mark = keyof typeof MARKS;
/** A number for each marked element, by its id. */
type Marked = ReadonlyMap<number, number>;

const marksOfScene = new WeakMap<SceneIndex, Map<Mark, Marked>>();

/** The sections of an MJCF document that mark the elements of these names, each with a number. */
export function markSections(mark: Mark, values: ReadonlyMap<string, number>, place: Place): XmlNode[] {
  const members = [...values].map(([objname, value]) =>
    element("element", place, { objtype: MARKS[mark], objname, prm: `${value}` }),
  );
  const tuple = element("tuple", place, { name: `benchwright ${mark}` }, members);
  return members.length > 0 ? [element("custom", place, {}, [tuple])] : [];
}

export function marked(physics: Physics, mark: Mark): Marked {
  const marks = marksOfScene.get(physics.index) ?? new Map<Mark, Marked>();
  const values = marks.get(mark) ?? readMark(physics, mark);
  marksOfScene.set(physics.index, marks.set(mark, values));
  return values;
}

function readMark(physics: Physics, mark: Mark): Marked {
  const { names, name_tupleadr, tuple_adr, tuple_size, tuple_objid, tuple_objprm } = engineHandles(physics).model;
  const values = new Map<number, number>();
  for (const [tuple, start] of tuple_adr.entries()) {
    if (!textAt(names, name_tupleadr[tuple]).endsWith(`benchwright ${mark}`)) continue;
    for (let at = start; at < start + tuple_size[tuple]; at++) values.set(tuple_objid[at], tuple_objprm[at]);
  }
  return values;
}

/** The model's own `qpos`, but with each joint of a URDF robot at its rest. */
export function restingQpos(physics: Physics): Float64Array {
  const pose = physics.model.qpos0.slice();
  for (const [joint, position] of marked(physics, "starts at"))
    pose[physics.index.joints[joint].qposAddress] = position;
  return pose;
}
