import type { MjData } from "@mujoco/mujoco";
import { copyInto, cross, norm, scale, type Vec3 } from "../../math/vector.ts";
import type { ContactPoint, ContactRule, Contacts } from "../physics.ts";

// The layout of `mjContact`, in bytes. The bindings' own list is a copy, a hundred times slower.
const STRIDE = 320;
const DISTANCE = 0;
const POSITION = 8;
const NORMAL = 32;
const TANGENTS = 56;
const INCLUDE_MARGIN = 104;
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

  /** Rewrites the list, in which those of one pair of geoms are neighbours. The constraints must then be made anew. */
  revise(rule: ContactRule): void {
    const { count } = this;
    const pairs: { first: number; points: readonly ContactPoint[] }[] = [];
    for (let next = 0; next < count; ) {
      const first = next;
      const [a, b] = [this.geom(first, 0), this.geom(first, 1)];
      const found: ContactPoint[] = [];
      for (; next < count && this.geom(next, 0) === a && this.geom(next, 1) === b; next++)
        found.push({ distance: this.distance(next), position: this.position(next), normal: this.normal(next) });
      pairs.push({ first, points: rule(a, b, found) });
    }
    const words = STRIDE >> 2;
    const before = this.#integers.slice(0, count * words);
    let written = 0;
    for (const { first, points } of pairs) {
      // Friction, stiffness and the like are the pair's.
      const record = before.subarray(first * words, (first + 1) * words);
      for (const point of points) {
        this.#integers.set(record, written * words);
        this.#write(written++, point);
      }
    }
    this.#data.ncon = written;
    this.#data.parena = written * STRIDE;
  }

  #write(contact: number, { distance, position, normal }: ContactPoint): void {
    const [start, reals] = [contact * STRIDE, this.#reals];
    const sideways = cross(normal, Math.abs(normal[1]) < 0.5 ? [0, 1, 0] : [0, 0, 1]);
    const tangent = scale(sideways, 1 / norm(sideways));
    reals[(start + DISTANCE) >> 3] = distance;
    copyInto(reals, position, (start + POSITION) >> 3);
    copyInto(reals, normal, (start + NORMAL) >> 3);
    copyInto(reals, cross(tangent, normal), (start + TANGENTS) >> 3);
    copyInto(reals, tangent, (start + TANGENTS + 24) >> 3);
    this.#integers[(start + EXCLUDE) >> 2] = Number(distance >= this.#real(contact, INCLUDE_MARGIN));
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
