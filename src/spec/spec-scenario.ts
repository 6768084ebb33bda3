import type { Scenario } from "../benchmark/benchmark.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import type { Finding } from "../document/diagnostic.ts";
import { BenchwrightError } from "../document/error.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { Parameters } from "./bind/context.ts";
import type { CheckedSpec } from "./check-spec.ts";
import { bindSpec, buildSpecWorld, type WorldChoice } from "./written-spec.ts";

async function createEnv(spec: CheckedSpec, envConfig: EnvConfig, visuals: boolean | undefined): Promise<SimulatedEnv> {
  const fields = spec.manifest.env_config_schema;
  const parameters: Parameters = { fields, chosen: envConfig };
  const misfit = (reason: string): BenchwrightError =>
    new BenchwrightError("bad-env-config", `${spec.name} cannot run with this env_config: ${reason}`);
  function refuseErrors({ severity, path, message }: Finding): void {
    if (severity === "error") throw misfit(`at ${path.join(".")}: ${message}`);
  }

  const header = bindSpec(spec, parameters, undefined, refuseErrors).bound as WorldChoice & { default_robot?: string };
  const robot = Object.hasOwn(fields, "robot") ? String(envConfig.robot ?? fields.robot.default) : header.default_robot;
  const world = await buildSpecWorld(spec, header, robot, visuals);
  try {
    const env = bindSpec(
      spec,
      parameters,
      { index: world.physics.index, robot: world.robot },
      refuseErrors,
    ).createEnv?.(world);
    if (!env) throw misfit("a parameter that it uses has no value.");
    return env;
  } catch (error) {
    world.physics.close();
    throw error;
  }
}

/** `envConfig` is resolved. */
export function specScenario(spec: CheckedSpec, envConfig: EnvConfig): Scenario {
  const { name, manifest, referencePolicy } = spec;
  return { name, manifest, referencePolicy, createEnv: ({ visuals } = {}) => createEnv(spec, envConfig, visuals) };
}
