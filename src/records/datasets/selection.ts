import { resolveConfig } from "../../catalog/env-config.ts";
import { openBundle } from "../../catalog/open.ts";
import { BenchwrightError } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import type { Scenario } from "../../env/benchmark.ts";
import { rendererFacts } from "../../env/renderer-facts.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { PracticeEpisode } from "../../runs/practice-result.ts";
import type { Recording } from "../recording.ts";

export interface RecordedActions extends Omit<Recording, "traces"> {
  /** Of the episode at that place in the result. */
  actionsOf(position: number): Promise<Float64Array>;
}

export interface EpisodeChoices {
  /** The member, where a suite was recorded. */
  benchmark?: string;
  successful?: boolean;
  failed?: boolean;
  /** Replaces those keys of the recorded one, such as `obs_mode`. The episodes must stay as they were. */
  envConfig?: EnvConfig;
}

/** What a format can hold. */
export interface Capacity {
  /** Several benchmarks of a suite. */
  holdsSuite?: boolean;
  /** Episodes that a fault cut short. */
  holdsFaults?: boolean;
}

export type Provenance = Pick<
  Recording["result"],
  "benchmark" | "engine" | "digest" | "revision" | "renderer" | "env_config" | "policy"
>;

export interface Selection {
  recording: RecordedActions;
  /** Those that have a chosen episode, with the places of those episodes in the result. */
  members: { scenario: Scenario; positions: number[] }[];
  /** In the order of `members`. */
  episodes: PracticeEpisode[];
  provenance: Provenance;
}

export function chooseMember(names: readonly string[], cause = ""): BenchwrightError {
  const message = `The recording holds ${listSome(names)}.${cause} Choose one with --benchmark.`;
  return new BenchwrightError("unknown-benchmark", message);
}

export async function selectEpisodes(
  recording: RecordedActions,
  choices: EpisodeChoices,
  { holdsSuite, holdsFaults }: Capacity,
): Promise<Selection> {
  const { bundle, result } = recording;
  const benchmark = await openBundle(bundle);
  const envConfig = resolveConfig(benchmark, { envConfig: { ...result.env_config, ...choices.envConfig } });
  const { isSuite, scenarios } = benchmark.select(envConfig);
  const names = scenarios.map(({ name }) => name);
  const wanted = scenarios.filter(({ name }) => name === (choices.benchmark ?? name));
  if (wanted.length === 0 || (wanted.length > 1 && !holdsSuite)) throw chooseMember(names);
  if (isSuite && result.episodes.some((episode) => !names.includes(episode.benchmark ?? "")))
    throw new BenchwrightError(
      "bad-recording",
      `The recording has episodes that are of no member of ${result.benchmark}.`,
    );

  function isChosen({ benchmark: member, fault, success }: PracticeEpisode, { name }: Scenario): boolean {
    if ((isSuite && member !== name) || (fault && !holdsFaults)) return false;
    return success ? !choices.failed : !choices.successful;
  }
  const members = wanted
    .map((scenario) => ({
      scenario,
      positions: result.episodes.flatMap((episode, position) => (isChosen(episode, scenario) ? position : [])),
    }))
    .filter(({ positions }) => positions.length > 0);
  const name = wanted.length === 1 ? wanted[0].name : result.benchmark;
  if (members.length === 0) {
    const ending = holdsFaults ? "failed" : `ran to its end${choices.failed ? " and failed" : ""}`;
    throw new BenchwrightError(
      "no-episodes",
      `No recorded episode of ${name} ${choices.successful ? "succeeded" : ending}.`,
    );
  }
  return {
    recording,
    members,
    episodes: members.flatMap(({ positions }) => positions.map((position) => result.episodes[position])),
    provenance: {
      benchmark: name,
      engine: result.engine,
      digest: result.digest,
      // Observations and rewards follow today's rules, whichever made the recording.
      revision: benchmark.revision,
      renderer: await rendererFacts(benchmark, envConfig),
      env_config: choices.envConfig ? envConfig : result.env_config,
      policy: result.policy,
    },
  };
}
