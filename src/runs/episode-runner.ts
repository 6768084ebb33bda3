import { BenchwrightError } from "../core/error.ts";
import type { Benchmark, Scenario } from "../env/benchmark.ts";
import type { SimulatedEnv } from "../env/env.ts";
import type { Policy } from "../env/policy.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { zeroPolicy } from "../policy/baselines.ts";
import { createPolicy, requireActions } from "../policy/create-policy.ts";
import type { LoadedPolicy } from "../policy/loaded-policy.ts";
import { isPrivileged, type PolicyChoice } from "../policy/policy-choice.ts";
import { runEpisode } from "./episode.ts";
import type { EpisodeJob, EpisodeResult } from "./episode-job.ts";

/** Where an episode is: loading its policy, or so far on that it may have taken so many seconds. */
export type EpisodePhase = "loading" | number;

/** A policy as data, or an object of the caller's, who also closes it. */
export type RunnablePolicy = PolicyChoice | { kind: "object"; policy: Policy };

/** Runs the episodes of one run in this thread, one at a time. It keeps the env and policy of the last scenario. */
export class EpisodeRunner {
  private readonly scenarios: readonly Scenario[];
  private readonly choice: RunnablePolicy;
  private current: { scenario: Scenario; env: SimulatedEnv; policy?: LoadedPolicy } | undefined;
  private logs: string[] = [];

  constructor(benchmark: Benchmark, envConfig: EnvConfig, choice: RunnablePolicy) {
    this.scenarios = benchmark.select(envConfig).scenarios;
    this.choice = choice;
  }

  async run(job: EpisodeJob, onPhase?: (phase: EpisodePhase) => Promise<void> | void): Promise<EpisodeResult> {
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
      await onPhase?.("loading");
      this.current.policy = await this.load(env, scenario);
    }
    this.logs = [];
    const result = await runEpisode(env, this.current.policy, job, onPhase);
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
