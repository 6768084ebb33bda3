// What makes an observation less than the truth of the moment: noise, delay, and the stacking of earlier readings.

import { DTYPES, type FlatArray } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { LazyTerm, ObservationTerm } from "../../env/observer.ts";
import type { Stage } from "../../env/stage.ts";
import { clamp } from "../../math/portable.ts";
import { createRng, quickRng, type Rng } from "../../math/rng.ts";
import { copyInto } from "../../math/vector.ts";
import type { Bound } from "./declaration.ts";
import { choice, either, flag, list, number, optional, steadyFields, withDefault } from "./value-type.ts";

const MOST_STEPS = 100;
const level = number(
  "as the term",
  "Noise that is added at each step, before `scale`: one level, or one for each element.",
  { min: 0 },
);

export const SENSING = {
  noise: optional(either(level, list(level, level.desc))),
  ...steadyFields({
    noise_type: withDefault(
      "normal",
      choice(["normal", "uniform"], "Whether `noise` is a standard deviation, or the most either way."),
    ),
    delay: withDefault(0, number("steps", "How old the reading is.", { min: 0, max: MOST_STEPS, integer: true })),
    history: withDefault(
      1,
      number("steps", "How many readings it has, oldest first.", { min: 1, max: MOST_STEPS, integer: true }),
    ),
    newest_first: flag(false, "Whether `history` is in the other order."),
  }),
};
export type Sensing = Bound<typeof SENSING>;
export type Reader = Omit<ObservationTerm, "name">;

export function perElement(given: number | number[], size: number, term: string, key: string): number[] {
  if (!Array.isArray(given)) return new Array<number>(size).fill(given);
  if (given.length === size) return given;
  throw new BenchwrightError(
    "bad-length",
    `The term "${term}" has ${size} elements, but its ${key} has ${given.length}.`,
  );
}

/** Each step of each term has its own, so nothing that is read or not read changes another. */
function noiseRng({ episode }: Stage, term: string, step: number): Rng {
  return createRng(episode.seed, `noise ${step} of ${term}`);
}

function unitNoise(rng: Rng, { noise_type }: Sensing): number {
  return noise_type === "normal" ? rng.normal() : rng.uniform(-1, 1);
}

/** The steps whose readings the observation has now. Before the first, there is only the start's. */
function stepsShown({ steps }: Stage, { delay, history, newest_first }: Sensing): number[] {
  return Array.from({ length: history }, (_, place) =>
    Math.max(0, steps[0] - delay - (newest_first ? place : history - 1 - place)),
  );
}

export function noisy(reader: Reader, term: string, sensing: Sensing, stage: Stage, isQuaternion = false): Reader {
  if (sensing.noise === undefined) return reader;
  const levels = perElement(sensing.noise, reader.size, term, "noise");
  if (levels.every((level) => level === 0)) return reader;
  const values = new Float64Array(reader.size);
  function read(): Float64Array {
    const rng = noiseRng(stage, term, stage.steps[0]);
    copyInto(values, reader.read());
    for (let at = 0; at < values.length; at++) values[at] += levels[at] * unitNoise(rng, sensing);
    if (!isQuaternion) return values;
    const length = Math.sqrt(values.reduce((total, part) => total + part * part, 0));
    return values.map((part) => part / length);
  }
  return { ...reader, read };
}

/** Keeps what `take` gives after each of the steps that may still be shown. */
function recorder(
  stage: Stage,
  { delay, history }: Sensing,
  size: number,
  take: () => ArrayLike<number>,
): { keep(): void; of(step: number): Float64Array } {
  const slots = delay + history;
  const memory = stage.physics.allocateMemory(slots * size);
  const of = (step: number): Float64Array => memory.subarray((step % slots) * size, ((step % slots) + 1) * size);
  return { of, keep: () => copyInto(of(stage.steps[0]), take()) };
}

export function remembered(reader: Reader, sensing: Sensing, stage: Stage): Reader {
  if (sensing.delay === 0 && sensing.history === 1) return reader;
  const { keep, of } = recorder(stage, sensing, reader.size, reader.read);
  const values = new Float64Array(reader.size * sensing.history);
  return {
    ...reader,
    size: values.length,
    start() {
      reader.start?.();
      keep();
    },
    afterStep: keep,
    read() {
      for (const [place, step] of stepsShown(stage, sensing).entries()) values.set(of(step), place * reader.size);
      return values;
    },
  };
}

/** A picture is still drawn only when it is read. What is kept of earlier steps is their poses. */
export function sensedPicture(picture: LazyTerm, sensing: Sensing, stage: Stage): LazyTerm {
  const { noise = 0, delay, history } = sensing;
  const { space } = picture;
  if (noise === 0 && delay === 0 && history === 1) return picture;
  if (Array.isArray(noise)) throw new BenchwrightError("bad-value", "A picture takes one level of noise.");
  if (noise > 0 && space.labels) throw new BenchwrightError("bad-value", "Labels cannot have noise.");
  const { physics } = stage;
  const poses = (): Float64Array[] => [physics.data.qpos, physics.data.mocap_pos, physics.data.mocap_quat];
  const flatPoses = (): number[] => poses().flatMap((numbers) => [...numbers]);
  const { keep, of } = recorder(stage, sensing, flatPoses().length, flatPoses);

  function drawEarlier(step: number): FlatArray {
    const now = physics.save();
    try {
      let rest = of(step);
      for (const numbers of poses()) {
        numbers.set(rest.subarray(0, numbers.length));
        rest = rest.subarray(numbers.length);
      }
      physics.forward();
      return picture.compute();
    } finally {
      physics.restore(now);
    }
  }

  function draw(step: number): FlatArray {
    const pixels = step === stage.steps[0] ? picture.compute() : drawEarlier(step);
    const rng = quickRng(noiseRng(stage, space.name, step));
    const round = space.dtype === "uint8" ? Math.round : Number;
    for (let at = 0; noise !== 0 && at < pixels.length; at++)
      pixels[at] = clamp(round(Number(pixels[at]) + (noise as number) * unitNoise(rng, sensing)), 0, space.high[0]);
    return pixels;
  }

  return {
    space: history > 1 ? { ...space, shape: [history, ...space.shape] } : space,
    view: history > 1 ? undefined : picture.view,
    start: keep,
    afterStep: keep,
    compute() {
      const frames = stepsShown(stage, sensing).map(draw);
      if (history === 1) return frames[0];
      const stack = new DTYPES[space.dtype].array(history * frames[0].length);
      for (const [place, frame] of frames.entries()) stack.set(frame, place * frame.length);
      return stack;
    },
  };
}
