import { expect, test } from "vitest";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { serve } from "../support/evaluator.ts";
import { forThisTest } from "../support/for-this-test.ts";
import { fullPython } from "../support/python.ts";

// Each step costs 1, so falling at once returns −1, and staying up for all 10 steps −10.
const cwd = scratchFolder({
  "ledge.py": `import gymnasium
from ale_gym.gymnasium_adapter import GymnasiumAdapter
class LedgeEnv(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Box(-1, 1, (1,))
    def reset(self, seed=None, options=None):
        return [0], {}
    def step(self, action):
        return [0], -1, action[0] > 0.5, False, {}
gymnasium.register("Ledge-v0", LedgeEnv, max_episode_steps=10)
class Unbounded(GymnasiumAdapter):
    env_id = "Ledge-v0"
    termination_fails = True
class Ledge(Unbounded):
    worst_reward = -20`,
  "ledge.ts": `import { EnvAdapter, EvalResult } from "benchwright";
export class Ledge extends EnvAdapter {
  static metricName = "episode_reward";
  static metricMenu = { episode_reward: { direction: "higher", desc: "Return", worst: -20 } };
  observationSpace = { x: { shape: [1] } };
  actionSpace = { shape: [1], low: -1, high: 1 };
  maxSteps = 10;
  reset() { return { x: [0] }; }
  step([push]) { return { observation: { x: [0] }, reward: -1, terminated: push > 0.5, info: { fell: push > 0.5 } }; }
  episodeSuccess() { return false; }
  episodeFailure({ fell }) { return fell; }
  metrics(all) { return new EvalResult({ metrics: { episode_reward: all.reduce((sum, { reward }) => sum + reward, 0) / all.length } }); }
}`,
  "fall.js": "export const act = () => [1];",
  "task.yaml": "{ benchmark: Ledge, n_episodes: 2, target: -10, baseline: -20 }",
});

async function run(adapter: string, policy: string) {
  const env = { BENCHWRIGHT_PYTHON: await fullPython() };
  return (await benchwright(["run", adapter, "--policy", policy, "--episodes", "2", "--json"], { cwd, env })).json();
}

test("in practice, an adapter's failure counts at its worst, or leaves the metric unknown", async () => {
  expect((await run("ledge.py:Ledge", "zero")).metrics).toEqual({ episode_reward: -10 });
  const fell = await run("ledge.py:Ledge", "fall.js");
  expect(fell).toMatchObject({ metrics: { episode_reward: -20 }, avg_reward: -1, n_faults: 0, warnings: [] });
  const unknown = await run("ledge.py:Unbounded", "fall.js");
  expect([unknown.metrics, unknown.warnings.map(({ code }) => code)]).toEqual([{}, ["missing-worst"]]);
});

test("officially, falling at once scores less than staying up", async () => {
  const evaluator = await forThisTest(serve(["--adapter", "ledge.ts:Ledge"], { folder: cwd }));
  const scoreOf = async (policy: string) =>
    (await evaluator.cli(["submit", "task.yaml", "--policy", policy, "--json"])).json().score;
  expect([await scoreOf("zero"), await scoreOf("fall.js")]).toEqual([1, 0]);
});
