import { isRecord } from "../../core/values.ts";
import type { AdapterStep } from "../../env/env-adapter.ts";
import type { Remote } from "../../ipc/remote.node.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { Measurement } from "../../records/measurement.ts";
import type { EpisodeFault } from "../../scoring/episode.ts";
import type { EnvSpec, HostedEnv, HostedOutcome, Observed, Steps } from "../hosting/hosted.ts";
import type { AdapterApi } from "./adapter-api.ts";
import { measureEpisodes } from "./adapter-metrics.ts";
import { adapterError, toObservation } from "./adapter-spaces.ts";

const OUT_OF_BOUNDS: EpisodeFault = {
  code: "bad-action",
  message: "The simulator raised an error, or gave no finite reward, for an action outside its space.",
};

/** Lets the adapter tidy up, and ends its process whether or not it does. */
export async function closeAdapter(remote: Remote<AdapterApi>): Promise<void> {
  await remote.call("close").catch(() => undefined);
  remote.close();
}

/** One adapter instance. Counting steps, clipping actions and checking replies happen here, for every language. */
export class AdapterEnv implements HostedEnv {
  private episode = { steps: 0, reward: 0, ended: false, info: {} };
  /** The last that the adapter returned, unchecked. */
  private observation: unknown;
  private hasInstruction: boolean;

  constructor(
    private readonly remote: Remote<AdapterApi>,
    private readonly manifest: Manifest,
    readonly spec: EnvSpec,
    private readonly clipsActions: boolean,
    /** The task's. */
    private readonly metric?: string,
  ) {
    this.hasInstruction = spec.instruction !== "";
  }

  async reset(seed: bigint, options: Record<string, unknown>): Promise<Observed> {
    this.episode = { steps: 0, reward: 0, ended: false, info: {} };
    const start = await this.remote.call("reset", seed, options);
    if (!isRecord(start.info)) throw adapterError("must set a map as the info of its reset");
    const instruction = typeof start.info.instruction === "string" ? start.info.instruction : start.instruction;
    if (typeof instruction !== "string") throw adapterError("must set text as its instruction");
    this.spec.instruction = instruction;
    this.hasInstruction ||= instruction !== "";
    this.observation = start.observation;
    return this.observed(this.hasInstruction ? { ...start.info, instruction } : start.info);
  }

  async step(actions: Float64Array[]): Promise<Steps> {
    const { episode, spec } = this;
    const rewards: number[] = [];
    for (;;) {
      const step = await this.apply(actions[rewards.length]);
      if (!step) return { ...this.observed({}), rewards, terminated: false, truncated: true, fault: OUT_OF_BOUNDS };
      this.observation = step.observation;
      rewards.push(step.reward);
      episode.reward += step.reward;
      episode.steps++;
      episode.info = step.info ?? {};
      const { terminated } = step;
      const truncated = Boolean(step.truncated) || (!terminated && episode.steps >= spec.maxSteps);
      episode.ended = terminated || truncated;
      if (episode.ended || rewards.length === actions.length)
        return { ...this.observed(episode.info), rewards, terminated, truncated };
    }
  }

  async outcome(): Promise<Omit<HostedOutcome, "episode">> {
    const { steps, reward, ended, info } = this.episode;
    const failure = ended && (await this.verdict("episodeFailure"));
    const success = ended && !failure && (await this.verdict("episodeSuccess"));
    return { steps, success, failure, cumulative_reward: reward, state_hash: "", metrics: {}, info };
  }

  measure(outcomes: HostedOutcome[]): Promise<Measurement> {
    return measureEpisodes(
      this.manifest,
      outcomes,
      (episodes) => this.remote.call("metrics", episodes),
      this.spec.maxSteps,
      this.metric,
    );
  }

  close(): Promise<void> {
    return closeAdapter(this.remote);
  }

  private async verdict(method: "episodeSuccess" | "episodeFailure"): Promise<boolean> {
    const verdict = await this.remote.call(method, this.episode.info);
    // A distance, or the `undefined` of a misspelt key, would pass for a verdict.
    if (typeof verdict !== "boolean") throw adapterError(`must return true or false from ${method}`);
    return verdict;
  }

  private observed(info: Observed["info"]): Observed {
    return { observation: toObservation(this.observation, this.spec.observationSpaces), info };
  }

  /** Nothing where an action out of bounds broke the step. Were that to fail the session, leaving would be free. */
  private async apply(action: Float64Array): Promise<AdapterStep | undefined> {
    const { low, high, dtype } = this.spec.actionSpace;
    const clipped = action.map((value, index) => Math.min(high[index], Math.max(low[index], value)));
    // A whole number out of bounds could wrap around in its type.
    const given = this.clipsActions || !dtype.startsWith("float") ? clipped : action;
    try {
      const step = await this.remote.call("step", given);
      if (isRecord(step) && Number.isFinite(step.reward) && typeof step.terminated === "boolean") return step;
      throw adapterError("must return an observation, a finite reward and terminated (true or false) from step");
    } catch (error) {
      if (this.remote.alive && given.some((value, index) => value !== clipped[index])) return undefined;
      throw error;
    }
  }
}
