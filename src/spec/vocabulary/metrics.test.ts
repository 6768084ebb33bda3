import { expect, test } from "vitest";
import { openBenchmark } from "../../catalog/open.ts";
import { envOf, LAB, score, sourceOf } from "../../catalog/testing/lab.ts";

const condition = { joint_above: ["slide", 0.1] };
const term = { joint_progress: ["slide", 0] };

test.each([
  [{ condition }, 1, 1],
  [{ condition, aggregate: "always" }, 0, 1],
  [{ condition, aggregate: "count" }, 2, undefined],
  [{ condition, aggregate: "mean" }, 0.75, 1],
  [{ condition, aggregate: "per_minute" }, 2250, undefined],
  [{ term }, -1.5, undefined],
  [{ term, aggregate: "final", worst: 4 }, -0.25, 4],
  [{ term, aggregate: "min" }, -0.75, undefined],
  [{ term, aggregate: "max" }, 0, undefined],
])("%j", async (metric, value, worst) => {
  const spec = { metrics: { mine: { desc: "d", direction: "lower", ...metric } }, metric_name: "mine" };
  const env = await envOf(spec);
  for (const slide of [0.5, 0.75, 0, 0.25]) score(env, { slide: [slide] });
  expect(env.summary().metrics.mine).toBeCloseTo(value, 12);
  const { manifest } = await openBenchmark("spec.yaml", sourceOf(spec));
  expect([manifest.metric_direction, manifest.metric_menu.mine.worst]).toEqual(["lower", worst]);
});

test("a collision between two control steps counts", async () => {
  const bouncy = LAB.replace('<geom name="floor"', '<geom name="floor" priority="1" solref="-100000 0"');
  const touches = { touching: ["cube", "floor"] };
  const spec = {
    control_hz: 1.6,
    collision: touches,
    metrics: { sampled: { desc: "d", direction: "lower", condition: touches } },
  };
  const env = await envOf(spec, { files: { "lab.xml": bouncy } });
  env.step([0]);
  expect(env.summary().metrics).toMatchObject({ collision_rate: 1, sampled: 0 });
  env.reset({ seed: 0 });
  expect(env.summary().metrics.collision_rate).toBe(0);
});

test("spl compares the way taken with the shortest way around the obstacles", async () => {
  const spl = async (navigation: object, waypoints: number[][]) => {
    const env = await envOf({
      navigation: { body: "cube", goal: "ghost", ...navigation },
      success: { distance_less_than: ["cube", "ghost", 0.01] },
    });
    for (const [x, y] of waypoints) score(env, { cube: [x, y, 1] });
    return env.summary().metrics.spl;
  };
  const detour = [
    [4, 0],
    [4, 9],
    [0, 9],
  ];
  const aroundTable = Math.hypot(0.5, 5.5) + 1 + Math.hypot(0.5, 2.5);
  expect(await spl({}, detour)).toBeCloseTo(9 / 17, 9);
  expect(await spl({ goal_radius: 0.5 }, detour)).toBeCloseTo(8.5 / 17, 9);
  expect(await spl({ obstacles: ["table"] }, detour)).toBeCloseTo(aroundTable / 17, 9);
  expect(await spl({ obstacles: ["table"] }, [[0, 9]])).toBe(1);
  expect(await spl({}, [[0, 8]])).toBe(0);
});

test.each([
  [{ desc: "Steps" }, 300],
  [{ direction: "higher" }, undefined],
  [{ direction: "higher", worst: 0 }, 0],
])("with %j, the worst episode_length is %s", async (episode_length, worst) => {
  const { manifest } = await openBenchmark("spec.yaml", sourceOf({ metric_menu: { episode_length } }));
  expect(manifest.metric_menu.episode_length.worst).toBe(worst);
});
