import { type InferenceSession, Tensor } from "onnxruntime-web/wasm";
import type { Observation } from "../../benchmark/env.ts";
import { BenchwrightError } from "../../document/error.ts";
import { unknownWord } from "../../document/suggest.ts";
import { own } from "../../document/values.ts";
import { clamp } from "../../math/portable.ts";
import type { Space } from "../../robots/controller.ts";
import { LONGEST_CHUNK } from "../actions.ts";
import { elementCount, flatten, layOutNamed, rowsOf } from "../observation-layout.ts";
import { PolicyFault } from "../policy-fault.ts";
import { sidecarNames } from "./files.ts";
import type { Sidecar } from "./sidecar.ts";

export type Feeds = Record<string, Tensor>;

export interface Model {
  name: string;
  session: InferenceSession;
  sidecar: Sidecar;
}

const LARGEST_STATE = 1 << 24;

export function misfit(model: string, problem: string): BenchwrightError {
  return new BenchwrightError("bad-policy", `${model}: ${problem}`);
}

function requireName(model: Model, what: string, name: string, known: readonly string[]): void {
  if (!known.includes(name)) throw misfit(model.name, unknownWord(what, name, known).message);
}

function oneForEach(model: Model, key: string, value: number | number[], length: number): number[] {
  if (!Array.isArray(value)) return Array(length).fill(value);
  if (value.length === length) return value;
  throw misfit(model.name, `Its ${key} has ${value.length} numbers, but ${length} are needed.`);
}

/** An input's shape for a batch of one. A last axis of open size takes `openSize`. */
function inputOf(model: Model, name: string, openSize: number): { dims: number[]; make(values: Float64Array): Tensor } {
  requireName(model, "input", name, model.session.inputNames);
  const input = model.session.inputMetadata[model.session.inputNames.indexOf(name)];
  if (!input.isTensor || (input.type !== "float32" && input.type !== "float64"))
    throw misfit(model.name, `The input "${name}" must be a tensor of float32 or float64.`);
  const shape = input.shape.length > 0 ? input.shape : [1, "open"];
  const dims = shape.map((size, axis) =>
    typeof size === "number" && size > 0 ? size : axis === shape.length - 1 ? openSize : 1,
  );
  const { type } = input;
  return { dims, make: (values) => new Tensor(type === "float32" ? Float32Array.from(values) : values, dims) };
}

function termsByInput(model: Model, spaces: readonly Space[]): [input: string, terms: string[]][] {
  const { observation, state } = model.sidecar;
  const inputs = model.session.inputNames.filter((name) => !Object.hasOwn(state, name));
  const all = spaces.map((space) => space.name);
  if (observation && !Array.isArray(observation)) {
    for (const name of Object.keys(observation)) requireName(model, "input", name, inputs);
    return inputs.map((input) => [input, own(observation, input) ?? [input]]);
  }
  if (inputs.length === 1) return [[inputs[0], observation ?? all]];
  if (!observation && inputs.every((input) => all.includes(input))) return inputs.map((input) => [input, [input]]);
  throw misfit(
    model.name,
    `It has the inputs ${inputs.join(", ")}. In ${sidecarNames(model.name)[0]}, list the recurrent ones under "state", or give each its terms under "observation".`,
  );
}

function normalizer(model: Model, length: number): (values: Float64Array) => Float64Array {
  if (!model.sidecar.normalize) return (values) => values;
  const { clip = Number.POSITIVE_INFINITY } = model.sidecar.normalize;
  const mean = oneForEach(model, "normalize.mean", model.sidecar.normalize.mean, length);
  const std = oneForEach(model, "normalize.std", model.sidecar.normalize.std, length);
  return (values) => values.map((value, i) => clamp((value - mean[i]) / std[i], -clip, clip));
}

/** Checks every width once, and gives the way from an observation to the model's inputs. */
export function bindObservation(model: Model, spaces: readonly Space[]): (observation: Observation) => Feeds {
  const inputs = termsByInput(model, spaces).map(([name, terms]) => {
    const layout = layOutNamed(spaces, terms, model.name);
    const { dims, make } = inputOf(model, name, layout.length);
    if (elementCount(dims) !== layout.length) {
      const listed = layout.terms.map((term) => `${term.name} (${term.length})`).join(", ");
      throw misfit(
        model.name,
        `The input "${name}" takes ${elementCount(dims)} numbers, but the observation has ${layout.length}: ${listed}. Change the spec's observation, or choose and order its terms in ${sidecarNames(model.name)[0]}.`,
      );
    }
    return { name, layout, make, normalize: normalizer(model, layout.length) };
  });
  return (observation) =>
    Object.fromEntries(
      inputs.map(({ name, layout, make, normalize }) => [name, make(normalize(flatten(observation, layout)))]),
    );
}

/** Zeros for each recurrent input. */
export function initialState(model: Model): Feeds {
  return Object.fromEntries(
    Object.entries(model.sidecar.state).map(([input, output]) => {
      requireName(model, "output", output, model.session.outputNames);
      const { dims, make } = inputOf(model, input, 1);
      if (elementCount(dims) > LARGEST_STATE)
        throw misfit(model.name, `The state "${input}" has over ${LARGEST_STATE} numbers.`);
      return [input, make(new Float64Array(elementCount(dims)))];
    }),
  );
}

/** The way from the model's outputs to a chunk of actions. */
export function bindActions(model: Model, { low, high }: Space): (outputs: Readonly<Feeds>) => Float64Array[] {
  const { sidecar, session } = model;
  const width = low.length;
  const name =
    sidecar.output ?? session.outputNames.find((output) => !Object.values(sidecar.state).includes(output)) ?? "";
  requireName(model, "output", name, session.outputNames);
  if (!session.outputMetadata[session.outputNames.indexOf(name)].isTensor)
    throw misfit(model.name, `The output "${name}" is not a tensor.`);
  const scale = oneForEach(model, "action_scale", sidecar.action_scale, width);
  const offset = oneForEach(model, "action_offset", sidecar.action_offset, width);
  if (sidecar.rescale && ![...low, ...high].every(Number.isFinite))
    throw misfit(model.name, "It cannot rescale to an action space that has no bounds. Use action_scale.");
  const rescale = (value: number, i: number): number =>
    sidecar.rescale ? low[i] + ((value + 1) * (high[i] - low[i])) / 2 : value;

  return (outputs) => {
    const { data, dims, size } = outputs[name];
    // A shape may depend on the observation, so past loading this must end an episode and never the run.
    if (size !== width && (dims.at(-1) !== width || size > LONGEST_CHUNK * width)) {
      const problem = `The output "${name}" has the shape [${dims.join(", ")}], but an action has ${width} numbers.`;
      throw new PolicyFault({ code: "bad-action", message: `${model.name}: ${problem}` });
    }
    const rows = rowsOf(Float64Array.from(data as ArrayLike<number>, Number), size / width);
    return rows.map((row) => row.map((value, i) => offset[i] + scale[i] * rescale(value, i)));
  };
}
