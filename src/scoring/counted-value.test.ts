import { describe, expect, test } from "vitest";
import { aggregate } from "./aggregate.ts";

const fault = { code: "policy-error", message: "" };
const episode = (value, ending = {}) => ({
  steps: 10,
  success: true,
  failure: false,
  cumulative_reward: value,
  state_hash: "",
  metrics: { m: value, episode_length: 10 },
  ...ending,
});
const counted = (manifest, ...outcomes) =>
  aggregate([{ manifest: { env_config_schema: {}, ...manifest }, outcomes }]).metrics;

describe("a safety metric", () => {
  const safety = (limit, worst?, direction = "lower") => ({
    metric_menu: { m: { direction, desc: "", worst } },
    safety_metrics: { m: { limit, desc: "" } },
  });

  test.each([
    ["has no worst", safety(30), undefined],
    ["has a worst", safety(30, 100), 51],
    ["has a worst below its limit", safety(30, 4), undefined],
    ["is a share with a limit of 1", safety(1, 1), 1],
    ["has a limit and a worst of 0", safety(0, 0), undefined],
    ["is scored the other way too", safety(30, 0, "higher"), undefined],
  ])("after a fault, where it %s", (_, manifest, value) => {
    expect(counted(manifest, episode(2), episode(1, { fault })).m).toBe(value);
  });

  test.each([4, 30])("counts a violent episode in full, where a worst of %d does not pass the limit", (worst) => {
    expect(counted(safety(30, worst), episode(2), episode(5000)).m).toBe(2501);
  });

  test("lets no negative value cancel a fault under a limit of 0", () => {
    expect(counted(safety(0, 1), episode(-1), episode(0, { fault })).m).toBe(0.5);
  });
});

test.each([
  ["lower", 100, 500],
  ["higher", -100, -500],
])("no episode counts as worse than the worst, where %s is better", (direction, worst, measured) => {
  const manifest = { metric_menu: { m: { direction, desc: "", worst } } };
  expect(counted(manifest, episode(0), episode(measured)).m).toBe(worst / 2);
  expect(counted(manifest, episode(0), episode(measured, { fault })).m).toBe(worst / 2);
});

test.each([
  ["lower", { success: true }, 10],
  ["lower", { success: false }, 40],
  ["lower", { success: true, failure: true }, 40],
  ["higher", { success: false, failure: true }, 10],
])("where %s is better, the length of an episode with %j is %d", (direction, ending, length) => {
  const manifest = {
    metric_menu: { episode_length: { direction, desc: "" } },
    early_end: { max_steps: 40, improves: [] },
  };
  expect(counted(manifest, episode(0, ending)).episode_length).toBe(length);
});
