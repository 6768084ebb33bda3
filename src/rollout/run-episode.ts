import type { Observation, SimulatedEnv, StepResult } from "../benchmark/env.ts";
import type { LoadedPolicy } from "../policy/loaded-policy.ts";
import { drivePolicy, type PolicyDriver } from "../policy/policy-driver.ts";
import { faultOf } from "../policy/policy-fault.ts";
import type { EpisodeFault } from "../scoring/episode.ts";
import { blameStepError } from "./divergence.ts";
import type { EpisodeJob, EpisodeResult } from "./episode-job.ts";
import { createTraceWriter, type TraceWriter } from "./trace.ts";

type EpisodeOptions = Omit<EpisodeJob, "scenario">;

/** The one episode loop, a step at a time. Constructing it resets the env. It throws only where the run must fail. */
export class Episode {
  done = false;
  private readonly env: SimulatedEnv;
  private readonly options: EpisodeOptions;
  private readonly nextAction: PolicyDriver;
  private readonly trace: TraceWriter | undefined;
  private readonly applied: Float64Array[] = [];
  private observation: Observation;
  private fault: EpisodeFault | undefined;

  constructor(env: SimulatedEnv, policy: LoadedPolicy, options: EpisodeOptions) {
    const { episode, seed, hidden, keep, forfeit } = options;
    this.env = env;
    this.options = options;
    this.observation = env.reset({ seed }).observation;
    this.nextAction = drivePolicy(policy, env, episode, hidden ? undefined : seed);
    this.trace = keep && createTraceWriter(env, keep);
    if (forfeit) this.endWith(forfeit);
  }

  /** Control steps that were applied. */
  get steps(): number {
    return this.applied.length;
  }

  /** Applies one action, and asks the policy only if its last chunk is used up. Gives nothing where the step faults. */
  async step(): Promise<StepResult | undefined> {
    let action: Float64Array;
    let result: StepResult;
    try {
      action = await this.nextAction(this.observation);
    } catch (error) {
      return this.endWith(faultOf(error));
    }
    try {
      result = this.env.step(action);
    } catch (error) {
      this.endWith(blameStepError(error, this.env, this.options.seed, this.steps + 1));
      return this.rewind();
    }
    this.applied.push(action);
    this.trace?.add(action, result.reward);
    this.observation = result.observation;
    this.done = result.terminated || result.truncated;
    return result;
  }

  /** The episode so far. */
  result(): EpisodeResult {
    const { episode, hidden } = this.options;
    const trace = this.trace && { trace: this.trace.finish() };
    const { fault } = this;
    const summary = this.env.summary();
    if (!fault) return { outcome: { episode, ...summary }, ...trace };
    // A script could write its observations into a message.
    const message = hidden ? "The details of a hidden episode are not kept." : fault.message;
    return { outcome: { episode, ...summary, success: false, fault: { code: fault.code, message } }, ...trace };
  }

  private endWith(fault: EpisodeFault): undefined {
    this.done = true;
    this.fault = fault;
  }

  /** Back to the last sound state, so that the outcome follows from the applied actions alone and can be checked. */
  private rewind(): undefined {
    this.env.reset({ seed: this.options.seed });
    for (const action of this.applied) this.env.step(action);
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
