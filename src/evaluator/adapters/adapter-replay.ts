import { resolveConfig } from "../../catalog/env-config.ts";
import { BenchwrightError } from "../../core/error.ts";
import { rowsOf } from "../../policy/observation-layout.ts";
import type { Recording } from "../../records/recording.ts";
import { firstStateDifference, type ReplayReport } from "../../records/replay.ts";
import type { States } from "../../runs/trace.ts";
import type { AdapterBenchmark } from "./adapter-practice.ts";

/** Applies the recorded actions again. The user names the adapter, since a recording must never start code by itself. */
export async function replayOnAdapter(
  benchmark: AdapterBenchmark,
  { result, traces }: Recording,
): Promise<ReplayReport> {
  const { summary, engine = "", revision } = benchmark;
  if (result.engine !== engine || result.benchmark !== summary.name)
    throw new BenchwrightError(
      "bad-recording",
      `The recording is of ${result.benchmark}, not of the adapter ${summary.name}.`,
    );
  let actions: Float64Array[] = [];
  // Past the last action it faults, which ends the episode.
  const policy = {
    kind: "object",
    policy: { act: (_: unknown, { step }: { step: number }) => actions[step] },
  } as const;
  const setup = { envConfig: resolveConfig(benchmark, { envConfig: result.env_config }), policy };
  const pool = benchmark.createPool(1);
  const episodes: ReplayReport["episodes"] = [];
  try {
    for (const [index, recorded] of result.episodes.entries()) {
      const { episode, seed, steps } = recorded;
      actions = rowsOf(traces[index].actions, steps);
      const { outcome, trace } = await pool.run(setup, { scenario: 0, episode, seed, hidden: false, keep: "states" });
      const what = (["steps", "state_hash", "success"] as const).find((key) => recorded[key] !== outcome[key]);
      const first_difference =
        firstStateDifference(traces[index].states as States, trace?.states as States) ??
        (what ? { step: outcome.steps, what, recorded: recorded[what], replayed: outcome[what] } : null);
      episodes.push({ episode, seed, steps, first_difference });
    }
  } finally {
    await pool.close();
  }
  const matches = episodes.every(({ first_difference }) => first_difference === null);
  return {
    format: 1,
    benchmark: result.benchmark,
    engine,
    recorded_engine: engine,
    revision,
    recorded_revision: result.revision,
    matches,
    episodes,
  };
}
