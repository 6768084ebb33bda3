import { bytesToHex } from "@noble/hashes/utils.js";
import { startSha256 } from "#running-sha256";
import { copyInto } from "../math/vector.ts";

/** Numbers that are gathered before they are hashed. A call for each state would cost more than the hashing. */
const BATCH = 1024;

/** SHA-256 of the bytes of all the numbers that it is given. */
export class StateHash {
  #hash = startSha256();
  readonly #batch = new Float64Array(BATCH);
  #filled = 0;

  restart(): void {
    this.#hash = startSha256();
    this.#filled = 0;
  }

  add(values: Float64Array): void {
    if (this.#filled + values.length > BATCH) this.#flush();
    if (values.length > BATCH) this.#hash.update(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    else {
      copyInto(this.#batch, values, this.#filled);
      this.#filled += values.length;
    }
  }

  /** Of the numbers so far. More may follow. */
  hex(): string {
    this.#flush();
    return bytesToHex(this.#hash.copy().digest());
  }

  /** Returns a function that puts the hash back to this moment, as often as it is called. */
  checkpoint(): () => void {
    this.#flush();
    const saved = this.#hash.copy();
    return () => {
      this.#hash = saved.copy();
      this.#filled = 0;
    };
  }

  #flush(): void {
    this.#hash.update(new Uint8Array(this.#batch.buffer, 0, this.#filled * Float64Array.BYTES_PER_ELEMENT));
    this.#filled = 0;
  }
}
