import type { FlatArray } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Space } from "../../core/space.ts";
import type { Observation, SimulatedEnv } from "../../env/env.ts";
import { findId } from "../../physics/scene-index.ts";
import { flip, type ImageShape } from "../../policy/pixels.ts";
import { OVERVIEW } from "../../render/picture.ts";

export const OVERVIEW_NAME = "overview";

/** The pictures that an export draws, beside any of the observation. */
export interface Shots {
  cameras: readonly string[];
  width: number;
  height: number;
}

export interface Term extends Pick<Space, "name" | "dtype" | "shape" | "labels"> {
  /** The env must still be in the state that gave `observation`. */
  read(observation: Observation): FlatArray;
}

/** Each camera's picture, named as the suites name theirs. */
export function shotTerms(env: SimulatedEnv, { cameras, width, height }: Shots): Term[] {
  return cameras.map((name) => {
    const isOverview = name === OVERVIEW_NAME && findId(env.physics.index, "cameras", name) === undefined;
    const read = (): Uint8Array => env.render({ camera: isOverview ? OVERVIEW : name, width, height }).data;
    return { name: `${name.replaceAll("/", "_")}_image`, dtype: "uint8", shape: [height, width, 3], read };
  });
}

/** The observation's terms, then the shots. With `isUpright`, every picture has its rows from the top. */
export function termsOf(env: SimulatedEnv, shots: Shots, isUpright: boolean): Term[] {
  const observed = env.observationSpaces.map(({ name, dtype, shape, labels }): Term => {
    const isTurned = isUpright && env.observedViews.some(({ term, isBottomUp }) => term === name && isBottomUp);
    const read = (observation: Observation): FlatArray =>
      isTurned
        ? flip(new Uint8Array(observation[name]), shape as unknown as ImageShape, true, false)
        : observation[name];
    return { name, dtype, shape, labels, read };
  });
  const terms = [...observed, ...shotTerms(env, shots)];
  requireDistinct(terms.map(({ name }) => name));
  return terms;
}

export function requireDistinct(names: readonly string[]): void {
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated === undefined) return;
  const message = `The export would have "${repeated}" twice. What the policy observed is always exported, and --camera only adds to it.`;
  throw new BenchwrightError("repeated-item", message);
}
