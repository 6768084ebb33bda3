import type { Finding } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Scenario } from "../../env/benchmark.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import type { FileMap, FileSource } from "../../files/file-source.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { successRuleOf } from "../../scoring/episode.ts";
import type { Parameters } from "../bind/context.ts";
import type { CheckedSpec } from "../validate/check-spec.ts";
import { earlyEndOf } from "../validate/early-end.ts";
import { readsCamera } from "../vocabulary/cameras.ts";
import { bindSpec, buildSpecWorld, type WorldChoice } from "../written-spec.ts";

async function createEnv(
  spec: CheckedSpec,
  files: FileSource,
  envConfig: EnvConfig,
  visuals: boolean | undefined,
): Promise<SimulatedEnv> {
  const fields = spec.manifest.env_config_schema;
  const parameters: Parameters = { fields, chosen: envConfig };
  const misfit = (reason: string): BenchwrightError =>
    new BenchwrightError("bad-env-config", `${spec.summary.name} cannot run with this env_config: ${reason}`);
  function refuseErrors({ severity, path, message }: Finding): void {
    if (severity === "error") throw misfit(`at ${path.join(".")}: ${message}`);
  }

  const header = bindSpec(spec, parameters, undefined, refuseErrors).bound as WorldChoice & { default_robot?: string };
  const robot = Object.hasOwn(fields, "robot") ? String(envConfig.robot ?? fields.robot.default) : header.default_robot;
  const world = await buildSpecWorld(
    { files, value: spec.value, fileOf: (key) => spec.writtenIn[key] },
    header,
    robot,
    visuals,
  );
  try {
    const env = bindSpec(
      spec,
      parameters,
      { index: world.physics.index, robots: world.robots },
      refuseErrors,
    ).createEnv?.(world);
    if (!env) throw misfit("a parameter that it uses has no value.");
    return env;
  } catch (error) {
    world.physics.close();
    throw error;
  }
}

/** `read` is what the validator read, and `files` may add robots that a task names. `envConfig` is resolved. */
export function specScenario(spec: CheckedSpec, read: FileMap, files: FileSource, envConfig: EnvConfig): Scenario {
  const { summary, manifest, referencePaths: paths } = spec;
  // It may be a parameter. Whatever else is wrong with the env_config, `createEnv` reports.
  const value = { terminate_on_success: spec.value.terminate_on_success };
  const parameters = { fields: manifest.env_config_schema, chosen: envConfig };
  const { bound } = bindSpec({ value }, parameters, undefined, () => {});
  const early_end = earlyEndOf(spec.value, manifest, parameters, envConfig.metric);
  return {
    name: summary.name,
    manifest: early_end ? { ...manifest, early_end } : manifest,
    successRule: spec.value.success == null ? "none" : successRuleOf(bound.terminate_on_success),
    readsCamera: readsCamera(spec.value),
    referencePolicy: paths && { entry: paths[0], files: new Map([...read].filter(([path]) => paths.includes(path))) },
    createEnv: ({ visuals } = {}) => createEnv(spec, files, envConfig, visuals),
  };
}
