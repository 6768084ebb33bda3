import { expect, test } from "vitest";
import { measureEpisodes } from "./adapter-metrics.ts";

const manifest = {
  env_config_schema: {},
  metric_name: "success_rate",
  safety_metrics: { collision_rate: { limit: 0.25, desc: "" } },
};
const fault = { code: "abandoned", message: "" };
const won = { steps: 3, success: true, cumulative_reward: 0, metrics: {}, info: { contact: { hit: 0 } } };
const leftAfterHit = { ...won, success: false, info: { contact: { hit: 1 } }, fault };
const leftAtOnce = { ...won, steps: 0, success: false, info: {}, fault };

/** Throws for an episode that took no step. */
async function naiveMetrics(episodes) {
  const mean = (read) => episodes.reduce((total, episode) => total + read(episode), 0) / episodes.length;
  return { success_rate: mean(({ success }) => success), collision_rate: mean(({ info }) => info.contact.hit) };
}

test("an episode that `metrics` cannot read counts at its worst, and hides no other's collision", async () => {
  const { metrics, faults } = await measureEpisodes(manifest, [won, won, leftAfterHit, leftAtOnce], naiveMetrics);
  expect([metrics, faults]).toEqual([{ success_rate: 0.5, collision_rate: (1 + 0.25) / 4 }, { abandoned: 2 }]);
});

test("a session that is left at once is still scored", async () => {
  const { metrics } = await measureEpisodes(manifest, [leftAtOnce], naiveMetrics);
  expect(metrics).toEqual({ success_rate: 0, collision_rate: 0.25 });
});

test("an error over finished episodes is no score", async () => {
  await expect(measureEpisodes(manifest, [{ ...won, info: {} }, leftAtOnce], naiveMetrics)).rejects.toThrow("hit");
});
