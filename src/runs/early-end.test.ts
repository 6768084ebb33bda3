// Ending an episode early never raises a score: on seeded random specs through the real aggregation, and on real episodes.
import { describe, expect, test } from "vitest";
import { resolveConfig } from "../catalog/env-config.ts";
import { openBenchmark } from "../catalog/open.ts";
import { memorySource, textFiles } from "../files/file-source.ts";
import { directionOf } from "../manifest/metrics.ts";
import { checkTask } from "../manifest/task.ts";
import { createRng } from "../math/rng.ts";
import { measureRun } from "../records/measurement.ts";
import { safetyLimits, scoreMetrics } from "../scoring/score.ts";
import { runInThisThread } from "./practice.ts";

const SCENE = `<mujoco>
  <option timestep="0.02"/>
  <worldbody>
    <body name="cart" pos="0 0 0.1">
      <joint name="rail" type="slide" axis="1 0 0" damping="5"/>
      <geom type="box" size="0.05 0.05 0.05" mass="1"/>
    </body>
  </worldbody>
  <actuator><motor name="push" joint="rail" gear="10" ctrlrange="-1 1"/></actuator>
</mujoco>`;
const RAIL = {
  scene: "scene.xml",
  max_steps: 200,
  init_state: [{ randomize: { type: "uniform", joint: "rail", low: -0.3, high: 0.1 } }],
  success: { joint_above: ["rail", 0.3] },
};
const FAILURE = { joint_below: ["rail", -0.35] };
const EFFORT = { term: { control_cost: -1 }, direction: "lower", desc: "Effort" };

function open(spec: object, entry = "rail.json") {
  const suite = JSON.stringify({ benchmarks: { one: "rail.json" } });
  const files = { "rail.json": JSON.stringify({ ...RAIL, ...spec }), "suite.json": suite, "scene.xml": SCENE };
  return openBenchmark(entry, memorySource(textFiles(files)));
}

/** No score ranks below every score. */
function scoreOf({ manifest }, metric_name: string, task: object, metrics) {
  const rule = {
    metric_name,
    metric_direction: directionOf(manifest, metric_name),
    safety_limits: safetyLimits(manifest),
  };
  return scoreMetrics(rule, task, metrics).score ?? -1;
}

async function run(benchmark, source: string, envConfig = {}) {
  const policy = { kind: "script", entry: "p.js", files: textFiles({ "p.js": source }) } as const;
  const config = resolveConfig(benchmark, { envConfig });
  return (await runInThisThread(benchmark, config, policy, { episodes: 20, seed: 0 })).result;
}

const RIGHT = "export const act = () => [1];";
const LEFT = "export const act = () => [-1];";
const STILL = "export const act = () => [0];";

describe.each(["rail.json", "suite.json"])("real episodes of %s", (entry) => {
  test("throwing before a crash scores 0 where the safety metric has no worst, and crashing keeps its score", async () => {
    const benchmark = await open(
      { metrics: { effort: EFFORT }, safety_metrics: { effort: { limit: 30, desc: "Effort" } } },
      entry,
    );
    const policy = (guard: string) => `export function act(o, c) { ${guard} return [c.episode === 7 ? -1 : 1]; }`;
    const [crash, quit] = [
      await run(benchmark, policy("")),
      await run(benchmark, policy("if (o.qpos[0] < -0.42) throw 1;")),
    ];
    const effort = crash.episodes.reduce((total, { steps }) => total + steps, 0) / 20;
    expect(effort).toBeLessThan(30);
    expect(scoreOf(benchmark, "success_rate", { target: 1 }, crash.metrics)).toBeCloseTo(0.95 * (1 - effort / 30));
    expect([quit.n_faults, quit.metrics.effort, quit.safety_factors, benchmark.revision]).toEqual([
      1,
      undefined,
      { effort: 0 },
      2,
    ]);
  });

  test("failing at once takes this task's max_steps", async () => {
    const env_config_schema = { steps: { type: "int", range: [10, 900], default: 200, desc: "Steps" } };
    const benchmark = await open({ failure: FAILURE, max_steps: "$steps", env_config_schema }, entry);
    const [fails, succeeds] = [await run(benchmark, LEFT, { steps: 50 }), await run(benchmark, RIGHT, { steps: 50 })];
    expect(fails.avg_steps).toBeLessThan(succeeds.avg_steps);
    expect([fails.metrics.episode_length, succeeds.metrics.episode_length]).toEqual([50, succeeds.avg_steps]);
  });

  test("a run says where a metric is not the mean of what was measured", async () => {
    const spec = { failure: FAILURE, max_steps: 30, dense_reward: [{ constant: -1 }] };
    const warnings = async (more, policy, metric = "episode_reward") =>
      (await run(await open({ ...spec, ...more }, entry), policy, { metric })).warnings;
    expect(await warnings({}, LEFT, "success_rate")).toEqual([]);
    expect(await warnings({}, LEFT)).toEqual([
      { code: "missing-worst", message: expect.stringContaining("episode_reward is unknown, since 20 of 20 episodes") },
    ]);
    expect(await warnings({ metric_menu: { episode_reward: { worst: -30 } } }, STILL)).toEqual([]);
    expect(await warnings({ metric_menu: { episode_reward: { worst: -9 } } }, STILL)).toEqual([
      { code: "passed-worst", message: expect.stringContaining("As measured, its mean is -30.") },
    ]);
  });

  test("failing does not cut a sum of costs short, where it is scored", async () => {
    const spec = { failure: FAILURE, max_steps: 30, dense_reward: [{ constant: -1 }] };
    const [bare, floored] = [
      await open(spec, entry),
      await open({ ...spec, metric_menu: { episode_reward: { worst: -30 } } }, entry),
    ];
    const reward = async (benchmark, policy, metric = "episode_reward") =>
      (await run(benchmark, policy, { metric })).metrics.episode_reward;
    expect([await reward(bare, STILL), await reward(bare, LEFT), await reward(floored, LEFT)]).toEqual([
      -30,
      undefined,
      -30,
    ]);
    expect(await reward(bare, LEFT, "success_rate")).toBeGreaterThan(-30);
  });
});

test.each([
  [[{ constant: 1 }], {}, []],
  [[{ constant: 1 }, { indicator: { condition: FAILURE, weight: -9 } }], {}, []],
  [[{ constant: 1 }, { control_cost: 0.1 }], {}, ["episode_reward"]],
  [[{ constant: "$pay" }], { pay: 1 }, []],
  [[{ constant: "$pay" }], { pay: -1 }, ["episode_reward"]],
])("failing to collect %j under %j could improve %j", async (dense_reward, choices, improves) => {
  const env_config_schema = { pay: { type: "float", range: [-1, 1], default: 1, desc: "Pay" } };
  const benchmark = await open({ failure: FAILURE, dense_reward, ...("pay" in choices && { env_config_schema }) });
  const [{ manifest }] = benchmark.select({ ...choices, metric: "episode_reward" }).scenarios;
  expect(manifest.early_end.improves).toEqual(improves);
});

test.each([
  [{}, 1],
  [{ collision: FAILURE, safety_metrics: { collision_rate: { limit: 0.2, desc: "Hits" } } }, 1],
  [{ metrics: { effort: EFFORT } }, 1],
  [{ metrics: { effort: { ...EFFORT, worst: 9 } } }, 2],
  [{ failure: FAILURE }, 2],
])("%j is at revision %d", async (spec, revision) => {
  expect((await open(spec)).revision).toBe(revision);
});

test("a share keeps its true worst, and a target that a fault meets is refused", async () => {
  const metric_menu = { collision_rate: { worst: 0.2 }, episode_reward: { worst: 0 } };
  const { manifest } = await open({ collision: FAILURE, metric_menu });
  expect(manifest.metric_menu.collision_rate.worst).toBe(1);
  const findings = [];
  const task = {
    benchmark: "rail",
    n_episodes: 1,
    env_config: { metric: "episode_reward" },
    target: -5,
    baseline: -50,
  };
  expect(checkTask(task, manifest, (finding) => findings.push(finding))).toBeUndefined();
  expect(findings).toMatchObject([{ code: "bad-target", message: expect.stringContaining("harder target") }]);
});

describe("over random metrics, directions and safety limits", () => {
  const STEPS = 12;
  const SPECS = 120;
  /** Never reached. Each real episode is played out, and then cut short at every step as if it had faulted or failed. */
  const FAR = { joint_below: ["rail", -50] };

  function randomSpec(pick) {
    const weight = () => pick([-2, -0.5, 0.5, 2]);
    const condition = () => ({ [pick(["joint_above", "joint_below"])]: ["rail", pick([-0.2, -0.1, 0, 0.1])] });
    const term = () =>
      pick([
        { constant: weight() },
        { joint_progress: { joint: "rail", weight: weight() } },
        { joint_progress: { joint: "rail", target: 0.3, weight: weight() } },
        { indicator: { condition: condition(), weight: weight() } },
        { indicator: { condition: FAR, weight: -3 } },
        { tolerance: { condition: condition(), margin: 0.1, weight: weight() } },
        {
          staged_reward: {
            stages: [
              { reward: { constant: weight() }, advance_when: condition(), bonus: weight() },
              { reward: { constant: weight() } },
            ],
          },
        },
      ]);
    const direction = () => pick(["higher", "lower"]);
    const worst = () => pick([undefined, undefined, -20, -1, 0, 1, 20]);
    const metric = (direction: string) => ({
      desc: "Random",
      direction,
      aggregate: pick(["ever", "always", "count", "final", "mean", "sum", "sum", "min", "max"]),
      worst: worst(),
      ...pick([{ term: term() }, { condition: condition() }]),
    });
    const safety = pick([[], [], ["risk"], ["collision_rate"], ["risk", "collision_rate"]]);
    return {
      max_steps: STEPS,
      failure: FAR,
      success: { joint_above: ["rail", 0.1] },
      terminate_on_success: pick([true, false]),
      collision: condition(),
      dense_reward: pick([[term()], [term(), term()]]),
      metrics: { own: metric(direction()), risk: metric("lower") },
      metric_menu: {
        success_rate: { direction: pick(["higher", "higher", "lower"]) },
        episode_reward: { direction: direction(), worst: worst() },
        episode_length: { direction: direction(), worst: worst() },
      },
      safety_metrics: Object.fromEntries(
        safety.map((name) => [name, { limit: pick([0, 0.5, 3, 40]), desc: "Random" }]),
      ),
    };
  }

  test("neither a fault nor a failure at any step raises a score", async () => {
    const rng = createRng(14);
    const pick = (choices) => choices[rng.integer(choices.length)];
    const seen = { lowered: 0, failed: 0, wouldHavePaid: 0 };
    for (let round = 0; round < SPECS; round++) {
      const spec = randomSpec(pick);
      const benchmark = await open(spec);
      const env = await benchmark.select({}).scenarios[0].createEnv();
      const pushes = Array.from({ length: STEPS }, () => pick([-1, 0, 1, 1]));
      /** The outcome after each step. */
      function play(seed: number) {
        env.reset({ seed });
        const outcomes = [env.summary()];
        for (let over = false; !over; ) {
          const { terminated, truncated } = env.step([pushes[outcomes.length - 1]]);
          outcomes.push(env.summary());
          over = terminated || truncated;
        }
        return outcomes;
      }
      const [other, prefixes] = [play(2 * round).at(-1), play(2 * round + 1)];
      const whole = prefixes.pop();
      env.close();
      const endings = prefixes.flatMap((prefix) => [
        { ...prefix, fault: { code: "abandoned", message: "" } },
        ...(prefix.steps > 0 ? [{ ...prefix, failure: true }] : []),
      ]);

      for (const metric of ["success_rate", "episode_reward", "episode_length", "collision_rate", "own", "risk"]) {
        const plan = benchmark.select({ metric });
        const task =
          directionOf(benchmark.manifest, metric) === "higher" ? { baseline: -60, target: 60 } : { target: 0.01 };
        const score = (outcome) => scoreOf(benchmark, metric, task, measureRun(plan, [other, outcome]).metrics);
        const played = score(whole);
        for (const ending of endings) {
          const early = score(ending);
          if (!(early <= played)) expect.fail(`${early} beats ${played}: ${JSON.stringify({ spec, metric, ending })}`);
          seen.lowered += Number(early < played);
          seen.failed += Number(ending.failure && early > 0);
          seen.wouldHavePaid += Number(score({ ...ending, failure: false, fault: undefined }) > played);
        }
      }
    }
    // The cases are not empty: many end lower, many failures keep a score, and many would gain as measured.
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(500);
  });
});
