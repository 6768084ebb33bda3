import type { MjModel } from "@mujoco/mujoco";
import { conjugate, multiply, type Quat, quatAt, rotate } from "../../math/quaternion.ts";
import { add, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../physics.ts";
import { type SceneIndex, subtreeOf } from "../scene-index.ts";
import { engineHandles } from "./engine-physics.ts";

// The engine's enumerations, by value.
const EQUALITY = { connect: 0, weld: 1 };
const BODY_OBJECT = 1;
const WRAP = { site: 3, sphere: 4, cylinder: 5 };
const EQUALITY_WIDTH = 11;
/** In metres, and in parts of a quaternion. */
const ROUNDING = 1e-9;

const tiesOfScene = new WeakMap<SceneIndex, number[][]>();

/**
 * Runs `edit`, which changes the pose in the model of a body without a free joint, and leaves the scene as if its file
 * had that pose. Where no constant depends on the pose, none is computed again, since that would change their last bits.
 */
export function moveFixedBody(physics: Physics, body: number, edit: () => void): void {
  const { index } = physics;
  const { model } = engineHandles(physics);
  const ties = tiesOfScene.get(index) ?? readTies(model);
  tiesOfScene.set(index, ties);
  const moved = subtreeOf(index, body);
  const isParted = (bodies: number[]): boolean => bodies.some((id) => moved[id] !== moved[bodies[0]]);
  if (!index.bodies[index.bodies[body].parent].movable && !ties.some(isParted)) {
    edit();
    return;
  }

  const welds = bodyEqualities(model, EQUALITY.weld).filter(
    (weld) => isParted(weld.bodies) && holdsRest(physics, weld),
  );
  edit();
  // The engine finds a weld's relative pose only where it has none.
  for (const { id } of welds) physics.model.eq_data.fill(0, EQUALITY_WIDTH * id + 6, EQUALITY_WIDTH * id + 10);
  physics.updateConstants();
  physics.notes.isRevised = true;
}

interface Equality {
  id: number;
  bodies: number[];
}

function bodyEqualities({ eq_type, eq_objtype, eq_obj1id, eq_obj2id }: MjModel, type: number): Equality[] {
  return [...eq_type.keys()]
    .filter((id) => eq_type[id] === type && eq_objtype[id] === BODY_OBJECT)
    .map((id) => ({ id, bodies: [eq_obj1id[id], eq_obj2id[id]] }));
}

/** The groups of bodies between which the engine has measured something at rest: an anchor, a length or a mass. */
function readTies(model: MjModel): number[][] {
  const rows = (starts: Int32Array, counts: Int32Array): number[][] =>
    Array.from(starts, (start, row) => Array.from({ length: counts[row] }, (_, offset) => start + offset));
  const { wrap_type, wrap_objid, site_bodyid, geom_bodyid, flex_vertbodyid, flex_nodebodyid } = model;
  const wrapped = (wrap: number): number[] => {
    if (wrap_type[wrap] === WRAP.site) return [site_bodyid[wrap_objid[wrap]]];
    return wrap_type[wrap] === WRAP.sphere || wrap_type[wrap] === WRAP.cylinder ? [geom_bodyid[wrap_objid[wrap]]] : [];
  };
  return [
    ...Object.values(EQUALITY).flatMap((type) => bodyEqualities(model, type).map(({ bodies }) => bodies)),
    ...rows(model.tendon_adr, model.tendon_num).map((wraps) => wraps.flatMap(wrapped)),
    ...rows(model.flex_vertadr, model.flex_vertnum).map((vertices) => vertices.map((id) => flex_vertbodyid[id])),
    ...rows(model.flex_nodeadr, model.flex_nodenum).map((nodes) => nodes.map((id) => flex_nodebodyid[id])),
  ].map((bodies) => [...new Set(bodies)].filter((body) => body >= 0));
}

/** In the world, with every joint where the model has it. */
export function restPose({ index, model }: Physics, body: number): { position: Vec3; quat: Quat } {
  let [position, quat]: [Vec3, Quat] = [
    [0, 0, 0],
    [1, 0, 0, 0],
  ];
  for (let link = body; link > 0; link = index.bodies[link].parent) {
    const turn = quatAt(model.body_quat, link);
    [position, quat] = [add(vec3At(model.body_pos, link), rotate(turn, position)), multiply(turn, quat)];
  }
  return { position, quat };
}

/** Whether a weld holds its bodies where the model has them, as one does whose file gives no `relpose`. */
function holdsRest(physics: Physics, { id, bodies }: Equality): boolean {
  const data = physics.model.eq_data.subarray(EQUALITY_WIDTH * id);
  const [first, second] = bodies.map((body) => restPose(physics, body));
  const back = conjugate(first.quat);
  const anchor = add(second.position, rotate(second.quat, vec3At(data, 0)));
  const relative = [...rotate(back, subtract(anchor, first.position)), ...multiply(back, second.quat)];
  return relative.every((value, part) => Math.abs(value - data[3 + part]) < ROUNDING);
}
