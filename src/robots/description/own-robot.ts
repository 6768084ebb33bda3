import { restingQpos } from "../../physics/engine/marks.ts";
import type { Physics } from "../../physics/physics.ts";
import { bodiesOwnedBy, findId, type SceneIndex, subtreeOf } from "../../physics/scene-index.ts";
import { moveRobotTo } from "../home.ts";
import { FIRST_ROLE, type Robot } from "../robot.ts";

/** The ancestor of `body` that is a child of the world. */
export function rootOf(index: SceneIndex, body: number): number {
  let root = body;
  while (index.bodies[root].parent > 0) root = index.bodies[root].parent;
  return root;
}

/** Of the scene's own trees. */
export function actuatedRoots(index: SceneIndex): number[] {
  const isOwn = bodiesOwnedBy(index, undefined);
  return [...new Set(index.actuators.map(({ body }) => rootOf(index, body)))].filter((root) => root > 0 && isOwn[root]);
}

export function actuatorsOn(index: SceneIndex, bodies: readonly boolean[]): number[] {
  return index.actuators.flatMap(({ body }, id) => (bodies[body] ? [id] : []));
}

/** The scene's actuated tree under a name that no robot file explains. Of several, only one that has the name. */
export function labelRobot(physics: Physics, name: string): Robot | undefined {
  const { index } = physics;
  const roots = actuatedRoots(index);
  const base = roots.length === 1 ? roots[0] : roots.find((root) => root === findId(index, "bodies", name));
  if (base === undefined) return undefined;
  const bodies = subtreeOf(index, base);
  const robot = { name, role: FIRST_ROLE, bodies, base, actuators: actuatorsOn(index, bodies), arms: [], grippers: [] };
  const pose = restingQpos(physics);
  return { ...robot, goHome: () => moveRobotTo(physics, robot, pose) };
}
