// What an env last gave, as bytes without padding: the reward as a double, a byte each for terminated, truncated,
// success and failure, then each term of the observation. The other end is src/python/ale_gym/_batch.py.
import { sizeOf, toBytes } from "../../core/array.ts";
import type { Space } from "../../core/space.ts";
import type { Observed, Steps } from "../../evaluator/hosting/hosted.ts";

const [TERMINATED, TRUNCATED, SUCCESS, FAILURE, TERMS] = [8, 9, 10, 11, 12];

/** Up to `count` records, end to end. */
export class Records {
  readonly #spaces: readonly Space[];
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  #filled = 0;

  constructor(spaces: readonly Space[], count: number) {
    const size = spaces.reduce((bytes, { dtype, shape }) => bytes + sizeOf(shape) * toBytes(dtype, [0]).length, TERMS);
    this.#spaces = spaces;
    this.#bytes = new Uint8Array(count * size);
    this.#view = new DataView(this.#bytes.buffer);
  }

  /** Those that were added since `clear`. */
  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.#filled);
  }

  clear(): void {
    this.#filled = 0;
  }

  add({ observation, info, rewards, terminated, truncated }: Observed & Partial<Steps>): void {
    const [bytes, view] = [this.#bytes, this.#view];
    let at = this.#filled;
    view.setFloat64(at, rewards?.[0] ?? 0, true);
    bytes[at + TERMINATED] = terminated ? 1 : 0;
    bytes[at + TRUNCATED] = truncated ? 1 : 0;
    bytes[at + SUCCESS] = info.success ? 1 : 0;
    bytes[at + FAILURE] = info.failure ? 1 : 0;
    at += TERMS;
    for (const { name, dtype } of this.#spaces) {
      const values = observation[name];
      // Most terms are a few doubles, for which a copy would cost more than the loop.
      if (dtype === "float64") for (let i = 0; i < values.length; i++, at += 8) view.setFloat64(at, values[i], true);
      else {
        const packed = toBytes(dtype, values);
        bytes.set(packed, at);
        at += packed.length;
      }
    }
    this.#filled = at;
  }
}
