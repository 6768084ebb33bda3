import { BenchwrightError } from "../core/error.ts";
import type { Scenario } from "../env/benchmark.ts";
import { randomPolicy, zeroPolicy } from "./baselines.ts";
import type { LoadedPolicy, PolicyLog, PolicySpaces } from "./loaded-policy.ts";
import { fileChoice, type PolicyChoice } from "./policy-choice.ts";

interface PolicyTarget {
  /** A `SimulatedEnv`, or only the spaces of a remote one. */
  env: PolicySpaces;
  /** Where `reference` comes from. */
  scenario?: Pick<Scenario, "name" | "referencePolicy">;
  log?: PolicyLog;
}

/** A scene without actuators can be watched under a baseline, but it says nothing of anyone's policy. */
export function requireActions({ env, scenario }: PolicyTarget): void {
  if (env.actionSpace.low.length > 0) return;
  const message = `${scenario?.name ?? "The benchmark"} has no actuator, so a policy could do nothing. Give it a robot.`;
  throw new BenchwrightError("no-robot", message);
}

/** Throws where the policy cannot load at all. Each runtime is imported only when it is used. */
export async function createPolicy(choice: PolicyChoice, target: PolicyTarget): Promise<LoadedPolicy> {
  const { env, scenario, log } = target;
  if (choice.kind !== "zero" && choice.kind !== "random") requireActions(target);
  switch (choice.kind) {
    case "zero":
      return zeroPolicy(env.actionSpace);
    case "random":
      return randomPolicy(env.actionSpace);
    case "reference":
      if (scenario?.referencePolicy) return createPolicy(fileChoice(scenario.referencePolicy), target);
      throw new BenchwrightError(
        "no-reference-policy",
        `${scenario?.name ?? "The benchmark"} declares no reference policy. Choose zero, random or a policy file.`,
      );
    case "script":
      return (await import("./script/script-policy.ts")).scriptPolicy(choice, env, log);
    case "onnx":
      return (await import("./onnx/onnx-policy.ts")).onnxPolicy(choice, env);
    case "openpi":
      return (await import("./openpi/openpi-policy.ts")).openpiPolicy(choice.url, choice.settings, env);
    case "python":
      return (await import("#python-policy")).pythonPolicy(choice, env);
    case "planner":
      return (await import("./planner/planner.ts")).plannerPolicy(env);
  }
}
