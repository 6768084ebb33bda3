import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fromJson, toBinary } from "@bufbuild/protobuf";
import { StructSchema } from "@bufbuild/protobuf/wkt";
import { afterAll, beforeAll, expect, test } from "vitest";
import { version } from "../../package.json";
import { CLI, scratchFolder } from "../support/cli.ts";
import { FILES, HARNESS_TOKEN, type Served, serve } from "../support/evaluator.ts";
import { barePython, execute, fullPython, PYTHON_PACKAGE, runPython } from "../support/python.ts";

const SEEN_SPEC = `name: seen
scene: slider.xml
max_steps: 20
cameras:
  side: { pos: [0, -0.5, 0], look_at: [0, 0, 0] }
init_state:
  - randomize: { type: uniform, joint: rail, low: -0.1, high: 0 }
observation:
  - { type: camera, name: image, camera: side, width: 5, height: 3 }
  - { type: joint_positions, name: qpos, joints: [rail] }
  - { type: camera, name: bodies, camera: side, width: 16, height: 8, kind: segmentation }
success:
  joint_above: [rail, 0.2]
`;

const [bare, full] = [barePython(), fullPython()];
const installed = scratchFolder();
let served: Served;

beforeAll(async () => {
  const install = ["-m", "pip", "install", "--no-index", "--no-compile", "--target", installed, PYTHON_PACKAGE];
  const folder = scratchFolder({ ...FILES, "seen.yaml": SEEN_SPEC });
  [served] = await Promise.all([
    serve(["slider.yaml", "rails.yaml", "guarded.yaml", "seen.yaml"], { folder }),
    execute(full, install),
  ]);
});
afterAll(() => served.stop());

/** With the package as pip installed it. */
function script(python: string, source: string, { url = served.url, token = HARNESS_TOKEN } = {}) {
  const env = { PYTHONPATH: installed, BENCHWRIGHT_TOKEN: token, BENCHWRIGHT_BIN: CLI };
  return runPython(python, `import ale_gym\nurl = "${url}"\n${source}`, { cwd: served.folder, env });
}

test("on Python 3.8 with no other package, the client practises and finishes a challenge", async () => {
  const { token } = await served.harness.createToken({ name: "ada" });
  const task = { benchmark: "slider", nEpisodes: 4, target: 1 };
  await served.harness.createChallenge({ challenge: { name: "cup", task } });
  const result = await script(
    bare,
    `
import importlib.metadata, sys
class Policy:
    def reset(self, seed=None):
        assert seed is None
    def act(self, observation, context):
        assert type(observation["qpos"]) is list and context.instruction == "Push the puck."
        return [float("nan")] if context.episode == 3 else [[10]] * 3
with ale_gym.make(url, "slider") as env:
    start, _ = env.reset(seed=3)
    after, reward, *_ = env.step([10])
    assert abs(reward - 5 * (after["qpos"][0] - start["qpos"][0])) < 1e-12 < reward
result = ale_gym.evaluate(url, Policy(), challenge="cup")
packages = [(each.metadata["name"], each.version, [need for need in each.requires if "extra ==" not in need]) for each in importlib.metadata.distributions()]
print(json.dumps({**vars(result), "python": sys.version_info[:2], "packages": packages}))`,
    { token },
  );
  expect(result).toMatchObject({ python: [3, 8], packages: [["ale-gym", version, []]] });
  expect(result).toMatchObject({ score: 0.75, n_episodes: 4, faults: { abandoned: 1 } });
  const { benchmark_digest } = JSON.parse(result.receipt);
  expect(result).toMatchObject({ origin: "served", challenge: "cup", benchmark_digest, target: 1 });
  expect(result.receipt).toBe(
    (await served.harness.getAttempt({ attemptId: result.attempt_id })).attempt.result.receiptJson,
  );
  expect(existsSync(join(installed, "ale_gym/py.typed"))).toBe(true);
});

test("an agent plays the suite that a harness set it; refusals carry their codes", async () => {
  const { envId, agentToken } = await served.harness.createEnv({ benchmark: "rails", official: true, nEpisodes: 2 });
  const codes = await script(
    bare,
    `
ale_gym.play_session(url, lambda observation: [10], "${envId}")
codes = []
for attempt in (
    lambda: ale_gym.make(url, "guarded", {"goal": 5}),
    lambda: ale_gym.make(url, "slider", token="wrong"),
    lambda: ale_gym.make(url, "slider").step([0]),
    lambda: ale_gym.make("nowhere.yaml"),
    lambda: ale_gym.play_session(url, lambda observation: [10], "${envId}"),
):
    try:
        attempt()
    except ale_gym.EvaluatorError as error:
        codes.append(error.code)
print(json.dumps(codes))`,
    { token: agentToken },
  );
  expect(codes).toEqual(["bad-env-config", "unauthenticated", "no-episode", "missing-file", "env-used"]);
  const [{ result }] = (await served.harness.listAttempts({})).attempts;
  expect([result.nEpisodes, result.metrics.success_rate, result.faults]).toEqual([4, 0.5, {}]);
});

test("an agent is told when its session is cancelled under it", async () => {
  const { envId, agentToken } = await served.harness.createEnv({ benchmark: "slider", official: true, nEpisodes: 2 });
  const [{ id }] = (await served.harness.listAttempts({})).attempts;
  const source = `
from ale_gym._connection import Connection
def policy(observation):
    Connection(url, "${HARNESS_TOKEN}").call("CancelAttempt", {"attemptId": "${id}"})
    return [10]
try:
    ale_gym.play_session(url, policy, "${envId}")
except ale_gym.EvaluatorError as error:
    print(json.dumps(str(error)))`;
  expect(await script(bare, source, { token: agentToken })).toContain("cancelled");
});

test("a connection that drops after the evaluator has acted steps nothing twice", async () => {
  const [seen, encodings] = [new Set<string>(), new Set<string>()];
  // Carries out each call that changes an env, and loses the first reply to it.
  const proxy = createServer(async (request, response) => {
    const body = await buffer(request);
    const headers = { "content-type": request.headers["content-type"], authorization: request.headers.authorization };
    const reply = await fetch(served.url + request.url, { method: "POST", headers, body });
    const [call, answer] = [`${request.url} ${body.toString("hex")}`, Buffer.from(await reply.arrayBuffer())];
    if (/\/(Step|Reset)/.test(call)) encodings.add(headers["content-type"]);
    if (/\/(Step|Reset|Start)\w* /.test(call) && !seen.has(call)) {
      seen.add(call);
      return request.socket.destroy();
    }
    const passed = [...reply.headers].filter(([name]) => ["benchwright-code", "content-type"].includes(name));
    response.writeHead(reply.status, Object.fromEntries(passed)).end(answer);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const source = `
envs = ale_gym.make_vec(url, "slider", num_envs=2)
envs.reset(seed=1)
many = [envs.step([[1], [2]])[0]["qpos"].tolist() for _ in range(3)]
with ale_gym.make(url, "slider") as env:
    env.reset(seed=1)
    one = [env.step([1])[0]["qpos"].tolist() for _ in range(3)]
result = ale_gym.evaluate(url, lambda observation: [10], "slider", n_episodes=2)
print(json.dumps([many, one, result.metrics["success_rate"], result.faults]))`;
  try {
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const [dropped, direct] = await Promise.all([script(full, source, { url }), script(full, source)]);
    expect(dropped).toEqual(direct);
    expect(dropped.slice(2)).toEqual([1, {}]);
    expect(seen.size).toBeGreaterThan(20);
    expect([...encodings]).toEqual(["application/proto"]);
  } finally {
    proxy.close();
  }
});

test("in each autoreset mode a vector env plays as Gymnasium's own does over single envs, and repeats no start", async () => {
  const starts = await script(
    full,
    `
import gymnasium, numpy
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
for mode in AutoresetMode:
    theirs = gymnasium.vector.SyncVectorEnv([lambda: ale_gym.make(url, "slider")] * 3, autoreset_mode=mode)
    remote = ale_gym.make_vec(url, "slider", num_envs=3, autoreset_mode=mode)
    local = ale_gym.make_vec("slider.yaml", num_envs=3, autoreset_mode=mode.value, num_processes=2)
    def alike(call):
        expected = call(theirs)
        for ours in (remote, local):
            assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
            assert ours.metadata["autoreset_mode"] is mode and data_equivalence(call(ours), expected, exact=True)
        return expected
    first, _ = alike(lambda envs: envs.reset(seed=4))
    starts = first["qpos"][:, 0].tolist()
    for _ in range(45):
        _, _, terminated, truncated, _ = alike(lambda envs: envs.step(numpy.array([[10.0], [20.0], [0.0]])))
        ended = terminated | truncated
        if mode is AutoresetMode.DISABLED and ended.any():
            starts += alike(lambda envs: envs.reset(options={"reset_mask": ended}))[0]["qpos"][ended, 0].tolist()
    alike(lambda envs: envs.reset(options={"reset_mask": numpy.array([True, False, True])}))
    for envs in (theirs, remote, local):
        envs.close()
print(json.dumps(starts))`,
  );
  expect(starts.length).toBeGreaterThan(9);
  expect(new Set(starts).size).toBe(starts.length);
});

test("a local env and a remote one give the same pictures, labels, faults and refusals", async () => {
  const [local, remote] = await script(
    bare,
    `
def play(env):
    seen = [env.labels, env.env_config, repr(env.observation_space), env.reset(seed=2**64 - 1), env.step([10])]
    for call in (lambda: env.step([1e300]), lambda: env.step([0]), lambda: env.reset(options={"a": [{"b": None}]})):
        try:
            seen.append(call())
        except ale_gym.EvaluatorError as error:
            seen.append(error.code)
    return seen
print(json.dumps([play(ale_gym.make("seen.yaml", float32=True)), play(ale_gym.make(url, "seen", float32=True))]))`,
  );
  expect(local).toEqual(remote);
  const [labels, , , [start], , [, , , truncated, info], ...codes] = local;
  expect(new Set(start.bodies.flat().map((id) => labels.bodies[id]))).toEqual(new Set([undefined, "puck"]));
  expect(start.qpos[0]).toBe(Math.fround(start.qpos[0]));
  expect([truncated, info.fault, ...codes]).toEqual([true, "diverged", "no-episode", "bad-options"]);
});

test("protobuf's Struct carries whatever JSON does", async () => {
  const value = { none: null, flags: [true, false], 抽屉: { n: -3, x: 0.1, text: "é".repeat(200), empty: [{}, []] } };
  const theirs = Buffer.from(toBinary(StructSchema, fromJson(StructSchema, value))).toString("hex");
  const source = `
from ale_gym._protobuf import read_struct, write_struct
value = read_struct(bytes.fromhex("${theirs}"))
print(json.dumps([value, write_struct(value).hex()]))`;
  expect(await script(bare, source)).toEqual([value, theirs]);
});
