import { engineHandles } from "./engine/engine-physics.ts";
import { marked, markSections } from "./engine/marks.ts";
import { warnAt } from "./model/notes.ts";
import { attributesOf, linkOf } from "./model/urdf/tree.ts";
import { childrenNamed, type XmlNode } from "./model/xml.ts";
import type { Physics } from "./physics.ts";
import { subtreeOf } from "./scene-index.ts";

/**
 * A real joint that is too weak for its links has a spring or a brake, which URDF cannot state. `physics` has the robot
 * alone, at rest. A joint without a range may be a pendulum, and a floating robot's load depends on how it stands.
 */
export function markWeakJoints(physics: Physics, robot: XmlNode): XmlNode[] {
  if (physics.index.joints.some(({ type }) => type === "free")) return [];
  const compiled = new Map(physics.index.joints.map((joint) => [joint.name, joint]));
  const loads = new Map<string, number>();
  for (const joint of childrenNamed(robot, "joint")) {
    const { name, type } = joint.attributes;
    const { dofAddress = -1, range } = compiled.get(name) ?? {};
    const load = Math.abs(physics.data.qfrc_bias[dofAddress]);
    const effort = Number(attributesOf(joint, "limit").effort);
    if (!(effort > 0 && load > effort) || childrenNamed(joint, "mimic").length > 0) continue;
    const message =
      `The joint "${name}" cannot hold up the link "${linkOf(joint, "child")}": at rest that takes ` +
      `${load.toPrecision(3)} ${type === "prismatic" ? "N" : "N·m"}, and its effort is ${effort}. ` +
      `So ${range ? "a counterbalance bears the weight of its links" : "it sinks"}. ` +
      "Raise the effort, or give the robot a home that needs less.";
    warnAt(joint, "weak-joint", message);
    if (!range) continue;
    loads.set(name, load);
    joint.isRevised = true;
  }
  return markSections("counterbalanced", loads, robot.place);
}

/** Takes the weight of its links off each marked joint. The joints before and after it pay for theirs from their efforts. */
export function counterbalance(physics: Physics): void {
  const { index } = physics;
  const weak = marked(physics, "counterbalanced");
  for (const joint of weak.keys()) {
    const { model } = engineHandles(physics);
    const link = index.joints[joint].body;
    const carried = subtreeOf(index, link);
    for (const [body, isCarried] of carried.entries()) if (isCarried) model.body_gravcomp[body] = 1;
    for (const [id, { body }] of index.joints.entries())
      if (!weak.has(id) && (carried[body] || subtreeOf(index, body)[link])) model.jnt_actgravcomp[id] = 1;
    model.flg_gravcomp = true;
  }
}
