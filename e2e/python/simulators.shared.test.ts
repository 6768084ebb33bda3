import { machine } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { benchwright, CLI, PROJECT, scratchFolder } from "../support/cli.ts";
import { HARNESS_TOKEN, type Served, serve } from "../support/evaluator.ts";
import { learningPython, runPython } from "../support/python.ts";

const python = learningPython();
const env = {
  BENCHWRIGHT_PYTHON: python,
  BENCHWRIGHT_BIN: CLI,
  BENCHWRIGHT_TOKEN: HARNESS_TOKEN,
  VK_ICD_FILENAMES: join(dirname(python), `../share/vulkan/icd.d/lvp_icd.${machine()}.json`),
  MUJOCO_GL: "disable",
  OMP_NUM_THREADS: "1",
};
const example = (name: string) => join(PROJECT, "examples", name);

describe("ManiSkill", () => {
  let served: Served;
  beforeAll(async () => {
    served = await serve(["--adapter", example("maniskill/tabletop.py:Tabletop")], { env });
  });
  afterAll(() => served.stop());

  // It opens nearly thirty envs, and the process of each imports ManiSkill.
  test("passes conformance", { timeout: 1_800_000 }, async () => {
    const choices = ["--benchmark", "Tabletop", "--env-config", '{"task": "PushCube-v1", "max_episode_steps": 5}'];
    const { status, stdout } = await benchwright(["conformance", served.url, ...choices, "--json"], { env });
    expect(status, stdout).toBe(0);
    expect(stdout.match(/"status": "passed"/g).length).toBeGreaterThan(15);
  });

  test("plays as ManiSkill's own env does, remembers a success that does not last, and gets an official score", async () => {
    const source = `import ale_gym, gymnasium, mani_skill, numpy
choices = dict(control_mode="pd_ee_delta_pos", obs_mode="state_dict")
def push(seen):
    offset = seen["extra.obj_pose"][:3] - seen["extra.tcp_pose"][:3]
    is_behind = offset[0] > 0 and abs(offset[2]) < 0.015
    move = [0.5, *(8 * offset[1:])] if is_behind else 8 * (offset - [0.05, 0, 0])
    return numpy.float32([*numpy.clip(move, -1, 1), -1])
own = gymnasium.make("PushCube-v1", render_backend="none", **choices)
choices["task"] = "PushCube-v1"
verdicts = []
with ale_gym.make("${served.url}", "Tabletop", choices) as env:
    seen, expected, truncated = env.reset(seed=16)[0], own.reset(seed=16)[0], False
    while not truncated:
        assert all(numpy.array_equal(seen[f"{group}.{name}"], expected[group][name][0]) for group in expected for name in expected[group])
        action = push(seen)
        seen, reward, terminated, truncated, info = env.step(action)
        expected, paid, _, cut, told = own.step(action)
        assert (reward, terminated, truncated, info["success"]) == (paid.item(), False, cut.item(), told["success"].item())
        verdicts.append(info["success"])
result = ale_gym.evaluate("${served.url}", push, "Tabletop", choices, n_episodes=3, target=1)
print(json.dumps([len(verdicts), any(verdicts), verdicts[-1], info["success_once"], result.score, result.metrics]))`;
    const [steps, ever, atEnd, remembered, score, metrics] = await runPython(python, source, { env });
    expect([steps, ever, atEnd, remembered]).toEqual([50, true, false, true]);
    // The push fails on about one seed in 25.
    expect(score).toBeGreaterThan(0);
    expect(metrics.success_rate).toBe(score);
    expect(metrics.success_at_end_rate).toBeLessThanOrEqual(score);
  });
});

describe("through the Gymnasium adapter", () => {
  /** Holds one episode against the env's own, and then gets an official score. */
  const score = (adapter: string, original: string, policy: string) =>
    runPython(
      python,
      `import ale_gym, gymnasium, numpy
from gymnasium.utils.env_checker import data_equivalence
${policy}
own = gymnasium.make(${original})
with ale_gym.make("${example(adapter)}") as env:
    ours, theirs = env.reset(seed=3)[:1], own.reset(seed=3)[:1]
    while not any(theirs[2:]):
        action = policy(ours[0]).astype(own.action_space.dtype)
        ours, theirs = env.step(action)[:4], own.step(action)[:4]
        assert data_equivalence(ours[0], dict(theirs[0]), exact=True) and ours[1:] == theirs[1:]
print(json.dumps(ale_gym.evaluate(None, policy, "${example(adapter)}", n_episodes=1).metrics))`,
      { cwd: scratchFolder(), env },
    );

  test("Gymnasium-Robotics' maze is solved", async () => {
    const policy = `def policy(seen):
    return 10 * (seen["desired_goal"] - seen["achieved_goal"]) - 2 * seen["observation"][2:]`;
    const original = '"gymnasium_robotics:PointMaze_Open-v3", continuing_task=False';
    expect(await score("gymnasium/point_maze.py:PointMaze", original, policy)).toEqual({
      success_rate: 1,
      episode_reward: 1,
    });
  });

  test("dm_control's reacher has a return, and no rate of success", async () => {
    const policy = `def policy(seen):
    shoulder, elbow = seen["position"]
    x, y = seen["to_target"] + 0.12 * numpy.array([numpy.cos([shoulder, shoulder + elbow]).sum(), numpy.sin([shoulder, shoulder + elbow]).sum()])
    bend = 2 * numpy.arccos(min(1, numpy.hypot(x, y) / 0.24))
    turn = (numpy.arctan2(y, x) - bend / 2 - shoulder + numpy.pi) % (2 * numpy.pi) - numpy.pi
    return numpy.clip(2 * numpy.array([turn, bend - elbow]) - 0.2 * seen["velocity"], -1, 1)`;
    const metrics = await score("gymnasium/reacher.py:Reacher", '"shimmy:dm_control/reacher-easy-v0"', policy);
    expect(Object.keys(metrics)).toEqual(["episode_reward"]);
    expect(metrics.episode_reward).toBeGreaterThan(800);
  });
});
