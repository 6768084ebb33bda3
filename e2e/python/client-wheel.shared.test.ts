import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PROJECT, scratchFolder } from "../support/cli.ts";
import { execute, fullPython, PYTHON_PACKAGE, runPython } from "../support/python.ts";

test("in a new virtual environment outside the checkout, the wheel alone runs Gymnasium, scores and commands", async () => {
  const cwd = scratchFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(join(PROJECT, "examples/find-green"), cwd, { recursive: true });
  const [{ stdout: wheel }] = await Promise.all([
    execute(fullPython(), ["-B", join(PYTHON_PACKAGE, "core_wheel.py"), cwd]),
    // Gymnasium and pip come from the interpreter's own packages, so that no index is needed.
    execute(fullPython(), ["-m", "venv", "--system-site-packages", "--without-pip", "venv"], { cwd }),
  ]);
  const python = join(cwd, "venv/bin/python");
  await execute(python, ["-m", "pip", "install", "--no-index", "--no-compile", `${wheel.trim()}[gymnasium]`], { cwd });

  const [path, node] = [join(cwd, "path"), join(cwd, "path/node")];
  mkdirSync(path);
  const options = { cwd, env: { PATH: path, PYTHONPATH: "", BENCHWRIGHT_BIN: "", BENCHWRIGHT_HOME: cwd } };
  const make = 'import gymnasium\nenv = gymnasium.make("ale_gym:benchwright/any", benchmark="find-green.yaml")\n';
  await expect(runPython(python, make, options)).rejects.toThrow(
    /needs Node.js 20.19 .* none on PATH.*ale-gym\[node\]/,
  );
  writeFileSync(node, "#!/bin/sh\necho v18.20.4\n", { mode: 0o755 });
  await expect(runPython(python, make, options)).rejects.toThrow("node is version 18.20");

  rmSync(node);
  symlinkSync(process.execPath, node);
  const source = `${make}import ale_gym, ale_gym._command
env.reset(seed=0)
image = env.step(env.action_space.sample())[0]["image"]
scored = ale_gym.evaluate(None, lambda observation: [0, 0], "find-green.yaml", n_episodes=1)
print(json.dumps([image.shape, str(image.dtype), int(image.max()) > 100, scored.n_episodes, ale_gym._command.find_command()]))`;
  const run = "run find-green.yaml --policy policy.onnx --episodes 1 --json".split(" ");
  const [played, { stdout }] = await Promise.all([
    runPython(python, source, options),
    execute(join(cwd, "venv/bin/benchwright"), run, options),
  ]);
  expect(played).toEqual([[48, 48, 3], "uint8", true, 1, [node, expect.stringMatching(/venv.*ale_gym\/_core/)]]);
  expect(JSON.parse(stdout).success_rate).toBe(1);
});
