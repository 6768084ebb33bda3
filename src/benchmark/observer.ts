import type { Physics } from "../physics/physics.ts";
import { ROBOT_PREFIX } from "../physics/scene-index.ts";
import type { Space } from "../robots/controller.ts";
import type { Timed } from "./declaration.ts";

/** One named array of an observation. */
export interface ObservationTerm extends Timed {
  name: string;
  size: number;
  /** Unbounded where left out. */
  bounds?: Pick<Space, "low" | "high">;
  /** It may be a view that the next step overwrites. */
  read(): ArrayLike<number>;
}

export function spaceOf({ name, size, bounds }: ObservationTerm): Space {
  const filled = (value: number): number[] => new Array<number>(size).fill(value);
  return { name, dtype: "float64", shape: [size], ...(bounds ?? { low: filled(-Infinity), high: filled(Infinity) }) };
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
