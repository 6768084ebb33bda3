import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { serve } from "../support/evaluator.ts";
import { barePython } from "../support/python.ts";

const FILES = {
  "adapter.py": `import importlib, json
from ale_gym.adapter import EnvAdapter
import engine
importlib.import_module("plugin")

class Sim(EnvAdapter):
    data_files = ["scenes"]
    def run_batch_eval(self, submission_dir):
        from world.parts import scoring
`,
  "plugin.py": "",
  "world/parts/scoring.py": "from ..rules import LIMIT",
  "world/rules.py": "LIMIT = 1",
  "scenes/room/walls.xml": "<walls/>",
  "libraries/engine.py": "",
  "libraries/engine-1.dist-info/METADATA": "Version: 1",
  "libraries/engine-1.dist-info/RECORD": "engine.py,,",
  "policy.py": "",
};

test("a Python adapter's digest covers what it imports, even late, and its data; not its place or neighbours", async () => {
  const covered = ["plugin.py", "world/rules.py", "scenes/room/walls.xml", "libraries/engine-1.dist-info/METADATA"];
  async function digestWith(edited: string) {
    const folder = scratchFolder({ ...FILES, [edited]: `${FILES[edited]}\n` });
    const env = { BENCHWRIGHT_PYTHON: barePython(), PYTHONPATH: join(folder, "libraries") };
    const served = await serve(["--adapter", "adapter.py:Sim"], { folder, env });
    try {
      return (await served.harness.listBenchmarks({})).benchmarks[0].digest;
    } finally {
      await served.stop();
    }
  }
  const digests = await Promise.all(["policy.py", "unused.py", ...covered].map(digestWith));
  expect(digests[0]).toBe(digests[1]);
  expect(new Set(digests).size).toBe(1 + covered.length);
});
