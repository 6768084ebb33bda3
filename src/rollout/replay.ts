import type { Benchmark } from "../benchmark/benchmark.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import { resolveConfig } from "../catalog/env-config.ts";
import { BenchwrightError } from "../document/error.ts";
import { ENGINE } from "../physics/engine-version.ts";
import { rowsOf } from "../policy/observation-layout.ts";
import type { EpisodeTrace } from "./episode-job.ts";
import type { PracticeEpisode } from "./practice-result.ts";
import type { Recording } from "./recording.ts";
import { Episode } from "./run-episode.ts";

interface Difference {
  /** 0 is the start; k is the state after the k-th action. */
  step: number;
  /** Such as `qpos[3]`, `reward` or `success`. */
  what: string;
  recorded: unknown;
  replayed: unknown;
}

export interface ReplayReport {
  format: 1;
  benchmark: string;
  engine: string;
  recorded_engine: string;
  matches: boolean;
  episodes: (Pick<PracticeEpisode, "benchmark" | "episode" | "seed" | "steps"> & {
    first_difference: Difference | null;
  })[];
}

type States = NonNullable<EpisodeTrace["states"]>;

function firstStateDifference(recorded: States, replayed: States): Difference | undefined {
  const tables = (["qpos", "mocap", "rewards"] as const).map((name) => ({
    name,
    rows: [recorded, replayed].map((states) => rowsOf(states[name], states.rewards.length)),
  }));
  for (let step = 0; step < replayed.rewards.length; step++) {
    for (const { name, rows } of tables) {
      const [was, is] = [rows[0][step], rows[1][step]];
      if (was.length !== is.length)
        return { step, what: `the size of ${name}`, recorded: was.length, replayed: is.length };
      const at = was.findIndex((value, i) => !Object.is(value, is[i]));
      if (at >= 0)
        return { step, what: name === "rewards" ? "reward" : `${name}[${at}]`, recorded: was[at], replayed: is[at] };
    }
  }
  return undefined;
}

async function replayEpisode(
  env: SimulatedEnv,
  recorded: PracticeEpisode,
  trace: EpisodeTrace,
): Promise<Difference | null> {
  const actions = rowsOf(trace.actions, recorded.steps);
  const options = { episode: recorded.episode, seed: recorded.seed, hidden: false, keep: "states" } as const;
  const episode = new Episode(env, { act: (_, { step }) => actions[step] }, options);
  while (!episode.done && episode.steps < recorded.steps) await episode.step();
  const { outcome, trace: replayed } = episode.result();
  const difference = trace.states && replayed?.states && firstStateDifference(trace.states, replayed.states);
  if (difference) return difference;
  const step = outcome.steps;
  if (outcome.fault) return { step: step + 1, what: "fault", recorded: "none", replayed: outcome.fault.message };
  // A faulted episode stops early, and has no success whatever happened before.
  if (!recorded.fault && !episode.done) return { step, what: "the episode's end", recorded: true, replayed: false };
  const keys = [
    "steps",
    "cumulative_reward",
    "state_hash",
    ...(recorded.fault ? [] : (["success", "failure"] as const)),
  ] as const;
  const what = keys.find((key) => recorded[key] !== outcome[key]);
  if (what) return { step, what, recorded: recorded[what], replayed: outcome[what] };
  // As JSON, which keeps a value that is not finite as null.
  const metric = Object.keys(recorded.metrics).find(
    (name) => JSON.stringify(recorded.metrics[name]) !== JSON.stringify(outcome.metrics[name]),
  );
  if (metric === undefined) return null;
  return { step, what: `the metric ${metric}`, recorded: recorded.metrics[metric], replayed: outcome.metrics[metric] };
}

/** Re-simulates the recorded actions, never the policy. `benchmark` is the recording's bundle, opened. */
export async function replayRecording(benchmark: Benchmark, { result, traces }: Recording): Promise<ReplayReport> {
  const { isSuite, scenarios } = benchmark.select(resolveConfig(benchmark, { envConfig: result.env_config }));
  const episodes: ReplayReport["episodes"] = [];
  for (const scenario of scenarios) {
    const env = await scenario.createEnv();
    try {
      for (const [index, recorded] of result.episodes.entries()) {
        if (isSuite && recorded.benchmark !== scenario.name) continue;
        const { benchmark: member, episode, seed, steps } = recorded;
        const first_difference = await replayEpisode(env, recorded, traces[index]);
        episodes.push({ benchmark: member, episode, seed, steps, first_difference });
      }
    } finally {
      env.close();
    }
  }
  if (episodes.length !== result.episodes.length)
    throw new BenchwrightError(
      "bad-recording",
      `The recording has episodes that are of no member of ${result.benchmark}.`,
    );
  const matches = episodes.every((episode) => episode.first_difference === null);
  return { format: 1, benchmark: result.benchmark, engine: ENGINE, recorded_engine: result.engine, matches, episodes };
}
