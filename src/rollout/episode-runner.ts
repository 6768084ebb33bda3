import type { Benchmark, Scenario } from "../benchmark/benchmark.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import type { Policy } from "../benchmark/policy.ts";
import { BenchwrightError } from "../document/error.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { zeroPolicy } from "../policy/baselines.ts";
import { createPolicy, requireActions } from "../policy/create-policy.ts";
import type { LoadedPolicy } from "../policy/loaded-policy.ts";
import { isPrivileged, type PolicyChoice } from "../policy/policy-choice.ts";
import type { EpisodeJob, EpisodeResult, RunPlan } from "./episode-job.ts";
import { runEpisode } from "./run-episode.ts";

/** Where an episode is: loading its policy, or after so many steps. */
export type Stage = "loading" | number;

/** A policy as data, or an object of the caller's, who also closes it. */
export type RunnablePolicy = PolicyChoice | { kind: "object"; policy: Policy };

/** Runs the episodes of one run in this thread, one at a time. It keeps the env and policy of the last scenario. */
export class EpisodeRunner {
  readonly plan: RunPlan;
  private readonly scenarios: readonly Scenario[];
  private readonly choice: RunnablePolicy;
  private current: { scenario: Scenario; env: SimulatedEnv; policy?: LoadedPolicy } | undefined;
  private logs: string[] = [];

  constructor(benchmark: Benchmark, envConfig: EnvConfig, choice: RunnablePolicy) {
    const { isSuite, scenarios } = benchmark.select(envConfig);
    this.scenarios = scenarios;
    this.choice = choice;
    this.plan = {
      name: benchmark.summary.name,
      digest: benchmark.digest,
      manifest: benchmark.manifest,
      isSuite,
      scenarios: scenarios.map(({ name, manifest }) => ({ name, manifest })),
    };
  }

  async run(job: EpisodeJob, onStage?: (stage: Stage) => void): Promise<EpisodeResult> {
    if (job.hidden && this.choice.kind !== "object" && isPrivileged(this.choice))
      throw new BenchwrightError("privileged-policy", `The policy ${this.choice.kind} cannot run on hidden seeds.`);
    const scenario = this.scenarios[job.scenario];
    if (this.current?.scenario !== scenario) {
      await this.close();
      this.current = { scenario, env: await scenario.createEnv() };
    }
    const { env } = this.current;
    if (job.forfeit) return runEpisode(env, zeroPolicy(env.actionSpace), job);
    if (!this.current.policy) {
      onStage?.("loading");
      this.current.policy = await this.load(env, scenario);
    }
    this.logs = [];
    const result = await runEpisode(env, this.current.policy, job, onStage);
    return job.hidden || this.logs.length === 0 ? result : { ...result, logs: this.logs };
  }

  async close(): Promise<void> {
    const { env, policy } = this.current ?? {};
    this.current = undefined;
    env?.close();
    if (this.choice.kind !== "object") await policy?.close?.();
  }

  private async load(env: SimulatedEnv, scenario: Scenario): Promise<LoadedPolicy> {
    const target = { env, scenario, log: (line: string) => this.logs.push(line) };
    if (this.choice.kind !== "object") return createPolicy(this.choice, target);
    requireActions(target);
    return this.choice.policy;
  }
}
