import { expect, it } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { HEALTHY, SCENE, sourceOf } from "../../doctor/testing/rig.ts";
import { TWO_ARMS } from "../../robots/testing/two-arms.ts";
import { EpisodeRunner } from "../../runs/episode-runner.ts";
import { createPolicy } from "../create-policy.ts";

async function plan(name, files = {}, jobs = [{}]) {
  const benchmark = await openBenchmark(name, sourceOf(files));
  const runner = new EpisodeRunner(benchmark, resolveConfig(benchmark), { kind: "planner" });
  const results = [];
  try {
    for (const job of jobs)
      results.push(await runner.run({ scenario: 0, episode: 0, seed: 0, hidden: false, keep: "actions", ...job }));
  } finally {
    await runner.close();
  }
  return { benchmark, results, outcome: results[0].outcome };
}

it("opens the drawer, and its lookahead leaves no mark on the episode", async () => {
  const { benchmark, results, outcome } = await plan("drawer-open");
  expect(outcome.success).toBe(true);
  const env = await benchmark.select(resolveConfig(benchmark)).scenarios[0].createEnv();
  const width = env.actionSpace.low.length;
  env.reset({ seed: 0 });
  for (let step = 0; step < outcome.steps; step++)
    env.step(results[0].trace.actions.subarray(step * width, (step + 1) * width));
  expect({ episode: 0, ...env.summary() }).toEqual(outcome);
  env.close();
});

it("gives one seed one episode, whatever came before it", async () => {
  const { results } = await plan("s.yaml", { "s.yaml": HEALTHY }, [{ seed: 4 }, { seed: 5 }, { seed: 4, episode: 2 }]);
  const [first, other, again] = results.map(({ outcome }) => outcome.state_hash);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

it.each([
  { sequence: [{ joint_above: ["rail", 0.4] }, { joint_below: ["rail", -0.4] }] },
  { hold: { steps: 10, all: [{ at_rest: ["cart", 0.1] }, { distance_less_than: ["cart", "marker", 0.05] }] } },
  { not: { any: [{ joint_above: ["rail", -0.9] }, { body_above_z: ["ball", 1] }] } },
])("meets %j from its margins alone", async (success) => {
  expect((await plan("s.yaml", { "s.yaml": { ...HEALTHY, max_steps: 150, success } })).outcome.success).toBe(true);
});

it("keeps out of a failure that would pay, and of actions that break the physics", async () => {
  const spec = {
    ...HEALTHY,
    max_steps: 30,
    failure: { joint_above: ["rail", 0.2] },
    dense_reward: [{ constant: [-1] }],
  };
  expect((await plan("s.yaml", { "s.yaml": spec })).outcome).toMatchObject({ failure: false, steps: 30 });
  const { outcome } = await plan("s.yaml", { "s.yaml": spec, "scene.xml": SCENE.replace('gear="10"', 'gear="1e13"') });
  expect(outcome.fault).toBeUndefined();
});

it("is refused on hidden seeds and on a remote env", async () => {
  const refusal = { code: "privileged-policy" };
  await expect(plan("s.yaml", { "s.yaml": HEALTHY }, [{ hidden: true }])).rejects.toMatchObject(refusal);
  const env = { observationSpaces: [], actionSpace: { low: [-1], high: [1] } };
  await expect(createPolicy({ kind: "planner" }, { env })).rejects.toMatchObject(refusal);
});

it("moves each of two arms to its own goal", async () => {
  const spec = `scene: lab.xml
robots: { pair: pair.robot.yaml }
default_robot: pair
action: { type: end_effector }
success: { all: [{ body_above_z: [left/tool, 1.1] }, { body_below_z: [right/tool, 0.9] }] }`;
  expect((await plan("two.yaml", { ...TWO_ARMS, "two.yaml": spec })).outcome.success).toBe(true);
});
