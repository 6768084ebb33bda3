import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, PROJECT, scratchFolder } from "./cli.ts";
import { serve } from "./evaluator.ts";
import { execute, learningPython, PYTHON_PACKAGE } from "./python.ts";

export const TRAINING = join(PROJECT, "examples/training");

/** Runs the example of docs/training.md in a new folder. */
export async function trainReach(args: string[]) {
  const cwd = scratchFolder();
  const env = { PYTHONPATH: PYTHON_PACKAGE, BENCHWRIGHT_BIN: CLI, BENCHWRIGHT_HOME: cwd, OMP_NUM_THREADS: "1" };
  const { stdout } = await execute(learningPython(), ["-B", join(TRAINING, "train_reach.py"), ...args], { cwd, env });
  const [difference, successes, episodes] = (/within (\S+) of.*in (\d+) of (\d+)/s.exec(stdout) ?? [])
    .slice(1)
    .map(Number);
  return { model: join(cwd, "reach.onnx"), difference, successes, episodes };
}

/** The receipt that a new evaluator gives for a model on `reach`. */
export async function scoreOfficially(model: string, task: string) {
  const served = await serve(["reach"]);
  try {
    const { status, stderr } = await served.cli(["submit", task, "--policy", model, "--receipt", "receipt.json"]);
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(readFileSync(join(served.folder, "receipt.json"), "utf8"));
  } finally {
    await served.stop();
  }
}
