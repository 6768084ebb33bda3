import { DTYPES, type Dtype, type FlatArray, sizeOf } from "../core/array.ts";
import { BenchwrightError } from "../core/error.ts";
import { requireNumbers } from "../core/options.ts";
import type { Space } from "../core/space.ts";
import { sum } from "../math/portable.ts";
import type { Seed } from "../math/rng.ts";
import type { Action, Env, ResetResult, StepResult } from "./env.ts";

/** Bytes. Every array starts where a double may. */
const ALIGNMENT = 8;
const MOST_MIB = 1024;

function carve(arrays: readonly [Dtype, number][]): { buffer: ArrayBuffer; views: FlatArray[] } {
  const sizes = arrays.map(
    ([dtype, length]) => Math.ceil((length * DTYPES[dtype].array.BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT,
  );
  const mib = Math.ceil(sum(sizes) / 1024 / 1024);
  if (mib > MOST_MIB) {
    const message = `A step of these envs takes ${mib} MiB, and the limit is ${MOST_MIB}.`;
    throw new BenchwrightError("too-large", `${message} Ask for fewer envs, or smaller pictures.`);
  }
  const buffer = new ArrayBuffer(sum(sizes));
  const views = arrays.map(([dtype, length], at) => new DTYPES[dtype].array(buffer, sum(sizes.slice(0, at)), length));
  return { buffer, views };
}

/** Envs of one benchmark, stepped together. Each array has a row for each env, and the next call overwrites it. */
export class VectorEnv {
  readonly observationSpaces: readonly Space[];
  readonly actionSpace: Space;
  /** Holds all of the arrays, so that one write sends a whole step. */
  readonly buffer: ArrayBuffer;
  readonly observations: Record<string, FlatArray>;
  readonly rewards: FlatArray;
  readonly terminated: FlatArray;
  readonly truncated: FlatArray;
  readonly success: FlatArray;
  readonly #envs: readonly Env[];
  #seeds: bigint[] = [];

  constructor(envs: readonly Env[]) {
    this.#envs = envs;
    this.observationSpaces = envs[0].observationSpaces;
    this.actionSpace = envs[0].actionSpace;
    const { buffer, views } = carve([
      ...(["float64", "bool", "bool", "bool"] as const).map((dtype): [Dtype, number] => [dtype, envs.length]),
      ...this.observationSpaces.map(({ dtype, shape }): [Dtype, number] => [dtype, envs.length * sizeOf(shape)]),
    ]);
    this.buffer = buffer;
    [this.rewards, this.terminated, this.truncated, this.success] = views.splice(0, 4);
    this.observations = Object.fromEntries(this.observationSpaces.map(({ name }, at) => [name, views[at]]));
  }

  /** Of n envs, env k plays the seeds `seed + k`, `seed + k + n` and so on. */
  reset({ seed = 0 }: { seed?: Seed } = {}): void {
    // The first env refuses a bad seed, in its own words.
    this.#write(0, this.#envs[0].reset({ seed }));
    this.#seeds = this.#envs.map((_, row) => BigInt(seed) + BigInt(row));
    for (let row = 1; row < this.#envs.length; row++) this.#restart(row);
  }

  /** An env whose episode ended at the last step ignores its action and starts its next episode. */
  step(actions: Action): void {
    const [count, width] = [this.#envs.length, this.actionSpace.low.length];
    requireNumbers("The actions", actions, count * width, "bad-action");
    const flat = Float64Array.from(actions);
    for (const [row, env] of this.#envs.entries()) {
      if (this.terminated[row] || this.truncated[row]) {
        this.#seeds[row] += BigInt(count);
        this.#restart(row);
      } else this.#write(row, env.step(flat.subarray(row * width, (row + 1) * width)));
    }
  }

  close(): void {
    for (const env of this.#envs) env.close();
  }

  #restart(row: number): void {
    this.#write(row, this.#envs[row].reset({ seed: this.#seeds[row] }));
  }

  #write(
    row: number,
    { observation, info, reward = 0, terminated, truncated }: ResetResult & Partial<StepResult>,
  ): void {
    for (const { name } of this.observationSpaces)
      this.observations[name].set(observation[name], row * observation[name].length);
    this.rewards[row] = reward;
    this.terminated[row] = terminated ? 1 : 0;
    this.truncated[row] = truncated ? 1 : 0;
    this.success[row] = info.success ? 1 : 0;
  }
}
