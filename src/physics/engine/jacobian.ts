import type { Vec3 } from "../../math/vector.ts";
import type { Physics } from "../physics.ts";

/** The engine's `mj_jac`, bit for bit. Through the bindings that costs a quarter of a small scene's physics step. */
export function writeJacobian({ index, data, model }: Physics, body: number, point: Vec3, rows: Float64Array): void {
  const { cdof, subtree_com } = data;
  const { body_rootid, body_weldid, body_dofadr, body_dofnum, dof_parentid } = model;
  const { nv } = index;
  // `cdof` gives each joint's motion at the centre of mass of the body's whole tree.
  const centre = 3 * body_rootid[body];
  const x = point[0] - subtree_com[centre];
  const y = point[1] - subtree_com[centre + 1];
  const z = point[2] - subtree_com[centre + 2];
  const mover = body_weldid[body];
  for (let at = 0; at < rows.length; at++) rows[at] = 0;
  if (body_dofnum[mover] === 0) return;
  for (let dof = body_dofadr[mover] + body_dofnum[mover] - 1; dof >= 0; dof = dof_parentid[dof]) {
    const at = 6 * dof;
    rows[dof] = cdof[at + 3] + (cdof[at + 1] * z - cdof[at + 2] * y);
    rows[nv + dof] = cdof[at + 4] + (cdof[at + 2] * x - cdof[at] * z);
    rows[2 * nv + dof] = cdof[at + 5] + (cdof[at] * y - cdof[at + 1] * x);
    for (let axis = 0; axis < 3; axis++) rows[(3 + axis) * nv + dof] = cdof[at + axis];
  }
}
