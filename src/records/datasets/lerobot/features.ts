import type { FlatArray } from "../../../core/array.ts";
import { listQuoted } from "../../../core/suggest.ts";
import type { Observation, SimulatedEnv } from "../../../env/env.ts";
import { ENVIRONMENT_STATE, lerobotLayout } from "../../../policy/python/lerobot-layout.ts";
import { requireDistinct, type Shots, type Term, termsOf } from "../terms.ts";

/** An entry of `features` in meta/info.json. */
export interface Feature {
  dtype: "float32" | "int64" | "bool" | "video";
  shape: number[];
  names: string[] | null;
}

export interface Features {
  all: Record<string, Feature>;
  warnings: string[];
  observe(observation: Observation): Record<string, FlatArray>;
}

const scalar = (dtype: Feature["dtype"]): Feature => ({ dtype, shape: [1], names: null });

const OF_EVERY_FRAME = {
  "next.reward": scalar("float32"),
  "next.done": scalar("bool"),
  "next.success": scalar("bool"),
  timestamp: scalar("float32"),
  frame_index: scalar("int64"),
  episode_index: scalar("int64"),
  index: scalar("int64"),
  task_index: scalar("int64"),
};

function vector(terms: readonly Pick<Term, "name" | "shape" | "labels">[]): Feature {
  const names = terms.flatMap(({ name, shape: [length = 1], labels }) =>
    Array.from({ length }, (_, at) => `${name}.${labels?.[at] ?? at}`),
  );
  return { dtype: "float32", shape: [names.length], names };
}

function warningsOf(features: Record<string, Feature>, leftOut: readonly Term[]): string[] {
  const single = Object.keys(features).filter((key) => !(key in OF_EVERY_FRAME) && String(features[key].shape) === "1");
  const lacking = listQuoted(leftOut.map(({ name }) => name));
  return [
    leftOut.length > 0 &&
      `The dataset lacks ${lacking}: it holds only vectors and colour pictures. NPZ and robomimic hold all.`,
    single.length > 0 &&
      `LeRobot reads a vector of one number as a scalar, which its trainers do not take: ${listQuoted(single)}.`,
  ].filter((warning) => warning !== false);
}

export function featuresOf(env: SimulatedEnv, shots: Shots): Features {
  const terms = termsOf(env, shots, true);
  const { vectors, images, leftOut } = lerobotLayout(terms);
  requireDistinct(images.map(([key]) => key));
  // A mere copy of the state is there only for the policies that need either it or a picture.
  const kept = vectors.filter(
    ([key, parts]) => key !== ENVIRONMENT_STATE || images.length === 0 || parts !== vectors[0][1],
  );
  const video = ({ shape }: Term): Feature => ({ dtype: "video", shape, names: ["height", "width", "channels"] });
  const all = {
    ...Object.fromEntries(kept.map(([key, parts]) => [key, vector(parts)])),
    ...Object.fromEntries(images.map(([key, term]) => [key, video(term)])),
    action: vector([{ ...env.actionSpace, name: "action", shape: [env.actionSpace.low.length] }]),
    ...OF_EVERY_FRAME,
  };
  return {
    all,
    warnings: warningsOf(all, leftOut),
    observe: (observation) =>
      Object.fromEntries([
        ...kept.map(([key, parts]) => [key, Float32Array.from(parts.flatMap(({ read }) => [...read(observation)]))]),
        ...images.map(([key, { read }]) => [key, read(observation)]),
      ]),
  };
}
