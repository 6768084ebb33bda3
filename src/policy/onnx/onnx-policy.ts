import { InferenceSession } from "onnxruntime-web/wasm";
import type { PolicyFiles } from "../../benchmark/benchmark.ts";
import type { Observation } from "../../benchmark/env.ts";
import { BenchwrightError, messageOf } from "../../document/error.ts";
import { decodeText } from "../../files/file-source.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { layOut } from "../observation-layout.ts";
import { PolicyFault } from "../policy-fault.ts";
import { parseSettings } from "../settings.ts";
import { bindActions, bindObservation, type Feeds, initialState, type Model, misfit } from "./binding.ts";
import { sidecarNames, weightsName } from "./files.ts";
import { MEMORY_MIB, QUIET, startRuntime } from "./runtime.ts";
import { sidecarSchema } from "./sidecar.ts";

async function openModel({ entry, files }: PolicyFiles): Promise<Model> {
  const bytes = files.get(entry) ?? new Uint8Array();
  if (decodeText(bytes.subarray(0, 100)).startsWith("version https://git-lfs"))
    throw misfit(entry, 'It is a Git LFS pointer, not the model. Run "git lfs pull".');
  const sidecarName = sidecarNames(entry).find((name) => files.has(name));
  const settings = sidecarName && files.get(sidecarName);
  const sidecar = settings ? parseSettings(sidecarSchema, sidecarName, settings) : sidecarSchema.parse({});
  const weights = files.get(weightsName(entry));

  await startRuntime();
  try {
    const externalData = weights && [{ path: weightsName(entry), data: weights }];
    return {
      name: entry,
      sidecar,
      session: await InferenceSession.create(bytes, { externalData, ...QUIET }),
    };
  } catch (error) {
    throw misfit(entry, `It cannot be read as an ONNX model: ${messageOf(error)}`);
  }
}

async function infer({ name, session }: Model, feeds: Feeds): Promise<Readonly<Feeds>> {
  try {
    return await session.run(feeds, QUIET);
  } catch (error) {
    if (/bad_alloc|failed to allocate/i.test(messageOf(error)))
      throw new PolicyFault({ code: "policy-memory", message: `${name}: It needs over ${MEMORY_MIB} MiB of memory.` });
    throw new PolicyFault({ code: "policy-error", message: `${name}: It does not run: ${messageOf(error)}` });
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
  const actionsOf = bindActions(model, actionSpace);
  const loops = Object.entries(model.sidecar.state);
  let state = start;
  return {
    reset() {
      state = start;
    },
    async act(observation) {
      const outputs = await infer(model, { ...feedsOf(observation), ...state });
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
