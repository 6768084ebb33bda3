import { describe, expect, it } from "vitest";
import { aggregate } from "./aggregate.ts";
import { toCsv } from "./csv.ts";
import { wilson } from "./intervals.ts";

const manifest = {
  env_config_schema: {},
  metric_menu: {
    success_rate: { direction: "higher", desc: "" },
    episode_reward: { direction: "higher", desc: "" },
    episode_length: { direction: "lower", desc: "", worst: 100 },
  },
  safety_metrics: { collision_rate: { limit: 0.2, desc: "" } },
};

function outcome(success, reward, steps, { collided = 0, fault = undefined } = {}) {
  const metrics = { success_rate: +success, episode_reward: reward, episode_length: steps, collision_rate: collided };
  return { episode: 0, steps, success, failure: false, cumulative_reward: reward, state_hash: "", metrics, fault };
}

const fault = { code: "policy-error", message: "" };

describe("aggregate", () => {
  it("takes means, and gives rates their intervals", () => {
    const run = aggregate([{ manifest, outcomes: [outcome(true, -1, 10), outcome(false, -3, 100, { collided: 1 })] }]);
    expect(run).toMatchObject({
      n_episodes: 2,
      n_success: 1,
      success_rate: 0.5,
      avg_reward: -2,
      avg_steps: 55,
      n_faults: 0,
    });
    expect(run.metrics).toEqual({ success_rate: 0.5, episode_reward: -2, episode_length: 55, collision_rate: 0.5 });
    expect(run.intervals).toEqual({ success_rate: wilson(1, 2), collision_rate: wilson(1, 2) });
  });

  it("counts a fault at its worst, and drops a metric that has no worst", () => {
    const run = aggregate([{ manifest, outcomes: [outcome(true, -9, 10), outcome(true, 0, 1, { fault })] }]);
    expect(run.metrics).toEqual({ success_rate: 0.5, episode_length: 55 });
    expect(run).toMatchObject({ n_success: 1, avg_reward: null, n_faults: 1, faults: { "policy-error": 1 } });
  });

  it("lets no one dodge a collision by leaving just before it", () => {
    const rate = { direction: "lower", desc: "", worst: 1 };
    const declared = { ...manifest, metric_menu: { collision_rate: rate } };
    const counted = (ending) =>
      aggregate([{ manifest: declared, outcomes: [outcome(true, 0, 1), outcome(false, 0, 1, ending)] }]).metrics;
    expect([counted({ collided: 1 }).collision_rate, counted({ fault }).collision_rate]).toEqual([0.5, 0.5]);
  });

  it("counts a fault as a success where fewer successes are better", () => {
    const reversed = { env_config_schema: {}, metric_name: "success_rate", metric_direction: "lower" };
    const run = aggregate([{ manifest: reversed, outcomes: [outcome(false, 0, 1, { fault })] }]);
    expect(run.metrics.success_rate).toBe(1);
  });

  it("does not count a fault as safe under a limit of 0", () => {
    const strict = { ...manifest, safety_metrics: { collision_rate: { limit: 0, desc: "" } } };
    const run = aggregate([{ manifest: strict, outcomes: [outcome(false, 0, 1, { fault })] }]);
    expect(run.metrics).not.toHaveProperty("collision_rate");
  });

  it("gives the worst values to an episode that measured nothing", () => {
    const run = aggregate([{ manifest, outcomes: [{ ...outcome(false, 0, 0, { fault }), metrics: {} }] }]);
    expect(run.metrics).toEqual({ success_rate: 0, episode_length: 100 });
  });

  it("weighs a suite's members alike, and reports only what they all measure", () => {
    const bare = { ...outcome(false, 0, 4), metrics: { success_rate: 0 } };
    const run = aggregate([
      { manifest, outcomes: [outcome(true, 2, 2)] },
      { manifest: { env_config_schema: {} }, outcomes: [bare, bare, bare] },
    ]);
    expect(run).toMatchObject({ success_rate: 0.5, avg_reward: 1, avg_steps: 3 });
    expect(run.metrics).toEqual({ success_rate: 0.5 });
  });

  it("refuses to score no episodes", () => {
    expect(() => aggregate([{ manifest, outcomes: [] }])).toThrow(/without episodes/);
  });
});

it("writes CSV in which text stays text and numbers stay numbers", () => {
  expect(toCsv([["=1+1", " @x", "-2", -2, 'a "b", c', "x\ny", true, undefined]])).toBe(
    `'=1+1,' @x,'-2,-2,"a ""b"", c","x\ny",true,\r\n`,
  );
});
