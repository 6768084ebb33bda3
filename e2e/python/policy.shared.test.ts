import { expect, test } from "vitest";
import { GUSTY_FILES } from "../../src/runs/testing/gusty.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { encodeFiles, FILES, serve, task } from "../support/evaluator.ts";
import { barePython, fullPython, runPython } from "../support/python.ts";

const POLICY = `import os, random
from gains import FORCE

class Push:
    def __init__(self, force=FORCE):
        self.force = force
    def reset(self):
        print("a new episode")
        self.noise = random.random()
    def act(self, observation):
        return [self.force + self.noise - observation["qvel"][0]]

class Flaky:
    def act(self, observation, context):
        if context.episode == 0:
            raise ValueError("no grip")
        if context.episode == 1:
            os._exit(9)
        return [1, 2] if context.episode == 2 else [10]
`;

const cwd = scratchFolder({
  ...FILES,
  ...GUSTY_FILES,
  "obey.py":
    'class Obey:\n    def act(self, _, context):\n        return [-1 if "left" in context.instruction else 1]\n',
  "agent/policy.py": POLICY,
  "agent/gains.py": "FORCE = 12",
  "weak.yaml": "force: 0",
  "task.yaml": "benchmark: slider\nn_episodes: 3\ntarget: 1\n",
});
const env = { BENCHWRIGHT_PYTHON: barePython() };
const cli = (...args: string[]) => benchwright([...args, "--json"], { cwd, env });
const run = (policy: string, ...args: string[]) =>
  cli("run", "slider.yaml", "--episodes", "4", "--policy", `agent/policy.py${policy}`, ...args);

test("a Python policy is run, recorded, compared and exported", async () => {
  const [strong, threaded, weak] = await Promise.all([
    run(":Push", "--record", "strong.zip"),
    run(":Push", "--workers", "2"),
    run(":Push", "--policy-config", "weak.yaml", "--record", "weak.zip"),
  ]);
  const result = strong.json();
  expect(result).toMatchObject({ n_success: 4, policy: { kind: "python", name: "policy.py:Push" } });
  expect(strong.stderr).toContain("a new episode");
  expect(threaded.json().episodes).toEqual(result.episodes);
  expect(weak.json().n_success).toBe(0);

  const [compared, exported, none] = await Promise.all([
    cli("compare", "weak.zip", "strong.zip"),
    cli("export", "strong.zip", "demos.npz"),
    cli("export", "weak.zip", "none.npz", "--successful"),
  ]);
  expect(compared.json().success).toMatchObject({ only_a: 0, only_b: 4 });
  expect([exported.json().n_episodes, none.json().code]).toEqual([4, "no-episodes"]);
  const loaded = await runPython(
    fullPython(),
    `
import numpy, random
demos = numpy.load("demos.npz")
lengths = demos["episode_lengths"]
noise = numpy.repeat([random.Random(episode).random() for episode in range(4)], lengths)
assert numpy.array_equal(demos["actions"][:, 0], 12 + noise - demos["observations/qvel"][:, 0])
assert numpy.allclose(demos["rewards"], 5 * (demos["next_observations/qpos"] - demos["observations/qpos"])[:, 0])
assert numpy.array_equal(numpy.flatnonzero(demos["terminated"]) + 1, numpy.cumsum(lengths))
assert demos["episode_success"].all() and not demos["truncated"].any()
print(json.dumps([lengths.tolist(), demos["episode_seeds"].tolist(), json.loads(demos["metadata"].item())]))`,
    { cwd },
  );
  const metadata = { format: 1, digest: result.digest, instruction: "Push the puck." };
  expect(loaded).toMatchObject([result.episodes.map(({ steps }) => steps), [0, 1, 2, 3], metadata]);
});

test("a raise, a death and a bad action each cost one episode; a policy that cannot load fails the run", async () => {
  const [flaky, misnamed, unnamed] = await Promise.all([run(":Flaky"), run(":Pusher"), run("")]);
  expect(
    flaky.json().episodes.map(({ fault, success }) => (fault ? `${fault.code}: ${fault.message}` : success)),
  ).toEqual([
    "policy-error: Flaky failed in act: ValueError: no grip (policy.py, line 16).",
    "policy-error: Flaky stopped: Python ended with status 9.",
    "bad-action: The action has shape [2], but the benchmark takes [1].",
    true,
  ]);
  expect(misnamed.json()).toMatchObject({ code: "bad-policy", message: expect.stringContaining("no class Pusher") });
  expect(unnamed.json().message).toContain("agent/policy.py:Policy");
});

test("submit plays Python on this side, and the evaluator refuses to run any", async () => {
  const served = await serve(["slider.yaml"], { folder: cwd });
  try {
    const { token } = await served.harness.createToken({ name: "ada" });
    const submit = (...args: string[]) =>
      benchwright(["submit", "task.yaml", "--policy", "agent/policy.py:Push", "--evaluator", served.url, ...args], {
        cwd,
        env: { ...env, BENCHWRIGHT_TOKEN: token },
      });
    const [played, sent] = await Promise.all([submit(), submit("--mode", "batch")]);
    expect(played.status, played.stderr).toBe(0);
    const [{ result }] = (await served.harness.listAttempts({})).attempts;
    expect(JSON.parse(result.receiptJson)).toMatchObject({ mode: "interactive", score: 1 });
    expect(sent.stderr).toContain("never runs submitted Python");
    const policy = { entry: "policy.py", files: encodeFiles({ "policy.py": POLICY }) };
    await expect(served.harness.submit({ subject: task({}), policy })).rejects.toThrow("not policy.py");
  } finally {
    await served.stop();
  }
});

test("a Python policy hears each change of the instruction", async () => {
  const { json } = await cli("run", "gusty.yaml", "--episodes", "1", "--policy", "obey.py:Obey");
  expect(json().avg_reward).toBe(200);
});
