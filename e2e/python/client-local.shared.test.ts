import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { HERON } from "../../src/robots/testing/user-arms.ts";
import { benchwright, CLI, SHARED, scratchFolder } from "../support/cli.ts";
import { FILES, until } from "../support/evaluator.ts";
import { childrenOf } from "../support/harm.ts";
import { barePython, fullPython, learningPython, PYTHON_PACKAGE, runPython } from "../support/python.ts";

const [bare, full] = [barePython(), fullPython()];
const cwd = scratchFolder({
  ...FILES,
  ...HERON,
  "told.yaml": FILES["slider.yaml"]
    .replace("the puck.", "the $colour puck.\nvariables: { colour: { choice: [red, green, blue] } }")
    .replace("max_steps: 20", "max_steps: 2"),
  // Stable-Baselines3 needs bounded actions.
  "slider.xml": FILES["slider.xml"].replace("<motor", '<motor ctrlrange="-20 20"'),
  "wrapper.sh": `#!/bin/sh\necho "Activating the environment…"\n"${process.execPath}" "${CLI}" "$@"\n`,
});
const env = { BENCHWRIGHT_HOME: cwd, BENCHWRIGHT_BIN: CLI };
const PRELUDE = `import ale_gym, os, pathlib, signal, time
def children():
    return [int(pid) for pid in pathlib.Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()]
def refusal(call):
    try:
        call()
    except (ale_gym.EvaluatorError, TypeError, ValueError) as error:
        return str(error)
`;

const script = (python: string, source: string) => runPython(python, PRELUDE + source, { cwd, env });

async function cli(line: string) {
  const { status, stderr } = await benchwright(line.split(" "), { cwd, env });
  expect(status, stderr).toBe(0);
}

test("episodes are those of `benchwright run`, also where their resets were done ahead of time", async () => {
  await cli(`assets add metaworld --from ${join(SHARED, "metaworld/assets")}`);
  // The third seed that follows from seed 1, by when the process has learned that resets are slow.
  const seed = await script(
    bare,
    "import random\nr = random.Random(1)\nprint([r.getrandbits(32) for _ in range(3)][2])",
  );
  await cli(`run metaworld/door-open-v3 --policy random --episodes 1 --seed ${seed} --record door.bwr`);
  await cli("export door.bwr door.npz");
  const steps = await script(
    full,
    `
import numpy
run = dict(numpy.load("door.npz"))
envs = ale_gym.make_vec("metaworld/door-open-v3", num_envs=3, num_processes=2)
envs.reset(seed=[5, 6, 1])
for _ in range(3):
    envs.step(numpy.ones((3, 4)))
    time.sleep(0.3)
    observations, _ = envs.reset()
for step, action in enumerate(run["actions"]):
    assert observations["state"][2].tobytes() == run["observations/state"][step].tobytes()
    observations, rewards, terminated, truncated, _ = envs.step(numpy.array([-action, 0 * action, action]))
    assert (rewards[2], terminated[2], truncated[2]) == tuple(run[key][step] for key in ("rewards", "terminated", "truncated"))
assert observations["state"][2].tobytes() == run["next_observations/state"][-1].tobytes()
print(step + 1)`,
  );
  expect(steps).toBe(500);
});

test("registered ids pass Gymnasium's checker, and draw a scene that has no camera", async () => {
  const result = await script(
    full,
    `
import gymnasium, numpy, warnings
from gymnasium.utils.env_checker import check_env
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    env = gymnasium.make("benchwright/any", benchmark=pathlib.Path("guarded.yaml"), env_config={"goal": 0.3}, float32=True, width=8, height=6)
    check_env(env.unwrapped)
envs = gymnasium.make_vec("benchwright/reach", num_envs=2, render_mode="depth_array", width=32, height=24)
single = gymnasium.make("benchwright/reach", render_mode="rgb_array", width=32, height=24, camera_name="nowhere")
envs.reset(seed=0), single.reset(seed=0)
depths = envs.render()
assert not numpy.array_equal(*depths) and 0.3 < depths[0].min() < 3
print(json.dumps({
    "config": env.unwrapped.env_config,
    "dtypes": [str(env.action_space.dtype), str(env.reset()[0]["qpos"].dtype), str(depths[0].dtype)],
    "shape": depths[0].shape,
    "ids": [id for id in gymnasium.registry if id.endswith(("door-open-v3", "Lift"))],
    "warnings": [str(each.message) for each in caught],
    "refusals": [
        refusal(single.render),
        refusal(lambda: ale_gym.make("reach", render_mode="ansi")),
        refusal(lambda: envs.step(numpy.full((2, 4), numpy.nan))),
        refusal(lambda: ale_gym.make_vec("rails.yaml", scenario="rails/none")),
    ],
}))`,
  );
  expect(result).toMatchObject({ config: { goal: 0.3 }, dtypes: ["float32", "float32", "float32"], shape: [24, 32] });
  expect(result.ids).toEqual(
    expect.arrayContaining(["benchwright/metaworld-door-open-v3", "benchwright/robosuite-Lift"]),
  );
  // It warns of any space without bounds.
  expect(result.warnings.filter((text) => !/infinity|symmetric/.test(text))).toEqual([]);
  expect(result.refusals).toEqual(
    ["camera", "rgb_array, depth_array", "nan at index 0", "unknown-scenario"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test("a refusal says what to do instead, and an env that failed to open is collected in silence", async () => {
  const { refusals, unraisable } = await script(
    full,
    `
import gc, sys
unraisable = []
sys.unraisablehook = lambda failure: unraisable.append(repr(failure.exc_value))
refusals = [refusal(call) for call in (
    lambda: ale_gym.make_vec("gymnasium:CartPole-v1", render_mode="rgb_array"),
    lambda: ale_gym.make_vec("reach", {"tolerance": 0.03}),
    lambda: ale_gym.make_vec("reach", tolerance=0.03),
    lambda: ale_gym.make_vec("reach", autoreset_mode="same_step"),
)]
gc.collect()
print(json.dumps({"refusals": refusals, "unraisable": unraisable}))`,
  );
  const advice = ["render_mode=None", "env_config={...}", 'env_config={"tolerance": ...}', "NextStep, SameStep"];
  expect(refusals).toEqual(advice.map((text) => expect.stringContaining(text)));
  expect(unraisable).toEqual([]);
});

test("a Gymnasium from before our vector env is given no vector entry point, which 0.27 refuses", async () => {
  const source = `import gymnasium
del gymnasium.vector.AutoresetMode
import ale_gym
print(json.dumps(gymnasium.spec("benchwright/reach").vector_entry_point))`;
  expect(await runPython(full, source)).toBeNull();
});

test("each env of a vector has its own episode's instruction, beside observations that are the caller's to keep", async () => {
  const sentences = await script(
    full,
    `
import copy, gymnasium, numpy
from gymnasium.utils.env_checker import data_equivalence
theirs = gymnasium.vector.SyncVectorEnv([lambda: ale_gym.make("told.yaml")] * 2, autoreset_mode="SameStep")
ours = ale_gym.make_vec("told.yaml", num_envs=2, autoreset_mode="SameStep")
kept, expected, sentences = [ours.reset(seed=1)], [theirs.reset(seed=1)], set()
for _ in range(12):
    kept.append(ours.step(numpy.ones((2, 1))))
    expected.append(copy.deepcopy(theirs.step(numpy.ones((2, 1)))))
    assert ours.instructions == theirs.get_attr("instruction") == tuple(kept[-1][4]["instruction"])
    sentences.update(ours.instructions)
assert data_equivalence(kept, expected, exact=True)
print(json.dumps(sorted(sentences)))`,
  );
  expect(sentences).toEqual(["blue", "green", "red"].map((colour) => `Push the ${colour} puck.`));
});

test("a local env takes a robot file, and plays as `run --robot` does", async () => {
  await cli("run reach --robot heron/heron.robot.yaml --policy random --episodes 1 --seed 3 --record heron.bwr");
  await cli("export heron.bwr heron.npz");
  const robot = await script(
    full,
    `
import numpy
run = numpy.load("heron.npz")
env = ale_gym.make("reach", env_config={"robot": pathlib.Path("heron/heron.robot.yaml")})
env.reset(seed=3)
assert [env.step(action)[1] for action in run["actions"]] == run["rewards"].tolist()
print(json.dumps(env.env_config["robot"]))`,
  );
  expect(robot).toBe("heron.robot.yaml");
});

test("a killed process raises, Ctrl-C ends the episode, and a reset goes on from either", async () => {
  const result = await script(
    bare,
    `
env = ale_gym.make("slider.yaml")
def play():
    return [env.reset(seed=3), env.step([1])]
plays = [play()]
os.kill(children()[0], signal.SIGKILL)
errors = [refusal(lambda: env.step([1])), refusal(lambda: env.step([1]))]
plays.append(play())

os.kill(children()[0], signal.SIGSTOP)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.1)
try:
    env.step([1])
except KeyboardInterrupt:
    errors.append(refusal(lambda: env.step([1])))
plays.append(play())
env.close()
errors.append(refusal(env.reset))

os.chmod("wrapper.sh", 0o755)
os.environ["BENCHWRIGHT_BIN"] = "./wrapper.sh"
env = ale_gym.make("slider.yaml")
plays.append(play())
del env
print(json.dumps({"plays": plays, "errors": errors, "left": children()}))`,
  );
  expect(result.plays).toEqual(new Array(4).fill(result.plays[0]));
  expect(result.errors).toEqual(
    [/process \d+ ended with SIGKILL.*simulator-stopped/, /no-episode/, /no-episode/, /closed/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  expect(result.left).toEqual([]);
});

test.each([
  ["Ctrl-C", "SIGINT", ""],
  ["kill -9", "SIGKILL", ""],
  ["kill -9 with a fork that holds the pipes open", "SIGKILL", "os.fork() or (os.read(0, 1), os._exit(0))"],
] as const)("no process outlives Python after %s", async (_, signal, meanwhile) => {
  const source = `${PRELUDE}
signal.signal(signal.SIGINT, signal.default_int_handler)
envs = ale_gym.make_vec("slider.yaml", num_envs=2, num_processes=2)
envs.reset()
${meanwhile}
print(flush=True)
while True:
    envs.step([[1], [1]])`;
  const python = spawn(full, ["-B", "-c", source], {
    cwd,
    env: { ...process.env, ...env, PYTHONPATH: PYTHON_PACKAGE },
  });
  // Node would close the input at Python's exit, and so end the fork.
  const { stdin } = python;
  python.stdin = null;
  onTestFinished(() => void stdin.end());
  await once(python.stdout, "data");
  const simulators = childrenOf(python.pid, "cli.js gym");
  expect(simulators).toHaveLength(2);
  python.kill(signal);
  await until(() => simulators.every((pid) => !existsSync(`/proc/${pid}/cwd`)));
});

test("Stable-Baselines3 takes its vector env as it is, and sees what its own would show", async () => {
  const { endings, mean } = await script(
    learningPython(),
    `
import numpy, warnings
from gymnasium.utils.env_checker import data_equivalence
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize
ours = ale_gym.make_sb3("slider.yaml", num_envs=2, render_mode="rgb_array", width=8, height=8)
theirs = make_vec_env("benchwright/any", 2, env_kwargs=dict(benchmark="slider.yaml", float32=True, width=8, height=8))
ours.seed(4), theirs.seed(4)
assert data_equivalence(ours.reset(), dict(theirs.reset()), exact=True)
endings = []
for _ in range(45):
    (seen, *rest, infos), (expected, *rest_expected, infos_expected) = (envs.step(numpy.float32([[10], [0]])) for envs in (ours, theirs))
    assert data_equivalence([seen, *rest], [dict(expected), *rest_expected], exact=True)
    for info, other in zip(infos, infos_expected):
        if "episode" in other:
            episode, monitored = info.pop("episode"), other.pop("episode")
            assert (round(episode["r"], 6), episode["l"]) == (monitored["r"], monitored["l"])
            endings.append([info.pop("is_success"), info["TimeLimit.truncated"]])
        assert data_equivalence(info, other, exact=True)
assert numpy.array_equal(ours.render(), theirs.render())
warnings.simplefilter("error", UserWarning)
model = PPO("MultiInputPolicy", VecNormalize(ours), n_steps=32, batch_size=64, n_epochs=1, seed=0).learn(64)
assert model.ep_info_buffer and model.ep_success_buffer
assert model.get_env().instructions == tuple(theirs.get_attr("instruction"))
print(json.dumps({"endings": endings, "mean": float(evaluate_policy(model, model.get_env(), 2)[0])}))`,
  );
  expect(new Set(endings.map(String))).toEqual(new Set(["true,false", "false,true"]));
  expect(mean).toBeTypeOf("number");
});
