import type { MjData } from "@mujoco/mujoco";
import type { Vec3 } from "../math/vector.ts";
import type { Contacts } from "./physics.ts";

// The layout of `mjContact`, in bytes. The bindings' own list is a copy, a hundred times slower.
const STRIDE = 320;
const DISTANCE = 0;
const POSITION = 8;
const NORMAL = 32;
const GEOMS = 276;
const EXCLUDE = 308;

export class ArenaContacts implements Contacts {
  readonly #data: MjData;
  readonly #countOf: () => number;
  readonly #forceOf: (contact: number) => Float64Array;
  #reals: Float64Array = new Float64Array(0);
  #integers: Int32Array = new Int32Array(0);

  /** `countOf` makes them current and counts them. `forceOf` gives a contact's force and torque in its own frame. */
  constructor(data: MjData, countOf: () => number, forceOf: (contact: number) => Float64Array) {
    this.#data = data;
    this.#countOf = countOf;
    this.#forceOf = forceOf;
  }

  get count(): number {
    return this.#countOf();
  }

  isActive(contact: number): boolean {
    return this.#integer(contact, EXCLUDE) === 0;
  }

  geom(contact: number, side: 0 | 1): number {
    return this.#integer(contact, GEOMS + 4 * side);
  }

  distance(contact: number): number {
    return this.#real(contact, DISTANCE);
  }

  position(contact: number): Vec3 {
    return this.#vector(contact, POSITION);
  }

  normal(contact: number): Vec3 {
    return this.#vector(contact, NORMAL);
  }

  normalForce(contact: number): number {
    return this.#forceOf(contact)[0];
  }

  #vector(contact: number, offset: number): Vec3 {
    return [this.#real(contact, offset), this.#real(contact, offset + 8), this.#real(contact, offset + 16)];
  }

  #real(contact: number, offset: number): number {
    if (this.#reals.length === 0) this.#refresh();
    return this.#reals[(contact * STRIDE + offset) >> 3];
  }

  #integer(contact: number, offset: number): number {
    if (this.#integers.length === 0) this.#refresh();
    return this.#integers[(contact * STRIDE + offset) >> 2];
  }

  #refresh(): void {
    const { buffer, byteOffset, byteLength } = this.#data.arena as Uint8Array;
    this.#reals = new Float64Array(buffer, byteOffset, byteLength >> 3);
    this.#integers = new Int32Array(buffer, byteOffset, byteLength >> 2);
  }
}
