import { InferenceSession } from "onnxruntime-web/wasm";
import { BenchwrightError } from "../../core/error.ts";
import type { PolicyFiles } from "../../env/benchmark.ts";
import type { Observation } from "../../env/env.ts";
import { memorySource } from "../../files/file-source.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { layOut } from "../observation-layout.ts";
import { PolicyFault } from "../policy-fault.ts";
import { parseSettings } from "../settings.ts";
import { embedNestedWeights } from "./embed-weights.ts";
import { readWeights, sidecarNames } from "./files.ts";
import { readGraph } from "./graph.ts";
import { bindObservation, initialState } from "./inputs.ts";
import { type Feeds, type Model, misfit } from "./model.ts";
import { bindOutputs } from "./outputs.ts";
import { QUIET, startRuntime } from "./runtime.ts";
import { explainLoadError, explainRunError, isOutOfMemory } from "./runtime-errors.ts";
import { sidecarSchema } from "./sidecar.ts";

async function openModel({ entry, files }: PolicyFiles): Promise<Model> {
  const bytes = files.get(entry) ?? new Uint8Array();
  const graph = readGraph(entry, bytes);
  const sidecarName = sidecarNames(entry).find((name) => files.has(name));
  const settings = sidecarName && files.get(sidecarName);
  const sidecar = settings ? parseSettings(sidecarSchema, sidecarName, settings) : sidecarSchema.parse({});
  const weights = await readWeights(entry, graph, memorySource(files));
  const externalData = Array.from(weights, ([path, data]) => ({ path, data }));

  await startRuntime();
  try {
    const whole = graph.hasNestedWeights ? embedNestedWeights(bytes, weights) : bytes;
    return { name: entry, graph, sidecar, session: await InferenceSession.create(whole, { externalData, ...QUIET }) };
  } catch (error) {
    throw misfit(entry, explainLoadError(error));
  }
}

async function infer({ name, session }: Model, feeds: Feeds, outputs: string[]): Promise<Readonly<Feeds>> {
  try {
    return await session.run(feeds, outputs, QUIET);
  } catch (error) {
    const code = isOutOfMemory(error) ? "policy-memory" : "policy-error";
    throw new PolicyFault({ code, message: `${name}: ${explainRunError(error)}` });
  }
}

interface BoundModel {
  reset(): void;
  act(observation: Observation): Promise<Float64Array[]>;
  close(): Promise<void>;
}

function bindPolicy(model: Model, { observationSpaces, actionSpace }: PolicySpaces): BoundModel {
  const start = initialState(model);
  const feedsOf = bindObservation(model, observationSpaces);
  const { names, actionsOf } = bindOutputs(model, actionSpace);
  const loops = Object.entries(model.sidecar.state);
  let state = start;
  return {
    reset() {
      state = start;
    },
    async act(observation) {
      const outputs = await infer(model, { ...feedsOf(observation), ...state }, names);
      state = Object.fromEntries(loops.map(([input, output]) => [input, outputs[output]]));
      return actionsOf(outputs);
    },
    close: () => model.session.release(),
  };
}

/** A model that is known to fit the spaces, to run, and to answer one observation the same way twice. */
export async function onnxPolicy(files: PolicyFiles, spaces: PolicySpaces): Promise<LoadedPolicy> {
  const model = await openModel(files);
  try {
    const policy = bindPolicy(model, spaces);
    const { terms } = layOut(spaces.observationSpaces);
    const zeros = Object.fromEntries(terms.map(({ name, length }) => [name, new Float64Array(length)]));
    const first = String(await policy.act(zeros));
    policy.reset();
    // The graph does not show every draw: a dropout's mode may be computed, and the runtime has operators of its own.
    if (first === String(await policy.act(zeros))) return policy;
    throw misfit(
      model.name,
      "It draws random numbers of its own, so no episode could be repeated. Export it as deterministic.",
    );
  } catch (error) {
    await model.session.release();
    throw error instanceof PolicyFault ? new BenchwrightError("bad-policy", error.message) : error;
  }
}
