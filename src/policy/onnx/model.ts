import type { InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { BenchwrightError } from "../../core/error.ts";
import { unknownWord } from "../../core/suggest.ts";
import type { ModelGraph } from "./graph.ts";
import type { Sidecar } from "./sidecar.ts";

export type Feeds = Record<string, Tensor>;

export interface Model {
  name: string;
  graph: ModelGraph;
  session: InferenceSession;
  sidecar: Sidecar;
}

export function misfit(model: string, problem: string): BenchwrightError {
  return new BenchwrightError("bad-policy", `${model}: ${problem}`);
}

export function requireName(model: Model, what: string, name: string, known: readonly string[]): void {
  if (!known.includes(name)) throw misfit(model.name, unknownWord(what, name, known).message);
}

export function tensorOf(model: Model, side: "input" | "output", name: string): InferenceSession.TensorValueMetadata {
  const names = model.session[`${side}Names`];
  requireName(model, side, name, names);
  const value = model.session[`${side}Metadata`][names.indexOf(name)];
  if (value.isTensor) return value;
  throw misfit(model.name, `The ${side} "${name}" is a sequence or a map. Export it as a tensor.`);
}

export function oneForEach(model: Model, key: string, value: number | number[], length: number): number[] {
  if (!Array.isArray(value)) return Array(length).fill(value);
  if (value.length === length) return value;
  throw misfit(model.name, `Its ${key} has ${value.length} numbers, but ${length} are needed.`);
}
