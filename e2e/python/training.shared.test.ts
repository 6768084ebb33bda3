import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { benchwright, CLI, PROJECT, scratchFolder } from "../support/cli.ts";
import { FILES } from "../support/evaluator.ts";
import { learningPython, runPython } from "../support/python.ts";
import { scoreOfficially, trainReach } from "../support/training.ts";

const cwd = scratchFolder({
  ...FILES,
  // Bounds that are not [−1, 1], nor even about zero, show a squashed action that was not scaled.
  "slider.xml": FILES["slider.xml"]
    .replace("<motor", '<motor ctrlrange="-5 20"')
    .replace("<worldbody>", '<worldbody><light pos="0 0 2"/><camera name="top" pos="0.1 0.05 0.5"/>'),
  "camera.yaml": `name: camera
scene: slider.xml
max_steps: 10
success: { joint_above: [rail, 0.9] }
observation: [{ type: qpos }, { type: camera, name: image, camera: top, width: 40, height: 36 }]`,
  "task.yaml": "benchmark: reach\nn_episodes: 2\n",
  "agent.py": `import torch
class Noisy:
    def act(self, observation):
        return torch.rand(1, requires_grad=True) * 20 - torch.as_tensor(observation["qvel"], dtype=torch.float32)`,
});
const env = { BENCHWRIGHT_HOME: cwd, BENCHWRIGHT_BIN: CLI, BENCHWRIGHT_PYTHON: learningPython(), OMP_NUM_THREADS: "1" };
const read = (name: string) => readFileSync(join(cwd, name), "utf8");

test("export_onnx writes what acts as the original does, and nothing else", { timeout: 900_000 }, async () => {
  const source = readFileSync(join(PROJECT, "e2e/python/export_cases.py"), "utf8");
  const outcomes = await runPython(learningPython(), source, { cwd, env });
  const written = ["camera", "chunks", "dqn", "ppo", "sac", "script"];
  const untold = ["loaded", "loaded sac", "loaded dqn", "on a plain env", "bare"];
  expect(outcomes).toEqual({
    ...Object.fromEntries(written.map((name) => [name, expect.closeTo(0, 3)])),
    ...Object.fromEntries(untold.map((name) => [name, expect.stringContaining("or say normalize=False")])),
    "on a new VecNormalize": expect.stringContaining("has seen no observation"),
    denied: expect.stringContaining("normalize cannot be False"),
    elsewhere: expect.stringContaining("the benchmark in Discrete(2)"),
    stacked: expect.stringContaining("the wrapper VecFrameStack"),
    wide: expect.stringContaining("an action has 1 numbers"),
    counting: expect.stringContaining("nothing was written"),
  });
  expect(readdirSync(cwd).filter((name) => /onnx|^\./.test(name))).toEqual(
    [...written.flatMap((name) => [`${name}.onnx`, `${name}.onnx.yaml`]), "counting.onnx"].sort(),
  );
  expect(read("counting.onnx")).toBe("an earlier model");
  expect(parse(read("ppo.onnx.yaml")).normalize).toEqual({
    "observation.qvel": { mean: [expect.any(Number)], std: [expect.any(Number)], clip: 0.7 },
  });
  for (const name of ["script", "sac"])
    expect(parse(read(`${name}.onnx.yaml`)).observation).toEqual({ observation: ["qvel", "qpos"] });
});

test("the training example's export gets an official score", async () => {
  const { model, difference, episodes } = await trainReach(["--steps", "1024", "--episodes", "2"]);
  expect([difference < 1e-5, episodes]).toEqual([true, 2]);
  const receipt = await scoreOfficially(model, join(cwd, "task.yaml"));
  expect(receipt).toMatchObject({ mode: "batch", n_episodes: 2, metrics: { success_rate: 0 } });
  expect(receipt.faults ?? {}).toEqual({});
});

test("a Python policy may give PyTorch's tensors, and its generator follows the episode", async () => {
  const args = ["run", "slider.yaml", "--policy", "agent.py:Noisy", "--episodes", "2", "--workers", "1"];
  for (const command of [
    [...args, "--record", "noisy.bwr"],
    ["export", "noisy.bwr", "noisy.npz"],
  ]) {
    const { status, stderr } = await benchwright(command, { cwd, env });
    expect(status, stderr).toBe(0);
  }
  const source = `import numpy, torch
demos = numpy.load("noisy.npz")
draws = [torch.rand(1, generator=generator) for episode, steps in enumerate(demos["episode_lengths"])
         for generator in [torch.Generator().manual_seed(episode)] * steps]
expected = (torch.stack(draws) * 20 - torch.tensor(demos["observations/qvel"]).float()).clamp(-5, 20)
print(json.dumps([demos["actions"].tolist(), expected.tolist()]))`;
  const [actions, expected] = await runPython(learningPython(), source, { cwd });
  expect(actions).toEqual(expected);
});
