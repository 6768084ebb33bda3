import { type Quat, rotate } from "../../math/quaternion.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { JointEntry } from "../../physics/scene-index.ts";
import type { Tool } from "../robot.ts";

const UNIT_AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The x, y and z axes that `quat` turns the world's into, one after another. */
function axesOf(quat: Quat): number[] {
  return UNIT_AXES.flatMap((axis) => rotate(quat, axis));
}

/** What a torque controller knows of an arm at one instant, in the world's axes. It is kept in the episode's memory. */
export class ArmReading {
  /** The tool's position, then its x, y and z axes. */
  readonly frame: Float64Array;
  /** Three rows of translation, then three of rotation, with a column for each joint. */
  readonly jacobian: Float64Array;
  /** The arm's block of the mass matrix. */
  readonly mass: Float64Array;
  readonly positions: Float64Array;
  readonly velocities: Float64Array;

  readonly #physics: Physics;
  readonly #ids: readonly number[];
  readonly #joints: JointEntry[];
  readonly #toolBody: number;
  /** `frame` as the tool's body sees it. */
  readonly #local: Float64Array;
  /** For each entry of the engine's sparse `M` that is the arm's: its address, row and column. */
  readonly #massEntries: Int32Array;

  constructor(physics: Physics, armJoints: readonly number[], tool: Tool) {
    const count = armJoints.length;
    this.frame = physics.allocateMemory(12);
    this.jacobian = physics.allocateMemory(6 * count);
    this.mass = physics.allocateMemory(count * count);
    this.positions = physics.allocateMemory(count);
    this.velocities = physics.allocateMemory(count);
    this.#physics = physics;
    this.#ids = armJoints;
    this.#joints = armJoints.map((id) => physics.index.joints[id]);
    this.#toolBody = tool.body;
    this.#local = Float64Array.of(...tool.position, ...axesOf(tool.quat));

    const { M_rowadr, M_rownnz, M_colind } = physics.model;
    const dofs = this.#joints.map(({ dofAddress }) => dofAddress);
    const entries = dofs.flatMap((dof, row) =>
      Array.from({ length: M_rownnz[dof] }, (_, place) => M_rowadr[dof] + place)
        .map((address) => [address, row, dofs.indexOf(M_colind[address])])
        .filter(([, , column]) => column >= 0),
    );
    this.#massEntries = Int32Array.from(entries.flat());
  }

  /** Needs current poses. It allocates nothing. */
  update(): void {
    const { qpos, qvel, M } = this.#physics.data;
    const count = this.#ids.length;
    const entries = this.#massEntries;
    for (let at = 0; at < count; at++) {
      this.positions[at] = qpos[this.#joints[at].qposAddress];
      this.velocities[at] = qvel[this.#joints[at].dofAddress];
    }
    for (let at = 0; at < entries.length; at += 3) {
      this.mass[entries[at + 1] * count + entries[at + 2]] = M[entries[at]];
      this.mass[entries[at + 2] * count + entries[at + 1]] = M[entries[at]];
    }
    this.#updateFrame();
    this.#updateJacobian();
  }

  #updateFrame(): void {
    const { xpos, xmat } = this.#physics.data;
    const local = this.#local;
    for (let axis = 0; axis < 3; axis++) {
      const row = 9 * this.#toolBody + 3 * axis;
      for (let at = 0; at < 12; at += 3)
        this.frame[at + axis] = xmat[row] * local[at] + xmat[row + 1] * local[at + 1] + xmat[row + 2] * local[at + 2];
      this.frame[axis] += xpos[3 * this.#toolBody + axis];
    }
  }

  #updateJacobian(): void {
    const { xaxis, xanchor } = this.#physics.data;
    const { frame, jacobian } = this;
    const count = this.#ids.length;
    for (let column = 0; column < count; column++) {
      const start = 3 * this.#ids[column];
      const slides = this.#joints[column].type === "slide";
      for (let axis = 0; axis < 3; axis++) {
        const next = (axis + 1) % 3;
        const last = (axis + 2) % 3;
        const sweep =
          xaxis[start + next] * (frame[last] - xanchor[start + last]) -
          xaxis[start + last] * (frame[next] - xanchor[start + next]);
        jacobian[axis * count + column] = slides ? xaxis[start + axis] : sweep;
        jacobian[(3 + axis) * count + column] = slides ? 0 : xaxis[start + axis];
      }
    }
  }
}
