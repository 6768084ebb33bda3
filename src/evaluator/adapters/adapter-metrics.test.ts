import { expect, test } from "vitest";
import type { AdapterEpisode } from "../../env/env-adapter.ts";
import { measureEpisodes, scoringRevision } from "./adapter-metrics.ts";
import { adapterError } from "./adapter-spaces.ts";

const manifest = {
  env_config_schema: {},
  metric_name: "success_rate",
  metric_menu: {
    time: { direction: "lower", desc: "", worst: 10 },
    style: { direction: "higher", desc: "" },
    collision_rate: { direction: "lower", desc: "", worst: 1 },
  },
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
  ["one that never began", [CLEAN, NEVER_BEGUN], { success_rate: 0.5, time: 6, collision_rate: 0.5 }],
  ["one that had collided", [CLEAN, CRASHED_AND_LEFT], { success_rate: 0.5, time: 6, collision_rate: 0.5 }],
  ["one of each", [CLEAN, CLEAN, CRASHED_AND_LEFT, NEVER_BEGUN], { success_rate: 0.5, time: 6, collision_rate: 0.5 }],
  ["all", [NEVER_BEGUN, NEVER_BEGUN], { success_rate: 0, time: 10, collision_rate: 1 }],
])("faulted episodes count at their worst: %s", async (_, outcomes, expected) => {
  expect((await measureEpisodes(manifest, outcomes, naive, 20)).metrics).toEqual(expected);
});

test("failing early improves neither the task's metric nor a safety metric, and leaves the others as measured", async () => {
  const fell = { ...base, failure: true, steps: 1, info: { collided: 0 } };
  const on = async (metric: string, ...outcomes) =>
    (await measureEpisodes(manifest, outcomes, naive, 20, metric)).metrics;
  expect(await on("time", CLEAN, fell)).toEqual({ success_rate: 0.5, time: 6, collision_rate: 0.5, style: 1 });
  expect(await on("time", fell)).toEqual({ success_rate: 0, time: 10, collision_rate: 1, style: 1 });
  expect(await on("style", CLEAN, fell)).toEqual({ success_rate: 0.5, time: 1.5, collision_rate: 0.5 });
  expect((await measureEpisodes(manifest, [CLEAN, fell], naive, 20, "time")).faults).toEqual({});
});

test("a failure over the clean episodes is no score", async () => {
  await expect(measureEpisodes(manifest, [{ ...CLEAN, info: {} }, NEVER_BEGUN], naive, 20)).rejects.toThrow("no key");
});

test.each([[[CLEAN]], [[CLEAN, NEVER_BEGUN]]])("what is not a finite number is missing", async (outcomes) => {
  const reported = { success_rate: Number.NaN, time: -Infinity, collision_rate: "0", style: null };
  expect((await measureEpisodes(manifest, outcomes, async () => reported, 20)).metrics).toEqual({});
});

test("a fault leaves a safety metric without a worst missing", async () => {
  const bare = { ...manifest, metric_menu: {} };
  expect((await measureEpisodes(bare, [CLEAN, NEVER_BEGUN], naive, 20)).metrics).toEqual({ success_rate: 0.5 });
  expect([scoringRevision(bare), scoringRevision({ ...bare, safety_metrics: {} })]).toEqual([2, 1]);
});

test("an episode that passes the worst counts as the worst, so leaving it gains nothing", async () => {
  const time = async (...outcomes) => (await measureEpisodes(manifest, outcomes, naive, 20)).metrics.time;
  const slow = { ...CLEAN, steps: 20 };
  expect([await time(CLEAN, slow), await time(CLEAN, CRASHED_AND_LEFT)]).toEqual([6, 6]);
  expect([await time(slow, CRASHED_AND_LEFT), await time(CRASHED_AND_LEFT, CRASHED_AND_LEFT)]).toEqual([10, 10]);
});

test("a fault leaves a metric that is no mean missing", async () => {
  const longest = async (episodes) => ({ time: Math.max(...episodes.map(({ steps }) => steps)) });
  const clean = [CLEAN, { ...CLEAN, steps: 8 }];
  expect((await measureEpisodes(manifest, clean, longest, 20)).metrics).toEqual({ time: 8 });
  expect((await measureEpisodes(manifest, [...clean, NEVER_BEGUN], longest, 20)).metrics).toEqual({});
});

test.each([
  ["lower", 1, 11],
  ["higher", 1, 3],
  ["lower", 0.5, 1.5],
])(
  "where %s is better and a step is %d, a missed goal gives the episode_length %d",
  async (direction, unit, length) => {
    const timed = { env_config_schema: {}, metric_menu: { episode_length: { direction, desc: "" } } };
    const ask = async (episodes) => ({ episode_length: unit * (await naive(episodes)).time });
    const { metrics } = await measureEpisodes(timed, [CLEAN, { ...CLEAN, success: false, steps: 4 }], ask, 20);
    expect(metrics.episode_length).toBe(length);
  },
);
