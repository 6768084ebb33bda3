// A body's velocity as far as its own joints carry it: all of it for a free body, the part along the rail for a cart.

import { quatAt, rotate } from "../../math/quaternion.ts";
import { add, dot, scale, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { SceneIndex } from "../../physics/scene-index.ts";

/** `velocity` is in m/s and `spin` in rad/s, both in the world's axes. */
export type Motion = "velocity" | "spin";

const CARRIERS = { velocity: ["free", "slide"], spin: ["free", "ball", "hinge"] };
const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

function jointsCarrying({ joints }: SceneIndex, body: number, motion: Motion): number[] {
  return [...joints.keys()].filter((id) => joints[id].body === body && CARRIERS[motion].includes(joints[id].type));
}

/** Why a body cannot be given this motion. */
export function whyUnmoved(index: SceneIndex, body: number, motion: Motion): string | undefined {
  if (jointsCarrying(index, body, motion).length > 0) return undefined;
  let root = body;
  while (root > 0 && jointsCarrying(index, root, motion).length === 0) root = index.bodies[root].parent;
  const hint = root > 0 ? ` Name "${index.bodies[root].name}", which carries it.` : "";
  return `"${index.bodies[body].name}" has no ${CARRIERS[motion].join(" or ")} joint of its own, so it cannot be given a ${motion}.${hint}`;
}

/** Each degree of freedom with its direction in the world. */
function freedoms(physics: Physics, body: number, motion: Motion): [dof: number, direction: Vec3][] {
  const { index, data } = physics;
  return jointsCarrying(index, body, motion).flatMap((joint): [number, Vec3][] => {
    const { type, dofAddress } = index.joints[joint];
    if (type === "slide" || type === "hinge") return [[dofAddress, vec3At(data.xaxis, joint)]];
    if (motion === "velocity") return AXES.map((axis, at) => [dofAddress + at, axis]);
    const first = dofAddress + (type === "free" ? 3 : 0);
    return AXES.map((axis, at) => [first + at, rotate(quatAt(data.xquat, body), axis)]);
  });
}

/** Poses must be current. */
export function motionOf(physics: Physics, body: number, motion: Motion): Vec3 {
  const parts = freedoms(physics, body, motion).map(([dof, direction]) => scale(direction, physics.data.qvel[dof]));
  return parts.reduce(add, [0, 0, 0]);
}

/** Poses must be current. */
export function setMotion(physics: Physics, body: number, motion: Motion, value: Vec3, isAdded: boolean): void {
  const { qvel } = physics.data;
  for (const [dof, direction] of freedoms(physics, body, motion))
    qvel[dof] = (isAdded ? qvel[dof] : 0) + dot(value, direction);
}
