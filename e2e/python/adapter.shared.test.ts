import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { explainCallFailure } from "../../src/wire/client.ts";
import { DType } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { toTensor } from "../../src/wire/tensor.ts";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import { HARNESS_TOKEN, playEpisode, type Served, serve, startSession, task, until } from "../support/evaluator.ts";
import { barePython, fullPython, runPython } from "../support/python.ts";

const ADAPTERS = join(PROJECT, "e2e/python/adapters.py");

describe("on Python 3.8 with no package", () => {
  let served: Served;
  const env = { BENCHWRIGHT_PYTHON: barePython() };

  beforeAll(async () => {
    const planning = (report) => `benchmark: Planner\nenv_config: { report: ${report} }\nn_episodes: 3\ntarget: 2\n`;
    const files = { "all.yaml": planning("all"), "some.yaml": planning("some"), "entry/plans/time.txt": "4" };
    const adapters = ["Unruly", "Planner"].flatMap((name) => ["--adapter", `${ADAPTERS}:${name}`]);
    served = await serve([...adapters, "--limit", "simulation_seconds=8"], { folder: scratchFolder(files), env });
  });
  afterAll(() => served.stop());

  async function started(trouble: string) {
    const { envId } = await served.harness.createEnv({ benchmark: "Unruly", envConfig: { trouble } });
    const { observation } = await served.harness.reset({ envId, seed: 7n });
    return { observation, step: () => served.harness.step({ envId, action: toTensor([5]) }) };
  }

  test("an adapter that prints is served, with its image; one that fails harms only its own env", async () => {
    const sound = await started("none");
    expect(sound.observation.image).toMatchObject({ dtype: DType.UINT8, shape: [2, 3] });
    expect([...sound.observation.image.data]).toEqual([0, 1, 2, 253, 254, 255]);

    const troubles = {
      raises: /adapter-error: Unruly failed in step: RuntimeError: the motor fell off \(adapters.py, line \d+\)/,
      hangs: /time-limit/,
      dies: /simulator-stopped: .* status 3/,
      exits: /adapter-error: .*SystemExit/,
      transposes: /adapter-error: .*of shape \[2, 3\], but it has shape \[3, 2\]/,
      dims: /adapter-error: .*as uint8 values .*, but it holds 0.5/,
    };
    await Promise.all(
      Object.entries(troubles).map(async ([trouble, expected]) => {
        const { code, message } = explainCallFailure(await (await started(trouble)).step().catch((error) => error));
        expect(`${code}: ${message}`).toMatch(expected);
      }),
    );
    const helper = `/proc/${readFileSync(join(served.folder, "helper.pid"), "utf8")}/cwd`;
    await until(() => !existsSync(helper));
    expect(await sound.step()).toMatchObject({ reward: 1, truncated: false });
  });

  test("a session is scored by the adapter, whose output is dropped; a missing verdict is no score", async () => {
    const printedBefore = served.output().split("chatter").length;
    const attempts = [];
    for (const trouble of ["none", "forgets"]) {
      const session = await startSession(
        served.harness,
        task({ benchmark: "Unruly", nEpisodes: 1, envConfig: { trouble } }),
      );
      await playEpisode(served.harness, session.envId, 1).catch(() => undefined);
      attempts.push(await session.attempt());
    }
    expect(JSON.parse(attempts[0].result.receiptJson)).toMatchObject({ metrics: { success_rate: 1 }, seed_bits: 32 });
    expect(attempts[1].result).toBeUndefined();
    expect(served.output().split("chatter")).toHaveLength(printedBefore);
  });

  test("an episode left before its first step counts at its worst, though metrics trips over its empty info", async () => {
    const session = await startSession(served.harness, task({ benchmark: "Unruly" }));
    await served.harness.reset(session);
    await playEpisode(served.harness, session.envId, 1);
    const { result } = await session.attempt();
    expect([result.metrics, result.faults]).toEqual([{ success_rate: 0.5 }, { abandoned: 1 }]);
  });

  test("a batch-only adapter scores a folder, and a safety metric that it omits gives the factor 0", async () => {
    const submit = async (file: string) => {
      const { status, stderr } = await served.cli(["submit", file, "--policy", "entry", "--receipt", "receipt.json"]);
      expect(status, stderr).toBe(0);
      return JSON.parse(readFileSync(join(served.folder, "receipt.json"), "utf8"));
    };
    expect(await submit("all.yaml")).toMatchObject({ score: (2 / 4) * 0.8, safety_factors: { collision_rate: 0.8 } });
    expect(await submit("some.yaml")).toMatchObject({ score: 0, safety_factors: { collision_rate: 0 } });
  });

  test.each([
    [`${ADAPTERS}:Half`, env, /lacks step, episode_success, metrics/],
    [`${ADAPTERS}:Haf`, env, /no class Haf; its classes are: Unruly, Planner, Half/],
    ["gymnasium:CartPole-v1", env, /No module named 'gymnasium' in .*BENCHWRIGHT_PYTHON/],
    [`${ADAPTERS}:Unruly`, { BENCHWRIGHT_PYTHON: join(scratchFolder(), "python") }, /cannot be started/],
  ])("serve says why it cannot start with %s", async (adapter, env, cause) => {
    const { status, stderr } = await benchwright(["serve", "--port", "0", "--adapter", adapter], { env });
    expect([status, stderr]).toEqual([1, expect.stringMatching(cause)]);
  });
});

describe("with Gymnasium", () => {
  let served: Served;
  const python = fullPython();

  beforeAll(async () => {
    const bullet = `${join(PROJECT, "examples/pybullet/rolling_ball.py")}:RollingBall`;
    const adapters = [
      "gymnasium:CartPole-v1",
      "gymnasium:lab:Cards-v0",
      "gymnasium:MountainCarContinuous-v0",
      "lab.py:Lake",
      bullet,
    ].flatMap((each) => ["--adapter", each]);
    const lab = `import gymnasium
from ale_gym.gymnasium_adapter import GymnasiumAdapter
gymnasium.register("Cards-v0", "gymnasium.envs.toy_text.blackjack:BlackjackEnv")
class Lake(GymnasiumAdapter):
    env_id = "FrozenLake-v1"
    success_return = 0
    def reset(self, seed, options):
        self.instruction = f"Cross lake {seed}."
        return super().reset(seed, options)`;
    served = await serve(adapters, { folder: scratchFolder({ "lab.py": lab }), env: { BENCHWRIGHT_PYTHON: python } });
  });
  afterAll(() => served.stop());

  const script = (source: string) =>
    runPython(python, `import ale_gym, gymnasium, numpy\nurl = "${served.url}"\n${source}`, {
      env: { BENCHWRIGHT_TOKEN: HARNESS_TOKEN },
    });

  test("CartPole-v1 passes conformance", async () => {
    const { status, stdout } = await benchwright(["conformance", served.url, "--benchmark", "CartPole-v1", "--json"], {
      env: { BENCHWRIGHT_TOKEN: HARNESS_TOKEN },
    });
    expect(status, stdout).toBe(0);
    expect(stdout.match(/"status": "skipped"/g)).toHaveLength(3);
  });

  test("CartPole-v1 plays as Gymnasium's own does, passes check_env, and gets an official score", async () => {
    const result = await script(`
from gymnasium.utils.env_checker import check_env
def balance(observation):
    return int(observation["state"] @ [0.1, 0.5, 10, 2] > 0)
own = gymnasium.make("CartPole-v1")
with ale_gym.make(url, "CartPole-v1") as env:
    assert env.action_space == own.action_space and env.observation_space["state"] == own.observation_space
    check_env(env)
    assert env.reset(seed=5)[0]["state"].tobytes() == own.reset(seed=5)[0].tobytes()
    ended = False
    while not ended:
        (seen, *rest, _), (real, *expected, _) = env.step(1), own.step(1)
        assert seen["state"].tobytes() == real.tobytes() and rest == expected
        ended = rest[1]
with ale_gym.make(url, "lab:Cards-v0") as cards:
    assert tuple(cards.reset(seed=5)[0].values()) == gymnasium.make("Blackjack-v1").reset(seed=5)[0]
result = ale_gym.evaluate(url, balance, "CartPole-v1", {"max_episode_steps": 100}, n_episodes=3, target=200)
cards = ale_gym.evaluate(url, lambda _: 0, "lab:Cards-v0", n_episodes=1)
print(json.dumps([result.score, result.metrics, list(cards.metrics)]))`);
    expect(result).toEqual([0.5, { episode_reward: 100 }, ["episode_reward"]]);
  });

  test("an env keeps its reset's info and its penalty for large actions, under a revision of its own", async () => {
    const result = await script(`
own = gymnasium.make("MountainCarContinuous-v0")
own.reset(seed=1)
with ale_gym.make(url, "MountainCarContinuous-v0") as car:
    car.reset(seed=1)
    rewards = [env.step(numpy.float32([3]))[1] for env in (car, own)]
with ale_gym.make(url, "Lake") as lake:
    info = lake.reset(seed=4)[1]
heard = set()
class Listener:
    def reset(self, context):
        heard.add(context.instruction)
    def act(self, observation, context):
        return 0
result = ale_gym.evaluate(url, Listener(), "Lake", {"max_episode_steps": 2}, n_episodes=3)
print(json.dumps([rewards, info, lake.instruction, len(heard), result.metrics, json.loads(result.receipt)]))`);
    expect(result).toEqual([
      [-0.9, -0.9],
      { prob: 1, instruction: "Cross lake 4." },
      "Cross lake 4.",
      3,
      { episode_reward: 0, success_rate: 1 },
      expect.objectContaining({ revision: 2 }),
    ]);
  });

  test("a subclass of a subclass takes nothing over that was derived for the other env", async () => {
    const declared = await script(`
from ale_gym.gymnasium_adapter import GymnasiumAdapter
class Short(GymnasiumAdapter):
    env_id = "CartPole-v0"
class Long(Short):
    env_id = "CartPole-v1"
    worst_reward = 0
steps = Long.env_config_schema["max_episode_steps"]["default"]
print(json.dumps([Long.reward_threshold, steps, Long.metric_menu["episode_reward"].get("worst")]))`);
    expect(declared).toEqual([475, 500, 0]);
  });

  test("the PyBullet example shows its ball, and can be solved", async () => {
    const result = await script(`
with ale_gym.make(url, "RollingBall") as env:
    image = env.reset(seed=1)[0]["camera"]
    assert env.observation_space["camera"].contains(image)
result = ale_gym.evaluate(url, lambda seen: -3 * seen["position"] - 2 * seen["velocity"], "RollingBall", n_episodes=2)
print(json.dumps([str(image.dtype), image.shape, bool((image[..., 0] > 2.0 * image[..., 1]).any()), result.metrics]))`);
    expect(result).toEqual(["uint8", [32, 32, 3], true, { success_rate: 1 }]);
  });
});
