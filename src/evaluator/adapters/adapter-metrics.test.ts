import { expect, test } from "vitest";
import type { AdapterEpisode } from "../../benchmark/env-adapter.ts";
import { measureEpisodes } from "./adapter-metrics.ts";
import { adapterError } from "./adapter-spaces.ts";

const manifest = {
  env_config_schema: {},
  metric_name: "success_rate",
  metric_menu: { time: { direction: "lower", desc: "", worst: 10 }, style: { direction: "higher", desc: "" } },
  safety_metrics: { collision_rate: { limit: 0.25, desc: "" } },
};
const fault = { code: "abandoned", message: "" };
const base = { episode: 0, success: false, failure: false, cumulative_reward: 0, state_hash: "", metrics: {} };
const CLEAN = { ...base, success: true, steps: 2, info: { collided: 0 } };
const CRASHED_AND_LEFT = { ...base, steps: 1, info: { collided: 1 }, fault };
const NEVER_BEGUN = { ...base, steps: 0, fault };

/** As most are written: it forgets the faults, and takes every info to be a step's. */
async function naive(episodes: AdapterEpisode[]) {
  if (episodes.some(({ info }) => info.collided === undefined)) throw adapterError("has no key collided");
  const mean = (read) => episodes.reduce((total, each) => total + Number(read(each)), 0) / episodes.length;
  return {
    success_rate: mean(({ success }) => success),
    time: mean(({ steps }) => steps),
    collision_rate: mean(({ info }) => info.collided),
    style: 1,
  };
}

test.each([
  ["none", [CLEAN], { success_rate: 1, time: 2, collision_rate: 0, style: 1 }],
  ["one that never began", [CLEAN, NEVER_BEGUN], { success_rate: 0.5, time: 6, collision_rate: 0.125 }],
  ["one that did worse than the worst", [CLEAN, CRASHED_AND_LEFT], { success_rate: 0.5, time: 6, collision_rate: 0.5 }],
  [
    "one of each",
    [CLEAN, CLEAN, CRASHED_AND_LEFT, NEVER_BEGUN],
    { success_rate: 0.5, time: 6, collision_rate: (1 + 0.25) / 4 },
  ],
  ["all", [NEVER_BEGUN, NEVER_BEGUN], { success_rate: 0, time: 10, collision_rate: 0.25 }],
])("faulted episodes count at their worst: %s", async (_, outcomes, expected) => {
  expect((await measureEpisodes(manifest, outcomes, naive)).metrics).toEqual(expected);
});

test("a failure over the clean episodes is no score", async () => {
  await expect(measureEpisodes(manifest, [{ ...CLEAN, info: {} }, NEVER_BEGUN], naive)).rejects.toThrow("no key");
});

test.each([[[CLEAN]], [[CLEAN, NEVER_BEGUN]]])("what is not a finite number is missing", async (outcomes) => {
  const reported = { success_rate: Number.NaN, time: -Infinity, collision_rate: "0", style: null };
  expect((await measureEpisodes(manifest, outcomes, async () => reported)).metrics).toEqual({});
});
