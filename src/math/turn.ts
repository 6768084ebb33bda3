import { atan2, cos, sin } from "./portable.ts";
import type { Quat } from "./quaternion.ts";
import type { Vec3 } from "./vector.ts";

/** A quaternion that changes in place, for code that runs at every step. It gives the bits of `quaternion.ts`. */
export class Turn {
  w = Number.NaN;
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;

  set(w: number, x: number, y: number, z: number): this {
    this.w = w;
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  /** Row `row` of a flat table with four columns. */
  setRow(table: Float64Array, row: number): this {
    return this.set(table[4 * row], table[4 * row + 1], table[4 * row + 2], table[4 * row + 3]);
  }

  /** Either factor may be this. */
  setProduct(a: Turn, b: Turn): this {
    return this.set(
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    );
  }

  setRotationVector(vector: Vec3): this {
    const angle = Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    if (angle === 0) return this.set(1, 0, 0, 0);
    const share = 1 / angle;
    const sine = sin(angle / 2);
    return this.set(cos(angle / 2), vector[0] * share * sine, vector[1] * share * sine, vector[2] * share * sine);
  }

  /** Of half the angle. */
  get sine(): number {
    return Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z);
  }

  writeRotationVector(vector: Vec3): void {
    const { w, sine } = this;
    if (sine === 0) {
      vector.fill(0);
      return;
    }
    const factor = ((w < 0 ? -2 : 2) * atan2(sine, Math.abs(w))) / sine;
    vector[0] = this.x * factor;
    vector[1] = this.y * factor;
    vector[2] = this.z * factor;
  }

  writeRotated(vector: Vec3, rotated: Vec3): void {
    const x = (this.y * vector[2] - this.z * vector[1]) * 2;
    const y = (this.z * vector[0] - this.x * vector[2]) * 2;
    const z = (this.x * vector[1] - this.y * vector[0]) * 2;
    rotated[0] = vector[0] + x * this.w + (this.y * z - this.z * y);
    rotated[1] = vector[1] + y * this.w + (this.z * x - this.x * z);
    rotated[2] = vector[2] + z * this.w + (this.x * y - this.y * x);
  }

  toQuat(): Quat {
    return [this.w, this.x, this.y, this.z];
  }
}
