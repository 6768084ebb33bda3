import type { FlatArray } from "../core/array.ts";
import { BenchwrightError } from "../core/error.ts";
import type { Space } from "../core/space.ts";
import { sum } from "../math/portable.ts";
import { copyInto } from "../math/vector.ts";
import type { Physics } from "../physics/physics.ts";
import { ROBOT_PREFIX } from "../physics/scene-index.ts";
import { batchAllocator } from "./batch-allocator.ts";
import type { CameraView, Observation } from "./env.ts";
import type { Hook } from "./hooks.ts";

/** One named list of doubles in an observation, which is copied at every step. */
export interface ObservationTerm extends Hook {
  name: string;
  size: number;
  /** Unbounded where left out. */
  bounds?: Pick<Space, "low" | "high">;
  /** It may be a view that the next step overwrites. */
  read(this: void): ArrayLike<number>;
}

/** A term that costs too much to compute for nobody, such as an image. */
export interface LazyTerm extends Hook {
  space: Space;
  /** Where it is a picture. */
  view?: CameraView;
  /** A new array of the present state. */
  compute(): FlatArray;
}

function spaceOf(term: ObservationTerm | LazyTerm): Space {
  if ("space" in term) return { ...term.space, costly: true };
  const { name, size, bounds } = term;
  const filled = (value: number): number[] => new Array<number>(size).fill(value);
  return { name, dtype: "float64", shape: [size], ...(bounds ?? { low: filled(-Infinity), high: filled(Infinity) }) };
}

/** Makes observations, whose arrays are the caller's to keep. A lazy term is computed when its key is first read. */
export class Observer {
  readonly spaces: readonly Space[];
  /** That of the simulation's present state, if there is one. Only its lazy terms can still be computed. */
  current: Observation | undefined;
  readonly #eager: readonly ObservationTerm[];
  readonly #lazy: readonly LazyTerm[];
  readonly #reads: ObservationTerm["read"][];
  readonly #nextBlank: () => { observation: Observation; arrays: Float64Array[] };

  constructor(terms: readonly (ObservationTerm | LazyTerm)[]) {
    const eager = terms.filter((term) => "read" in term);
    this.spaces = terms.map(spaceOf);
    this.#eager = eager;
    this.#lazy = terms.filter((term) => "space" in term);
    this.#reads = eager.map((term) => term.read);
    // It has each key as its own, so that every observation has one shape and `__proto__` is a key like any other.
    const shape = Object.fromEntries(this.spaces.map(({ name }) => [name, new Float64Array()]));
    this.#nextBlank = batchAllocator(
      () => {
        const observation: Observation = { ...shape };
        const arrays = eager.map(({ size }) => new Float64Array(size));
        for (let at = 0; at < eager.length; at++) observation[eager[at].name] = arrays[at];
        return { observation, arrays };
      },
      sum(eager.map(({ size }) => size)),
    );
  }

  observe(): Observation {
    const { observation, arrays } = this.#nextBlank();
    const reads = this.#reads;
    for (let at = 0; at < reads.length; at++) {
      const values = reads[at]();
      if (values.length !== arrays[at].length)
        throw new RangeError(
          `The term "${this.#eager[at].name}" has ${values.length} numbers, not ${arrays[at].length}.`,
        );
      copyInto(arrays[at], values);
    }
    for (let at = 0; at < this.#lazy.length; at++) this.#defer(observation, this.#lazy[at]);
    this.current = observation;
    return observation;
  }

  #defer(observation: Observation, term: LazyTerm): void {
    const { name } = term.space;
    let data: FlatArray | undefined;
    const get = (): FlatArray => {
      if (!data && this.current !== observation) {
        const message = `The term "${name}" is computed when it is first read, which must be before the env moves on.`;
        throw new BenchwrightError("stale-observation", message);
      }
      data ??= term.compute();
      return data;
    };
    Object.defineProperty(observation, name, { get });
  }
}

export function sensorReader(physics: Physics, sensor: number): Omit<ObservationTerm, "name"> {
  const { address, size, needsForces } = physics.index.sensors[sensor];
  const reading = new Float64Array(size);
  function read(): Float64Array {
    const all = needsForces ? physics.data.sensordata : physics.data.motionSensordata;
    for (let at = 0; at < size; at++) reading[at] = all[address + at];
    return reading;
  }
  return { size, read };
}

/** `qpos`, `qvel`, each sensor, then `extra`. A name that is taken gets a number. */
export function defaultObservation(physics: Physics, extra: readonly ObservationTerm[] = []): ObservationTerm[] {
  const { nq, nv, sensors } = physics.index;
  const terms = [
    { name: "qpos", size: nq, read: (): Float64Array => physics.data.qpos },
    { name: "qvel", size: nv, read: (): Float64Array => physics.data.qvel },
    ...sensors.map(({ name }, id) => ({
      name: name.replace(ROBOT_PREFIX, "") || `sensor_${id}`,
      ...sensorReader(physics, id),
    })),
    ...extra,
  ];
  const taken = new Set<string>();
  return terms.map((term) => {
    let name = term.name;
    for (let copy = 2; taken.has(name); copy++) name = `${term.name}_${copy}`;
    taken.add(name);
    return { ...term, name };
  });
}
