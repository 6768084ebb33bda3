import { memorySource, textFiles } from "../../files/file-source.ts";
import { createPolicy } from "../create-policy.ts";
import { drivePolicy } from "../policy-driver.ts";
import { readPolicy } from "../read-policy.ts";
import { observation, spaces } from "./spaces.ts";

/** Loads it as `a/m.onnx`, and gives a function that plays an episode's first steps. */
export async function load(model, sidecar = undefined, { env = spaces, others = [], config = undefined } = {}) {
  const texts = textFiles(sidecar === undefined ? {} : { [config ?? "a/m.onnx.yaml"]: sidecar });
  const choice = await readPolicy(
    "a/m.onnx",
    memorySource(new Map([["a/m.onnx", model], ...texts, ...others])),
    config,
  );
  const policy = await createPolicy(choice, { env });
  return async (steps = 1) => {
    const next = drivePolicy(policy, env, 0);
    const actions = [];
    while (actions.length < steps) actions.push([...(await next(observation))]);
    return actions;
  };
}
