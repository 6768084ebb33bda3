import type { SimulatedEnv, StepResult } from "../../env/env.ts";
import type { Seed } from "../../math/rng.ts";
import { blameStepError } from "../../runs/divergence.ts";
import type { EpisodeOutcome } from "../../scoring/episode.ts";
import type { Observed, Steps } from "./hosted.ts";

/** A long chunk is played in slices, so that the process's other envs get their turn. */
const SLICE_MS = 20;

/** An env that another process steps. An action that breaks the simulation truncates the episode. */
export class OpenEnv {
  private seed: Seed = 0;
  /** Of the last step that went well. */
  private last: Observed = { observation: {}, info: {} };
  /** The observation that was sent last, with every term computed. */
  private sent: Observed["observation"] = {};
  /** Taken before the search for whose fault it was, which resets the env. */
  private atFault: EpisodeOutcome | undefined;

  constructor(
    readonly env: SimulatedEnv,
    private readonly hidden = false,
  ) {}

  reset(seed: bigint, options: Record<string, unknown>): Observed {
    this.seed = seed <= Number.MAX_SAFE_INTEGER ? Number(seed) : seed;
    this.atFault = undefined;
    this.last = this.env.reset({ seed: this.seed, options });
    this.sent = { ...this.last.observation };
    return { observation: this.sent, info: this.last.info };
  }

  /** Plays at least one of `actions`, of the `left` that its chunk has. Only the chunk's end is observed. */
  step(actions: Float64Array[], left: number): Steps {
    const { env } = this;
    const rewards: number[] = [];
    const deadline = actions.length > 1 ? performance.now() + SLICE_MS : 0;
    let step: StepResult;
    try {
      do {
        this.last = step = env.step(actions[rewards.length]);
        rewards.push(step.reward);
      } while (!step.terminated && !step.truncated && rewards.length < actions.length && performance.now() < deadline);
    } catch (error) {
      this.atFault = env.summary();
      const fault = blameStepError(error, env, { seed: this.seed, hidden: this.hidden }, this.atFault.steps + 1);
      // A costly term can no longer be computed, so it stays as it was last seen.
      const cheap = env.observationSpaces.filter(({ costly }) => !costly);
      for (const { name } of cheap) this.sent[name] = this.last.observation[name];
      return { observation: this.sent, info: this.last.info, rewards, terminated: false, truncated: true, fault };
    }
    const { info, terminated, truncated } = step;
    const isEnd = terminated || truncated || rewards.length === left;
    if (isEnd) this.sent = { ...step.observation };
    return { observation: isEnd ? this.sent : {}, info, rewards, terminated, truncated };
  }

  summary(): EpisodeOutcome {
    return this.atFault ?? this.env.summary();
  }
}
