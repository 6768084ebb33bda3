import { execFile, execFileSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { PROJECT } from "./cli.ts";

export const PYTHON_PACKAGE = join(PROJECT, "src/python");

function interpreter(...kind: string[]) {
  return join(execFileSync(join(PROJECT, ".ci/python-env"), kind, { encoding: "utf8" }).trim(), "python3");
}

/** A current Python, with NumPy, Gymnasium and pip. */
export const fullPython = () => interpreter();
/** Python 3.8 with no package at all. */
export const barePython = () => interpreter("bare");
/** PyTorch for the CPU, with LeRobot, robomimic, Stable-Baselines3, ONNX, ManiSkill, Gymnasium-Robotics and dm_control. */
export const learningPython = () => interpreter("learning");

/** Runs a program to its end, and rejects with all that it printed if it fails. */
export async function execute(program: string, args: string[], { cwd = PROJECT, env = {} } = {}) {
  try {
    return await promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 28 });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** Runs `source`, which ends by printing one line of JSON. */
export async function runPython(python: string, source: string, { cwd = PROJECT, env = {} } = {}) {
  const options = { cwd, env: { PYTHONPATH: PYTHON_PACKAGE, ...env } };
  const { stdout } = await execute(python, ["-B", "-c", `import json\n${source}`], options);
  return JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
}
