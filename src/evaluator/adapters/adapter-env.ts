import { isRecord } from "../../document/values.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { Measurement } from "../../scoring/measurement.ts";
import type { EnvSpec, Frame, HostedEnv, HostedOutcome, Steps } from "../hosting/hosted.ts";
import type { Remote } from "../hosting/remote.ts";
import type { AdapterApi } from "./adapter-api.ts";
import { measureEpisodes } from "./adapter-metrics.ts";
import { adapterError, toObservation } from "./adapter-spaces.ts";

/** Lets the adapter tidy up, and ends its process whether or not it does. */
export async function closeAdapter(remote: Remote<AdapterApi>): Promise<void> {
  await remote.call("close").catch(() => undefined);
  remote.close();
}

/** One adapter instance. Counting steps, clipping actions and checking replies happen here, for every language. */
export class AdapterEnv implements HostedEnv {
  private episode = { steps: 0, reward: 0, ended: false, info: {} };

  constructor(
    private readonly remote: Remote<AdapterApi>,
    private readonly manifest: Manifest,
    readonly spec: EnvSpec,
  ) {}

  async reset(seed: bigint, options: Record<string, unknown>): Promise<Frame> {
    this.episode = { steps: 0, reward: 0, ended: false, info: {} };
    const returned = await this.remote.call("reset", seed, options);
    return { observation: toObservation(returned, this.spec.observationSpaces), info: {} };
  }

  async step(actions: Float64Array[]): Promise<Steps> {
    const { episode, spec } = this;
    const { low, high } = spec.actionSpace;
    const rewards: number[] = [];
    for (;;) {
      const action = actions[rewards.length].map((value, index) => Math.min(high[index], Math.max(low[index], value)));
      const step = await this.remote.call("step", action);
      if (!isRecord(step) || !Number.isFinite(step.reward) || typeof step.terminated !== "boolean") {
        throw adapterError("must return an observation, a finite reward and terminated (true or false) from step");
      }
      rewards.push(step.reward);
      episode.reward += step.reward;
      episode.steps++;
      episode.info = step.info ?? {};
      const { terminated } = step;
      const truncated = Boolean(step.truncated) || (!terminated && episode.steps >= spec.maxSteps);
      episode.ended = terminated || truncated;
      if (episode.ended || rewards.length === actions.length) {
        const observation = toObservation(step.observation, spec.observationSpaces);
        return { observation, info: episode.info, rewards, terminated, truncated };
      }
    }
  }

  async outcome(): Promise<Omit<HostedOutcome, "episode">> {
    const { steps, reward, ended, info } = this.episode;
    const success = ended && (await this.remote.call("episodeSuccess", info));
    // A distance, or the `undefined` of a misspelt key, would pass for a verdict.
    if (typeof success !== "boolean") throw adapterError("must return true or false from episodeSuccess");
    return { steps, success, failure: false, cumulative_reward: reward, state_hash: "", metrics: {}, info };
  }

  measure(outcomes: HostedOutcome[]): Promise<Measurement> {
    return measureEpisodes(this.manifest, outcomes, (episodes) => this.remote.call("metrics", episodes));
  }

  close(): Promise<void> {
    return closeAdapter(this.remote);
  }
}
