import { resolveConfig } from "../../catalog/env-config.ts";
import { lintFile } from "../../catalog/lint.ts";
import { listBenchmarks, registerBenchmarkAmong } from "../../catalog/registry.ts";
import { withInstalledFiles } from "../../catalog/sources.ts";
import { openChosen } from "../../catalog/with-robot.ts";
import { hasErrors } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { checkBenchmark } from "../../doctor/check.ts";
import type { FileSource } from "../../files/file-source.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { createPhysics } from "../../physics/load-physics.ts";
import { readModel } from "../../physics/model/read-model.ts";
import { findId, namesOf, type SceneIndex } from "../../physics/scene-index.ts";
import { defaultPolicyName, readPolicy, withRecipeConfig } from "../../policy/read-policy.ts";
import { requireScore } from "../../runs/practice-result.ts";
import { runOnThreads } from "../../runs/practice-threads.node.ts";
import type { ToolInput, ToolName } from "./declarations.ts";
import type { CallProgress } from "./progress.ts";

export interface ToolContext {
  /** The only way to the disk. */
  files: FileSource;
  signal: AbortSignal;
  report: CallProgress["report"];
}

/** Python is not among them: it could read any file. */
const LOCATED_POLICIES: Record<string, { key: "path" | "url"; form: RegExp; example: string }> = {
  script: { key: "path", form: /^(?!wss?:|lerobot:|.*\.py:).*\.m?[jt]s$/i, example: "policy.ts" },
  onnx: { key: "path", form: /^(?!wss?:|lerobot:).*\.onnx$/i, example: "policy.onnx" },
  openpi: { key: "url", form: /^wss?:/i, example: "ws://localhost:8000" },
};

/** The policy as the command line would name it. */
function policyName({ policy_provider: provider, policy_config }: ToolInput<"evaluate_benchmark">): string | undefined {
  const located = provider && LOCATED_POLICIES[provider];
  if (!located) {
    if (policy_config.path === undefined && policy_config.url === undefined) return provider;
    throw new BenchwrightError("bad-arguments", "policy_config is for the policy_provider script, onnx or openpi.");
  }
  const place = policy_config[located.key] ?? "";
  if (located.form.test(place)) return place;
  const message = `The policy_provider ${provider} needs policy_config.${located.key}, such as "${located.example}".`;
  throw new BenchwrightError("bad-arguments", message);
}

function describeNames(index: SceneIndex): object {
  const joints = namesOf(index, "joints").map((name) => {
    const { type, range } = index.joints[findId(index, "joints", name) as number];
    return { name, type, range };
  });
  const kinds = ["bodies", "geoms", "sites", "actuators", "sensors", "keyframes"] as const;
  return { ...Object.fromEntries(kinds.map((kind) => [kind, namesOf(index, kind)])), joints };
}

export const HANDLERS: { [Name in ToolName]: (input: ToolInput<Name>, context: ToolContext) => Promise<object> } = {
  list_benchmarks: async () => ({ benchmarks: listBenchmarks() }),

  register_benchmark_from_file: async ({ name, spec_path }, { files }) => ({
    benchmark: await registerBenchmarkAmong(files, name, spec_path),
  }),

  async evaluate_benchmark(input, { files, signal, report }) {
    const benchmark = await openChosen(input.name, files, { robot: input.robot, envConfig: input.env_config });
    const resolve = (envConfig?: EnvConfig): EnvConfig => resolveConfig(benchmark, { envConfig, robot: input.robot });
    const name = policyName(input) ?? defaultPolicyName(benchmark, resolve(input.env_config));
    const policy = await readPolicy(name, files, input.policy_config.settings_path);
    const envConfig = resolve(withRecipeConfig(benchmark, policy, input.env_config));
    const { result } = await runOnThreads(benchmark, envConfig, policy, {
      episodes: input.n_episodes,
      seed: input.seed,
      signal,
      onProgress: ({ finished, total }) => report(`${finished} of ${total} episodes`, finished, total),
    });
    requireScore(result);
    return result;
  },

  async lint({ path }, { files }) {
    const linted = await lintFile(files, path);
    return { valid: !hasErrors(linted.diagnostics), files: [linted] };
  },

  async check({ name, quick, env_config: envConfig, robot }, { files, signal, report }) {
    const result = await checkBenchmark(name, files, {
      envConfig,
      robot,
      signal,
      depth: quick ? "quick" : "full",
      onProgress: ({ scenario, stage, done, total, index, scenarios }) =>
        report(`${scenario}: ${stage}, ${done} of ${total}`, index, scenarios),
    });
    return { valid: !result.files.some(({ diagnostics }) => hasErrors(diagnostics)), ...result };
  },

  async describe_scene({ scene, env_config: envConfig, robot }, { files }) {
    if (/\.(xml|mjcf|urdf)$/i.test(scene)) {
      const physics = await createPhysics(await readModel(withInstalledFiles(files), scene));
      const { index } = physics;
      physics.close();
      return describeNames(index);
    }
    const benchmark = await openChosen(scene, files, { envConfig, robot });
    const [scenario] = benchmark.select(resolveConfig(benchmark, { envConfig, robot })).scenarios;
    const env = await scenario.createEnv();
    try {
      const observation = env.observationSpaces.map(({ name, shape }) => ({ name, shape }));
      const facts = { benchmark: scenario.name, manifest: benchmark.manifest, observation, action: env.actionSpace };
      return { ...facts, ...describeNames(env.physics.index) };
    } finally {
      env.close();
    }
  },
};
