import { setFloat16 } from "@petamoriken/float16";
import { Tensor } from "onnxruntime-web/wasm";
import { type Dtype, type FlatArray, sizeOf } from "../../core/array.ts";
import type { Space } from "../../core/space.ts";
import { own } from "../../core/values.ts";
import type { Observation } from "../../env/env.ts";
import { clamp } from "../../math/portable.ts";
import { flatten, layOutNamed, type ObservationLayout } from "../observation-layout.ts";
import { channelsFirst } from "../pixels.ts";
import { sidecarNames } from "./files.ts";
import { hasImageAxes, isImage, layOutImage } from "./images.ts";
import { type Feeds, type Model, misfit, oneForEach, requireName, tensorOf } from "./model.ts";
import { isStatistics, type Statistics } from "./sidecar.ts";

const LARGEST_STATE = 1 << 24;

function toFloat16Bits(values: Float64Array): Uint16Array {
  const view = new DataView(new ArrayBuffer(2 * values.length));
  for (const [i, value] of values.entries()) setFloat16(view, 2 * i, value, true);
  return new Uint16Array(view.buffer);
}

const TENSOR_MAKERS: Partial<Record<Tensor.Type, (values: Float64Array, dims: number[]) => Tensor>> = {
  float16: (values, dims) => new Tensor("float16", toFloat16Bits(values), dims),
  float32: (values, dims) => new Tensor(Float32Array.from(values), dims),
  float64: (values, dims) => new Tensor(values, dims),
};

function makerOf(model: Model, name: string): (values: Float64Array, dims: number[]) => Tensor {
  const { type } = tensorOf(model, "input", name);
  const make = TENSOR_MAKERS[type];
  if (make) return make;
  throw misfit(model.name, `The input "${name}" is ${type}. Export it as float16, float32 or float64.`);
}

/** An input's shape for a batch of one. A last axis of open size takes `openSize`. */
function inputOf(model: Model, name: string, openSize: number): { dims: number[]; make(values: Float64Array): Tensor } {
  const input = tensorOf(model, "input", name);
  const make = makerOf(model, name);
  const shape = input.shape.length > 0 ? input.shape : [1, "open"];
  const dims = shape.map((size, axis) =>
    typeof size === "number" && size > 0 ? size : axis === shape.length - 1 ? openSize : 1,
  );
  return { dims, make: (values) => make(values, dims) };
}

function termsByInput(model: Model, spaces: readonly Space[]): [input: string, terms: string[]][] {
  const { observation, state } = model.sidecar;
  const inputs = model.session.inputNames.filter((name) => !Object.hasOwn(state, name));
  const all = spaces.map((space) => space.name);
  if (observation && !Array.isArray(observation)) {
    for (const name of Object.keys(observation)) requireName(model, "input", name, inputs);
    return inputs.map((input) => [input, own(observation, input) ?? [input]]);
  }
  if (inputs.length === 1) {
    const images = spaces.filter(isImage).map(({ name }) => name);
    const takesImage = images.length > 0 && hasImageAxes(model, inputs[0]);
    const named = images.includes(inputs[0]) ? inputs : images;
    return [[inputs[0], observation ?? (takesImage ? named : all)]];
  }
  if (!observation && inputs.every((input) => all.includes(input))) return inputs.map((input) => [input, [input]]);
  throw misfit(
    model.name,
    `It has the inputs ${inputs.join(", ")}. In ${sidecarNames(model.name)[0]}, list the recurrent ones under "state", or give each its terms under "observation".`,
  );
}

/** The lengths of the inputs that get observations, in the model's order. */
type Lengths = ReadonlyMap<string, number>;

/** An input's part of a list that covers all inputs end to end. Any other list is left whole. */
function partOf(model: Model, list: number[], input: string, lengths: Lengths, spaces: readonly Space[]): number[] {
  const [names, sizes] = [[...lengths.keys()], [...lengths.values()]];
  if (names.length === 1 || sizes.every((size) => size === list.length)) return list;
  const advice = `Give each input its own, as in "normalize: {${names[0]}: {mean: …, std: …}, …}".`;
  const total = sizes.reduce((sum, size) => sum + size);
  if (list.length !== total)
    throw misfit(model.name, `Its normalize has ${list.length} numbers, but its inputs take ${total}. ${advice}`);
  const listed = model.sidecar.observation ? Object.keys(model.sidecar.observation) : spaces.map(({ name }) => name);
  const order = listed.filter((name) => lengths.has(name));
  if (String(order) !== String(names.filter((name) => order.includes(name)))) {
    const orders = `the model's order (${names.join(", ")}) or the observation's (${order.join(", ")})`;
    throw misfit(model.name, `Its normalize could be in ${orders}. ${advice}`);
  }
  const place = names.indexOf(input);
  const start = sizes.slice(0, place).reduce((sum, size) => sum + size, 0);
  return list.slice(start, start + sizes[place]);
}

function statisticsOf(model: Model, input: string, lengths: Lengths, spaces: readonly Space[]): Statistics | undefined {
  const { normalize = {} } = model.sidecar;
  if (!isStatistics(normalize)) {
    for (const name of Object.keys(normalize)) requireName(model, "input", name, [...lengths.keys()]);
    return own(normalize, input);
  }
  const part = (value: number | number[]): number | number[] =>
    Array.isArray(value) ? partOf(model, value, input, lengths, spaces) : value;
  return { mean: part(normalize.mean), std: part(normalize.std), clip: normalize.clip };
}

function normalizer(
  model: Model,
  input: string,
  length: number,
  statistics: Statistics | undefined,
): (values: Float64Array) => Float64Array {
  if (!statistics) return (values) => values;
  const { clip = Number.POSITIVE_INFINITY } = statistics;
  const mean = oneForEach(model, `normalize.mean for "${input}"`, statistics.mean, length);
  const std = oneForEach(model, `normalize.std for "${input}"`, statistics.std, length);
  return (values) => values.map((value, i) => clamp((value - mean[i]) / std[i], -clip, clip));
}

type Feeder = (observation: Observation) => Tensor;

/** Floats get the image's own values, so colours run from 0 to 255 unless `statistics` say otherwise. */
function imageFeeder(model: Model, input: string, space: Space, statistics: Statistics | undefined): Feeder {
  const { dims, channels, isPlanar } = layOutImage(model, input, space);
  const arrange = (observation: Observation, dtype: Dtype): FlatArray =>
    channelsFirst(observation[space.name], isPlanar ? channels : 1, dtype);
  const { type } = tensorOf(model, "input", input);
  if (type === space.dtype && (type === "uint8" || type === "int32")) {
    if (statistics) throw misfit(model.name, `The input "${input}" is ${type}, so it cannot be normalised.`);
    return (observation) => new Tensor(arrange(observation, type) as Uint8Array, dims);
  }
  const make = makerOf(model, input);
  const length = sizeOf(dims);
  const spread = (value: number | number[]): number | number[] =>
    Array.isArray(value) && value.length === channels
      ? Array.from({ length }, (_, at) => value[isPlanar ? Math.floor((at * channels) / length) : at % channels])
      : value;
  const perElement = statistics && { ...statistics, mean: spread(statistics.mean), std: spread(statistics.std) };
  const normalize = normalizer(model, input, length, perElement);
  return (observation) => make(normalize(arrange(observation, "float64") as Float64Array), dims);
}

function vectorFeeder(
  model: Model,
  input: string,
  layout: ObservationLayout,
  statistics: () => Statistics | undefined,
): Feeder {
  const { dims, make } = inputOf(model, input, layout.length);
  if (sizeOf(dims) !== layout.length) {
    const listed = layout.terms.map((term) => `${term.name} (${term.length})`).join(", ");
    throw misfit(
      model.name,
      `The input "${input}" takes ${sizeOf(dims)} numbers, but the observation has ${layout.length}: ${listed}. Change the spec's observation, or choose and order its terms in ${sidecarNames(model.name)[0]}.`,
    );
  }
  const normalize = normalizer(model, input, layout.length, statistics());
  return (observation) => make(normalize(flatten(observation, layout)));
}

/** Checks every width once, and gives the way from an observation to the model's inputs. */
export function bindObservation(model: Model, spaces: readonly Space[]): (observation: Observation) => Feeds {
  const inputs = termsByInput(model, spaces).map(([name, terms]) => {
    const images = hasImageAxes(model, name)
      ? spaces.filter((space) => isImage(space) && terms.includes(space.name))
      : [];
    if (images.length > 0 && terms.length > 1) {
      const advice = `Name its one term under "observation" in ${sidecarNames(model.name)[0]}.`;
      throw misfit(model.name, `The input "${name}" takes one image, but would get ${terms.join(", ")}. ${advice}`);
    }
    return { name, layout: layOutNamed(spaces, terms, model.name), image: images.at(0) };
  });
  const imageInput = inputs.find(({ image }) => image);
  if (imageInput && inputs.some(({ image }) => !image) && isStatistics(model.sidecar.normalize ?? {})) {
    const advice = `Give each input its own, as in "normalize: {${imageInput.name}: {mean: 0, std: 255}}".`;
    throw misfit(model.name, `One normalize cannot suit both images and other terms. ${advice}`);
  }
  const lengths = new Map(inputs.map(({ name, layout }) => [name, layout.length]));
  const feeders = inputs.map(({ name, layout, image }): [string, Feeder] => {
    const statistics = (): Statistics | undefined => statisticsOf(model, name, lengths, spaces);
    return [
      name,
      image ? imageFeeder(model, name, image, statistics()) : vectorFeeder(model, name, layout, statistics),
    ];
  });
  return (observation) => Object.fromEntries(feeders.map(([name, feed]) => [name, feed(observation)]));
}

/** Zeros for each recurrent input. */
export function initialState(model: Model): Feeds {
  return Object.fromEntries(
    Object.entries(model.sidecar.state).map(([input, output]) => {
      const [taken, given] = [tensorOf(model, "input", input).type, tensorOf(model, "output", output).type];
      if (taken !== given)
        throw misfit(
          model.name,
          `The state "${input}" is ${taken}, but its output "${output}" is ${given}. Export both with one type.`,
        );
      const { dims, make } = inputOf(model, input, 1);
      if (sizeOf(dims) > LARGEST_STATE)
        throw misfit(model.name, `The state "${input}" has over ${LARGEST_STATE} numbers.`);
      return [input, make(new Float64Array(sizeOf(dims)))];
    }),
  );
}
