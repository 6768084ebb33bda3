import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline";

const INTERPRETER = "BENCHWRIGHT_ORIGINALS_PYTHON";
/** Idle threads of these libraries spin, which would count against the originals' CPU time. */
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };

/** Calls a method of the Python script. */
export type AskPython = <Answer = number>(method: string, ...args: unknown[]) => Promise<Answer>;

/** Does nothing, and says so, where no interpreter is named. */
export async function withPythonSide(
  work: (ask: AskPython) => Promise<void>,
  script = "e2e/bench/speed/python_side.py",
): Promise<void> {
  const python = process.env[INTERPRETER];
  if (!python) {
    console.log(`Not measured: set ${INTERPRETER} to a Python in which the originals are installed.`);
    return;
  }
  const PYTHONPATH = [resolve("src/python"), process.env.PYTHONPATH ?? []].flat().join(delimiter);
  const child = spawn(python, [script], {
    env: { ...process.env, ...ONE_THREAD, PYTHONPATH },
  });
  await once(child, "spawn");
  const closed = once(child, "close");
  let printed = "";
  child.stderr.on("data", (text) => {
    printed = (printed + text).slice(-4000);
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  try {
    await work(async (...call) => {
      child.stdin.write(`${JSON.stringify(call)}\n`);
      const { done, value } = await answers.next();
      if (!done) return JSON.parse(value);
      await closed;
      throw new Error(`${python} ended during ${call[0]}:\n${printed}`);
    });
  } finally {
    child.stdin.end();
  }
}
