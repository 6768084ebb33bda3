import type { MjData } from "@mujoco/mujoco";

// `mjData.warning` follows `solver_fwdinv`, with two integers for each kind: its last detail, then its count.
const KINDS = 7;
const CONTACTS_FULL = 1;
const CONSTRAINTS_FULL = 2;
// Then come 15 timers, each as long as four integers, and `ncon`.
const CONTACTS = 2 * KINDS + 4 * 15;

/** The engine's counters, in place. Of its warnings the bindings give only copies, which never change. */
export class Counters {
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

  get contacts(): number {
    return this.#counters()[CONTACTS];
  }

  clearWarnings(): void {
    this.#counters().fill(0, 0, 2 * KINDS);
  }

  #counters(): Int32Array {
    if (this.#view.length === 0) {
      const { buffer, byteOffset, byteLength } = this.#data.solver_fwdinv as Float64Array;
      this.#view = new Int32Array(buffer, byteOffset + byteLength, CONTACTS + 1);
    }
    return this.#view;
  }
}
