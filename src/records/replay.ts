import { resolveConfig } from "../catalog/env-config.ts";
import { openBundle } from "../catalog/open.ts";
import { BenchwrightError, messageOf } from "../core/error.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { ENGINE } from "../physics/engine/engine-version.ts";
import { rowsOf } from "../policy/observation-layout.ts";
import type { EpisodeTrace } from "../runs/episode-job.ts";
import type { PracticeEpisode } from "../runs/practice-result.ts";
import { resimulate } from "../runs/resimulate.ts";
import { StateLog, type States } from "../runs/trace.ts";
import type { Recording } from "./recording.ts";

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
  revision: number;
  recorded_revision: number;
  matches: boolean;
  episodes: (Pick<PracticeEpisode, "benchmark" | "episode" | "seed" | "steps"> & {
    first_difference: Difference | null;
  })[];
}

export function firstStateDifference(recorded: States, replayed: States): Difference | undefined {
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

function replayEpisode(env: SimulatedEnv, recorded: PracticeEpisode, trace: EpisodeTrace): Difference | null {
  env.reset({ seed: recorded.seed });
  const log = new StateLog(env);
  let ended = false;
  let fault: string | undefined;
  try {
    ended = resimulate(env, rowsOf(trace.actions, recorded.steps), ({ reward }) => log.add(reward));
  } catch (error) {
    fault = messageOf(error);
  }
  const difference = firstStateDifference(trace.states as States, log.finish());
  if (difference) return difference;
  const outcome = env.summary();
  const step = outcome.steps;
  if (fault) return { step: step + 1, what: "fault", recorded: "none", replayed: fault };
  // A faulted episode stops early, and has no success whatever happened before.
  if (!recorded.fault && !ended) return { step, what: "the episode's end", recorded: true, replayed: false };
  const verdicts = recorded.fault ? [] : (["success", "failure"] as const);
  const keys = ["steps", "cumulative_reward", "state_hash", ...verdicts] as const;
  const what = keys.find((key) => recorded[key] !== outcome[key]);
  if (what) return { step, what, recorded: recorded[what], replayed: outcome[what] };
  // As JSON, which keeps a value that is not finite as null.
  const metric = Object.keys(recorded.metrics).find(
    (name) => JSON.stringify(recorded.metrics[name]) !== JSON.stringify(outcome.metrics[name]),
  );
  if (metric === undefined) return null;
  return { step, what: `the metric ${metric}`, recorded: recorded.metrics[metric], replayed: outcome.metrics[metric] };
}

/** Re-simulates the recorded actions, never the policy. */
export async function replayRecording({ bundle, result, traces }: Recording): Promise<ReplayReport> {
  const benchmark = await openBundle(bundle);
  const { isSuite, scenarios } = benchmark.select(resolveConfig(benchmark, { envConfig: result.env_config }));
  const episodes: ReplayReport["episodes"] = [];
  for (const scenario of scenarios) {
    const env = await scenario.createEnv();
    try {
      for (const [index, recorded] of result.episodes.entries()) {
        if (isSuite && recorded.benchmark !== scenario.name) continue;
        const { benchmark: member, episode, seed, steps } = recorded;
        const first_difference = replayEpisode(env, recorded, traces[index]);
        episodes.push({ benchmark: member, episode, seed, steps, first_difference });
      }
    } finally {
      env.close();
    }
  }
  const stray = `The recording has episodes that are of no member of ${result.benchmark}.`;
  if (episodes.length !== result.episodes.length) throw new BenchwrightError("bad-recording", stray);
  return {
    format: 1,
    benchmark: result.benchmark,
    engine: ENGINE,
    recorded_engine: result.engine,
    revision: benchmark.revision,
    recorded_revision: result.revision,
    matches: episodes.every((episode) => episode.first_difference === null),
    episodes,
  };
}
