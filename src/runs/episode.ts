import type { Observation, SimulatedEnv, StepResult } from "../env/env.ts";
import { zeroAction } from "../policy/baselines.ts";
import type { LoadedPolicy } from "../policy/loaded-policy.ts";
import { drivePolicy, type PolicyDriver } from "../policy/policy-driver.ts";
import { faultOf } from "../policy/policy-fault.ts";
import type { EpisodeFault, EpisodeOutcome } from "../scoring/episode.ts";
import { type HeldAtReset, heldAtReset } from "./at-reset.ts";
import { CauseLog } from "./cause/cause-log.ts";
import { blameStepError } from "./divergence.ts";
import type { EpisodeJob, EpisodeResult } from "./episode-job.ts";
import { resimulate } from "./resimulate.ts";
import { StateLog, table } from "./trace.ts";

type EpisodeOptions = Omit<EpisodeJob, "scenario">;

/** The one episode loop, a step at a time. Constructing it resets the env. It throws only where the run must fail. */
export class Episode {
  done = false;
  /** Spent in the env's steps, which is none of the policy's time. */
  envSeconds = 0;
  private readonly nextAction: PolicyDriver;
  private readonly states?: StateLog;
  private readonly causes?: CauseLog;
  private readonly applied: Float64Array[] = [];
  private readonly held: HeldAtReset | undefined;
  private observation: Observation;
  private fault: EpisodeFault | undefined;

  constructor(
    private readonly env: SimulatedEnv,
    policy: LoadedPolicy,
    private readonly options: EpisodeOptions,
  ) {
    const { episode, seed, hidden, keep, forfeit } = options;
    const { observation, info } = env.reset({ seed });
    this.observation = observation;
    this.held = hidden ? undefined : (heldAtReset(env, info, "failure") ?? heldAtReset(env, info, "success"))?.held;
    this.nextAction = drivePolicy(policy, env, episode, hidden ? undefined : seed);
    if (!hidden) this.causes = new CauseLog(env.clauses);
    if (keep === "states") this.states = new StateLog(env);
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
      const started = performance.now();
      result = this.env.step(action, this.onJudged);
      this.envSeconds += (performance.now() - started) / 1000;
    } catch (error) {
      this.endWith(blameStepError(error, this.env, this.options, this.steps + 1));
      // Back to the last sound state, so that the outcome follows from the applied actions alone and can be checked.
      this.env.reset({ seed: this.options.seed });
      resimulate(this.env, this.applied);
      return undefined;
    }
    this.applied.push(action);
    this.states?.add(result.reward);
    this.observation = result.observation;
    this.done = result.terminated || result.truncated;
    return result;
  }

  /** The episode so far. */
  result(): EpisodeResult {
    const { fault, states } = this;
    const { episode, hidden, keep } = this.options;
    const trace = keep && { trace: { actions: table(this.applied), ...(states && { states: states.finish() }) } };
    const outcome = { episode, ...this.env.summary() };
    const isDecided = this.held && (this.held.wait !== "long" || (outcome.success && this.isIdle()));
    const extras = isDecided ? { ...trace, heldAtReset: this.held } : trace;
    if (!fault) return { outcome, ...extras, ...this.causeOf(outcome) };
    // A script could write its observations into a message.
    const message = hidden ? "The details of a hidden episode are not kept." : fault.message;
    return { outcome: { ...outcome, success: false, fault: { code: fault.code, message } }, ...extras };
  }

  private readonly onJudged = (): void => {
    this.causes?.add();
    this.states?.judge();
  };

  private causeOf(outcome: EpisodeOutcome): Pick<EpisodeResult, "cause"> {
    if (outcome.success || !this.causes) return {};
    const { key, summary, reasons } = this.causes.explain(outcome);
    return { cause: { key, summary, step: reasons[0]?.step ?? outcome.steps } };
  }

  private isIdle(): boolean {
    const idle = zeroAction(this.env.actionSpace);
    return this.applied.every((action) => action.every((value, index) => value === idle[index]));
  }

  private endWith(fault: EpisodeFault): undefined {
    this.done = true;
    this.fault = fault;
  }
}

/**
 * `beforeStep` is told the seconds that the episode may have taken so far: one for each step, and what the env took.
 * It may throw to cancel, or give a promise to pause.
 */
export async function runEpisode(
  env: SimulatedEnv,
  policy: LoadedPolicy,
  options: EpisodeOptions,
  beforeStep?: (allowedSeconds: number) => Promise<void> | void,
): Promise<EpisodeResult> {
  const episode = new Episode(env, policy, options);
  while (!episode.done) {
    const pause = beforeStep?.(episode.steps + episode.envSeconds);
    if (pause) await pause;
    await episode.step();
  }
  return episode.result();
}
