import { type SceneIndex, subtreeOf } from "../../physics/scene-index.ts";

/** Joints in series, up to where the tree forks or ends. */
interface Chain {
  joints: number[];
  /** The body at which it forks, or else the last one with a joint. */
  end: number;
  /** The first body of each branch that has joints. */
  branches: number[];
}

/** The hinges and slides of `body` and of those below it. */
export function jointsFrom(index: SceneIndex, body: number): number[] {
  const inside = subtreeOf(index, body);
  return index.joints.flatMap(({ body, type }, id) =>
    inside[body] && (type === "hinge" || type === "slide") ? id : [],
  );
}

export function chainFrom(index: SceneIndex, start: number): Chain {
  const joints: number[] = [];
  for (let end = start; ; ) {
    joints.push(...jointsFrom(index, end).filter((joint) => index.joints[joint].body === end));
    const branches = index.bodies.flatMap(({ parent }, id) =>
      parent === end && jointsFrom(index, id).length > 0 ? id : [],
    );
    if (branches.length !== 1) return { joints, end, branches };
    [end] = branches;
  }
}

/** The actuators that move any of `joints`, directly or through a fixed tendon. */
export function actuatorsMoving(index: SceneIndex, joints: readonly number[]): number[] {
  return index.actuators.flatMap(({ joint = -1, tendonJoints = [] }, id) =>
    [joint, ...tendonJoints.map((term) => term.joint)].some((each) => joints.includes(each)) ? id : [],
  );
}
