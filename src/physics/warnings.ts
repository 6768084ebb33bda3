import type { MjData } from "@mujoco/mujoco";

// `mjData.warning` follows `solver_fwdinv`, with two integers for each kind: its last detail, then its count.
const KINDS = 7;
const CONTACTS_FULL = 1;
const CONSTRAINTS_FULL = 2;

/** The engine's warning counters, in place. The bindings give only copies, which never change. */
export class Warnings {
  readonly #data: MjData;
  #view: Int32Array = new Int32Array(0);

  constructor(data: MjData) {
    this.#data = data;
  }

  /** Whether the engine has dropped contacts or constraints for want of room. It carries on without them. */
  get arenaWasFull(): boolean {
    const counters = this.#counters();
    return counters[2 * CONTACTS_FULL + 1] > 0 || counters[2 * CONSTRAINTS_FULL + 1] > 0;
  }

  clear(): void {
    this.#counters().fill(0);
  }

  #counters(): Int32Array {
    if (this.#view.length === 0) {
      const { buffer, byteOffset, byteLength } = this.#data.solver_fwdinv as Float64Array;
      this.#view = new Int32Array(buffer, byteOffset + byteLength, 2 * KINDS);
    }
    return this.#view;
  }
}
