import { BenchwrightError } from "../../core/error.ts";
import type { EpisodeJob, EpisodeResult } from "../episode-job.ts";
import type { EpisodePhase } from "../episode-runner.ts";
import type { RunSetup } from "../run-setup.ts";

/** The seconds for which a worker has computed, or nothing where the system does not tell. */
export type CpuClock = () => number | undefined;

/** What whoever plays an episode tells the watchdog. */
export interface Watch {
  /** The episode must then be dropped, its worker ended, and its promise rejected. */
  signal: AbortSignal;
  /** A worker has taken the episode. The wait for one does not count. */
  start(cpuClock?: CpuClock): void;
  feed(phase: EpisodePhase): void;
}

const POLICY_SECONDS = 30;
/** Without a CPU clock. It is far longer, as it has to allow for a busy machine. */
const BLIND_SECONDS = 120;
const WATCHED = ["script", "onnx", "reference"];

/** Holds one go at an episode to its limits. It looks once a second, and a tick never counts for more than that. */
class Watchdog implements Watch {
  readonly signal: AbortSignal;
  /** Set where the policy passed its limit during the episode. */
  fault: EpisodeJob["forfeit"];
  private readonly stopper = new AbortController();
  private timer: ReturnType<typeof setInterval> | undefined;
  private phase: EpisodePhase | undefined;
  /** Seconds in all, and what they were at the last phase and at the first step. */
  private spent = 0;
  private fedAt = 0;
  private begunAt = 0;

  constructor(
    private readonly setup: RunSetup,
    signal: AbortSignal | undefined,
  ) {
    this.signal = signal ? AbortSignal.any([signal, this.stopper.signal]) : this.stopper.signal;
  }

  start(cpuClock?: CpuClock): void {
    this.stop();
    [this.spent, this.phase] = [0, undefined];
    let last = cpuClock?.();
    this.timer = setInterval(() => {
      const now = cpuClock?.();
      this.spent += now === undefined ? 1 : Math.max(0, Math.min(1, now - (last ?? now)));
      last = now;
      this.judge(now !== undefined);
    }, 1000);
  }

  feed(phase: EpisodePhase): void {
    this.phase = phase;
    this.fedAt = this.spent;
    if (phase === "loading" || phase === 0) this.begunAt = this.spent;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private judge(isCpuTime: boolean): void {
    const { phase, spent, stopper } = this;
    const { policy, episodeSeconds = Infinity } = this.setup;
    if (spent >= episodeSeconds) {
      stopper.abort(new BenchwrightError("time-limit", `An episode took over ${episodeSeconds} s.`));
    }
    if (phase === undefined || stopper.signal.aborted || !WATCHED.includes(policy.kind)) return;
    const behind = Math.max(spent - this.fedAt, spent - this.begunAt - (phase === "loading" ? 0 : phase));
    if (behind < (isCpuTime ? POLICY_SECONDS : BLIND_SECONDS)) return;

    const name = "entry" in policy ? policy.entry : "The reference policy";
    const limit = `${POLICY_SECONDS} s of CPU time`;
    if (!isCpuTime) {
      const doubt = "CPU time cannot be measured here, so a busy machine may be the cause, and the run has no score.";
      stopper.abort(new BenchwrightError("time-limit", `${name} stalled for ${BLIND_SECONDS} s. ${doubt}`));
    } else if (phase === "loading") {
      stopper.abort(new BenchwrightError("bad-policy", `${name} did not load in ${limit}.`));
    } else {
      this.fault = { code: "policy-timeout", message: `${name} stalled for ${limit} and was stopped.` };
      stopper.abort();
    }
  }
}

/**
 * Plays an episode under a watchdog, the backstop for what a script's budget of operations cannot see: long built-in
 * calls, and ONNX models. A policy that computes for too long in one call, or falls that far behind one step a second
 * beside what the env takes, has its episode counted as a `policy-timeout` at its start. Only CPU time can blame a policy, so a busy host never does.
 */
export async function watchEpisode(
  play: (job: EpisodeJob, watch: Watch) => Promise<EpisodeResult>,
  setup: RunSetup,
  job: EpisodeJob,
  signal?: AbortSignal,
): Promise<EpisodeResult> {
  signal?.throwIfAborted();
  const watchdog = new Watchdog(setup, signal);
  try {
    return await play(job, watchdog).finally(() => watchdog.stop());
  } catch (error) {
    if (watchdog.fault && !job.forfeit) return watchEpisode(play, setup, { ...job, forfeit: watchdog.fault }, signal);
    watchdog.signal.throwIfAborted();
    throw error;
  }
}
