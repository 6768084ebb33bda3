import { getFloat16 } from "@petamoriken/float16";
import type { Tensor } from "onnxruntime-web/wasm";
import type { Space } from "../../core/space.ts";
import { listQuoted } from "../../core/suggest.ts";
import { LONGEST_CHUNK } from "../actions.ts";
import { rowsOf } from "../observation-layout.ts";
import { PolicyFault } from "../policy-fault.ts";
import { isIndex, samplerBehind } from "./data-flow.ts";
import { sidecarNames } from "./files.ts";
import { type Feeds, type Model, misfit, oneForEach, tensorOf } from "./model.ts";

// How exporters name their outputs. Each is tried on a name's words, in lower case.
const ACTION_NAMES = [/^actions?$/, /\b(actions?|act)\b/];
const MEAN_NAMES = /\b(mus?|means?)\b/;
const OTHER_NAMES =
  /\b(values?|vf|critic|log|logp|logprobs?|neglogpacs?|probs?|logits?|std|logstd|sigmas?|var|entropy|dist|shape|size|mask|prev|last|version)\b/;

function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
}

function chooseOutput(model: Model): string {
  const { sidecar, session, graph } = model;
  if (sidecar.output !== undefined) return sidecar.output;
  const outputs = session.outputNames.filter((name) => !Object.values(sidecar.state).includes(name));
  const likely = outputs.filter((name) => !OTHER_NAMES.test(wordsOf(name)));
  const matching = (pattern: RegExp): string[] => likely.filter((name) => pattern.test(wordsOf(name)));
  const repeatable = (names: string[]): string[] => names.filter((name) => !samplerBehind(graph, name));
  const actions = ACTION_NAMES.map(matching);
  // One that samples is still the action, and is refused as such, unless its mean is there too.
  const guesses = actions.some((names) => names.length > 0)
    ? [...actions.map(repeatable), repeatable(matching(MEAN_NAMES)), ...actions]
    : [likely.filter((name) => name === outputs[0]), matching(MEAN_NAMES), likely];
  const best = guesses.find((names) => names.length > 0) ?? [];
  if (best.length === 1) return best[0];
  if (outputs.length === 1 || best.includes(outputs[0])) return outputs[0];
  const choices = listQuoted(best.length > 0 ? best : session.outputNames);
  throw misfit(model.name, `Name its action, one of ${choices}, under "output" in ${sidecarNames(model.name)[0]}.`);
}

function requireControl(model: Model, name: string, space: Space): void {
  const { type } = tensorOf(model, "output", name);
  if (["string", "int4", "uint4"].includes(type))
    throw misfit(model.name, `The output "${name}" is ${type}. Export the action as float32.`);
  const isContinuous = !space.discrete && space.dtype.startsWith("float");
  const isMapped = model.sidecar.action_scale !== 1 || model.sidecar.action_offset !== 0;
  if (!isContinuous || isMapped || (type.startsWith("float") && !isIndex(model.graph, name))) return;
  throw misfit(
    model.name,
    `The output "${name}" is an index (${type}), as from a policy for discrete actions, but this benchmark's action is continuous. Export the control itself, or turn the index into one with action_scale and action_offset in ${sidecarNames(model.name)[0]}.`,
  );
}

function requireRepeatable(model: Model, outputs: readonly string[]): void {
  for (const output of outputs) {
    const sampler = samplerBehind(model.graph, output);
    if (sampler === undefined) continue;
    throw misfit(
      model.name,
      `It draws random numbers for "${output}" in a ${sampler} node, so no episode could be repeated. Export it as deterministic: in eval mode, with the distribution's mean or mode as the action.`,
    );
  }
}

function numbersOf({ type, data, size }: Tensor): Float64Array {
  if (type !== "float16") return Float64Array.from(data as ArrayLike<number>, Number);
  // They come as a Float16Array where the JavaScript engine has one, and otherwise as raw bits.
  const { buffer, byteOffset } = data as Uint16Array;
  const view = new DataView(buffer, byteOffset);
  return Float64Array.from({ length: size }, (_, i) => getFloat16(view, 2 * i, true));
}

export interface BoundOutputs {
  /** The action's and the state's. The others are never fetched, so they may be of any kind. */
  names: string[];
  /** A chunk of actions. */
  actionsOf(outputs: Readonly<Feeds>): Float64Array[];
}

export function bindOutputs(model: Model, space: Space): BoundOutputs {
  const { sidecar } = model;
  const { low, high } = space;
  const width = low.length;
  const name = chooseOutput(model);
  const names = [...new Set([name, ...Object.values(sidecar.state)])];
  requireRepeatable(model, names);
  requireControl(model, name, space);
  const scale = oneForEach(model, "action_scale", sidecar.action_scale, width);
  const offset = oneForEach(model, "action_offset", sidecar.action_offset, width);
  if (sidecar.rescale && ![...low, ...high].every(Number.isFinite))
    throw misfit(model.name, "It cannot rescale to an action space that has no bounds. Use action_scale.");
  const rescale = (value: number, i: number): number =>
    sidecar.rescale ? low[i] + ((value + 1) * (high[i] - low[i])) / 2 : value;

  function actionsOf(outputs: Readonly<Feeds>): Float64Array[] {
    const { dims, size } = outputs[name];
    // A shape may depend on the observation, so past loading this must end an episode and never the run.
    if (size !== width && (dims.at(-1) !== width || size > LONGEST_CHUNK * width)) {
      const problem = `The output "${name}" has the shape [${dims.join(", ")}], but an action has ${width} numbers.`;
      throw new PolicyFault({ code: "bad-action", message: `${model.name}: ${problem}` });
    }
    const rows = rowsOf(numbersOf(outputs[name]), size / width);
    return rows.map((row) => row.map((value, i) => offset[i] + scale[i] * rescale(value, i)));
  }
  return { names, actionsOf };
}
