import { localFiles } from "#local-files";
import { withDataset } from "../catalog/dataset-config.ts";
import { resolveConfig } from "../catalog/env-config.ts";
import { protocolBenchmark } from "../catalog/protocol-benchmark.ts";
import { openChosen } from "../catalog/with-robot.ts";
import { BenchwrightError, type ErrorReport, toErrorReport } from "../core/error.ts";
import { requireOptions } from "../core/options.ts";
import { unknownWord } from "../core/suggest.ts";
import { quote } from "../core/values.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { Policy } from "../env/policy.ts";
import { BenchmarkProtocol, type SimEngine, StepInfo } from "../env/protocol.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { defaultPolicyName, readPolicy, withRecipeConfig } from "../policy/read-policy.ts";
import type { RunnablePolicy } from "./episode-runner.ts";
import { DEFAULT_EPISODES, MOST_WORKERS } from "./limits.ts";
import { type PracticeResult, requireScore } from "./practice-result.ts";
import { runOnThreads } from "./practice-threads.node.ts";

interface EvaluateBenchmarkOptions {
  /** A name, file or address as on the command line; or an object; or its `act` alone. */
  policy?: string | Policy | Policy["act"];
  /** The file of an ONNX model's or a policy server's settings. */
  policyConfig?: string;
  nEpisodes?: number;
  /** Episode k uses `seed + k`. */
  seed?: number;
  envConfig?: EnvConfig;
  robot?: string;
  /** Threads, 1 by default. They never change a result. What is an object or a function runs in the calling thread. */
  workers?: number;
}

export interface EvaluateOptions extends EvaluateBenchmarkOptions {
  /** An object, a registered name or a file. */
  spec?: BenchmarkProtocol | string;
  /** In place of `spec`: success is any contact at all, or what the function says. There is no reward. */
  successFn?: "contact" | ((sim: SimEngine) => boolean);
  /** For `successFn`. A spec has its own. */
  maxSteps?: number;
}

const OPTIONS: readonly (keyof EvaluateOptions)[] = [
  "spec",
  "successFn",
  "maxSteps",
  "policy",
  "policyConfig",
  "nEpisodes",
  "seed",
  "envConfig",
  "robot",
  "workers",
];
const DEFAULT_MAX_STEPS = 300;

function misuse(message: string): BenchwrightError {
  return new BenchwrightError("usage", message);
}

class SparseBenchmark extends BenchmarkProtocol {
  readonly maxSteps: number;
  readonly supportedRobots = [];
  readonly defaultRobot = "";
  private readonly successFn: (sim: SimEngine) => unknown;

  constructor({ successFn, maxSteps = DEFAULT_MAX_STEPS }: EvaluateOptions) {
    super();
    if (successFn !== "contact" && typeof successFn !== "function")
      throw misuse(`successFn must be "contact" or a function, not ${quote(successFn)}.`);
    this.maxSteps = maxSteps;
    this.successFn = successFn === "contact" ? (sim) => sim.hasContact() : successFn;
  }

  onStep(): StepInfo {
    return new StepInfo();
  }

  isSuccess(sim: SimEngine): boolean {
    const verdict = this.successFn(sim);
    // A distance or a promise would pass for true at nearly every step.
    if (typeof verdict !== "boolean") throw misuse(`successFn must return true or false, not ${quote(verdict)}.`);
    return verdict;
  }
}

async function toRunnable(policy: NonNullable<EvaluateOptions["policy"]>, config?: string): Promise<RunnablePolicy> {
  if (typeof policy === "string") return readPolicy(policy, localFiles(), config);
  if (typeof policy === "function") return { kind: "object", policy: { act: policy } };
  if (typeof policy.act === "function") return { kind: "object", policy };
  throw misuse('policy must be a name, a file, a function, or an object with the method "act".');
}

/** Runs practice episodes. */
export class PolicyRunner {
  private readonly scene: string | undefined;
  private readonly robot: string | undefined;

  /** `scene` is for a `successFn` or a `BenchmarkProtocol`; a spec file has its own. */
  constructor(setting: { scene?: string; robot?: string } = {}) {
    requireOptions("option", setting, ["scene", "robot"]);
    this.scene = setting.scene;
    this.robot = setting.robot;
  }

  /** Never throws: whatever keeps the run from a score is returned, with `status: "error"`. */
  async evaluate(options: EvaluateOptions): Promise<PracticeResult | ErrorReport> {
    try {
      const stranger = Object.keys(options).find((key) => !OPTIONS.some((known) => known === key));
      if (stranger !== undefined) throw misuse(unknownWord("option", stranger, OPTIONS).message);
      const { nEpisodes: episodes = DEFAULT_EPISODES, seed = 0, workers = 1, maxSteps } = options;
      if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS)
        throw misuse(`workers must be a whole number from 1 to ${MOST_WORKERS}.`);
      const benchmark = await this.open(options);
      const { name, max_steps } = benchmark.summary;
      if (maxSteps !== undefined && maxSteps !== max_steps)
        throw misuse(`maxSteps is for a successFn. ${name} has its own limit of ${max_steps} steps.`);
      const { envConfig: given } = await withDataset(benchmark, options);
      const robot = options.robot ?? (given?.robot === undefined ? this.robot : undefined);
      const named =
        options.policy ?? defaultPolicyName(benchmark, resolveConfig(benchmark, { envConfig: given, robot }));
      const policy = await toRunnable(named, options.policyConfig);
      const chosen = policy.kind === "object" ? given : withRecipeConfig(benchmark, policy, given);
      const envConfig = resolveConfig(benchmark, { envConfig: chosen, robot });
      const { result } = await runOnThreads(benchmark, envConfig, policy, { episodes, seed, workers });
      requireScore(result);
      return result;
    } catch (error) {
      return toErrorReport(error);
    }
  }

  private async open(options: EvaluateOptions): Promise<Benchmark> {
    const { spec, successFn, robot = this.robot } = options;
    if ((spec === undefined) === (successFn === undefined)) throw misuse("Give either spec or successFn.");
    const files = localFiles();
    if (typeof spec === "string") {
      const chosen = options.robot ?? options.envConfig?.robot ?? robot;
      if (this.scene === undefined) return openChosen(spec, files, { robot: chosen as string | undefined });
      throw misuse(`${spec} has its own scene, so it would not run in ${this.scene}. Use a PolicyRunner without one.`);
    }
    const setting = { files, scene: this.scene, robot };
    if (spec === undefined)
      return protocolBenchmark(
        successFn === "contact" ? successFn : "successFn",
        new SparseBenchmark(options),
        setting,
      );
    if (typeof spec?.isSuccess !== "function")
      throw misuse("spec must be a BenchmarkProtocol, a registered name or a file.");
    return protocolBenchmark(spec.constructor.name || "benchmark", spec, setting);
  }
}

/** `PolicyRunner.evaluate` for a registered name or a file. */
export function evaluateBenchmark(
  name: string,
  options: EvaluateBenchmarkOptions = {},
): Promise<PracticeResult | ErrorReport> {
  return new PolicyRunner().evaluate({ ...options, spec: name });
}
