import type { EpisodeSummary, Observation, SimulatedEnv, StepResult } from "../benchmark/env.ts";
import type { LoadedPolicy } from "../policy/loaded-policy.ts";
import { drivePolicy, type PolicyDriver } from "../policy/policy-driver.ts";
import { faultOf } from "../policy/policy-fault.ts";
import type { EpisodeFault } from "../scoring/episode.ts";
import { blameStepError } from "./divergence.ts";
import type { EpisodeJob, EpisodeResult } from "./episode-job.ts";
import { createTraceWriter, type TraceWriter } from "./trace.ts";

export type EpisodeOptions = Omit<EpisodeJob, "scenario">;

/** The one episode loop, a step at a time. Constructing it resets the env. It throws only where the run must fail. */
export class Episode {
  /** Control steps that were applied. */
  steps = 0;
  done = false;
  private readonly env: SimulatedEnv;
  private readonly options: EpisodeOptions;
  private readonly nextAction: PolicyDriver;
  private readonly trace: TraceWriter | undefined;
  private observation: Observation;
  private faulted: { fault: EpisodeFault; summary: EpisodeSummary } | undefined;

  constructor(env: SimulatedEnv, policy: LoadedPolicy, options: EpisodeOptions) {
    const { episode, seed, hidden, keep, forfeit } = options;
    this.env = env;
    this.options = options;
    this.observation = env.reset({ seed }).observation;
    this.nextAction = drivePolicy(policy, env, episode, hidden ? undefined : seed);
    this.trace = keep && createTraceWriter(env, keep);
    if (forfeit) this.endWith(() => forfeit);
  }

  /** Applies one action, and asks the policy only if its last chunk is used up. Gives nothing where the step faults. */
  async step(): Promise<StepResult | undefined> {
    let action: Float64Array;
    let result: StepResult;
    try {
      action = await this.nextAction(this.observation);
    } catch (error) {
      return this.endWith(() => faultOf(error));
    }
    try {
      result = this.env.step(action);
    } catch (error) {
      return this.endWith(() => blameStepError(error, this.env, this.options.seed, this.steps + 1));
    }
    this.steps++;
    this.trace?.add(action, result.reward);
    this.observation = result.observation;
    this.done = result.terminated || result.truncated;
    return result;
  }

  /** The episode so far. */
  result(): EpisodeResult {
    const { episode, hidden } = this.options;
    const trace = this.trace && { trace: this.trace.finish() };
    if (!this.faulted) return { outcome: { episode, ...this.env.summary() }, ...trace };
    const { summary, fault } = this.faulted;
    // A script could write its observations into a message.
    const message = hidden ? "The details of a hidden episode are not kept." : fault.message;
    return { outcome: { episode, ...summary, success: false, fault: { code: fault.code, message } }, ...trace };
  }

  private endWith(judge: () => EpisodeFault): undefined {
    this.done = true;
    const summary = this.env.summary();
    this.faulted = { summary, fault: judge() };
    return undefined;
  }
}

/** `beforeStep` is told how many steps were taken; it may throw to cancel. */
export async function runEpisode(
  env: SimulatedEnv,
  policy: LoadedPolicy,
  options: EpisodeOptions,
  beforeStep?: (steps: number) => void,
): Promise<EpisodeResult> {
  const episode = new Episode(env, policy, options);
  while (!episode.done) {
    beforeStep?.(episode.steps);
    await episode.step();
  }
  return episode.result();
}
