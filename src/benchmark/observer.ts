import { sum } from "../math/portable.ts";
import { copyInto } from "../math/vector.ts";
import type { Physics } from "../physics/physics.ts";
import { ROBOT_PREFIX } from "../physics/scene-index.ts";
import type { Space } from "../robots/controller.ts";
import type { Timed } from "./declaration.ts";
import type { Observation } from "./env.ts";
import { stockOf } from "./stock.ts";

/** One named array of an observation. */
export interface ObservationTerm extends Timed {
  name: string;
  size: number;
  /** Unbounded where left out. */
  bounds?: Pick<Space, "low" | "high">;
  /** It may be a view that the next step overwrites. */
  read(this: void): ArrayLike<number>;
}

export function spaceOf({ name, size, bounds }: ObservationTerm): Space {
  const filled = (value: number): number[] => new Array<number>(size).fill(value);
  return { name, dtype: "float64", shape: [size], ...(bounds ?? { low: filled(-Infinity), high: filled(Infinity) }) };
}

/** Gives a function that reads all of `terms` into arrays that are the caller's to keep. */
export function observer(terms: readonly ObservationTerm[]): () => Observation {
  const reads = terms.map((term) => term.read);
  // It has each key as its own, so that every observation has one shape and `__proto__` is a key like any other.
  const shape = Object.fromEntries(terms.map(({ name }) => [name, new Float64Array()]));
  const nextBlank = stockOf(
    () => {
      const observation: Observation = { ...shape };
      const arrays = terms.map(({ size }) => new Float64Array(size));
      for (let at = 0; at < terms.length; at++) observation[terms[at].name] = arrays[at];
      return { observation, arrays };
    },
    sum(terms.map(({ size }) => size)),
  );
  return () => {
    const { observation, arrays } = nextBlank();
    for (let at = 0; at < reads.length; at++) {
      const values = reads[at]();
      if (values.length !== arrays[at].length)
        throw new RangeError(`The term "${terms[at].name}" has ${values.length} numbers, not ${terms[at].size}.`);
      copyInto(arrays[at], values);
    }
    return observation;
  };
}

export function sensorReader(physics: Physics, sensor: number): Omit<ObservationTerm, "name"> {
  const { address, size } = physics.index.sensors[sensor];
  return { size, read: () => physics.data.sensordata.subarray(address, address + size) };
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
