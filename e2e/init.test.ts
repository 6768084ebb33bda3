import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HERON } from "../src/robots/testing/user-arms.ts";
import { benchwright, scratchFolder } from "./support/cli.ts";

async function scaffold(...args: string[]) {
  const cwd = scratchFolder();
  expect((await benchwright(["init", ...args], { cwd })).status).toBe(0);
  return {
    cwd,
    edit(path: string, from: string | RegExp, to: string) {
      const text = readFileSync(join(cwd, path), "utf8");
      expect(text).toMatch(from);
      writeFileSync(join(cwd, path), text.replace(from, to));
    },
    async problems() {
      const { files } = (await benchwright(["lint", ".", "--json"], { cwd })).json();
      return files.flatMap(({ file, diagnostics }) => diagnostics.map(({ code }) => `${file} ${code}`));
    },
  };
}

test("init benchmark writes one that lints clean, measures something and is solved by its policy", async () => {
  const { cwd, problems } = await scaffold("benchmark");
  const [linted, checked, run] = await Promise.all([
    problems(),
    benchwright(["check", "benchmark.yaml", "--quick", "--json"], { cwd }),
    benchwright(["run", "benchmark.yaml", "--policy", "policy.ts", "--episodes", "3", "--workers", "1", "--json"], {
      cwd,
    }),
  ]);
  expect([linted, checked.json().files[0].diagnostics]).toEqual([[], []]);
  expect(run.json()).toMatchObject({ success_rate: 1, safety_factors: { collision_rate: 1 } });
});

test("init overwrites nothing", async () => {
  const cwd = scratchFolder({ "scene.xml": "mine" });
  expect((await benchwright(["init", "benchmark", "--json"], { cwd })).json().code).toBe("file-exists");
  expect([readdirSync(cwd), readFileSync(join(cwd, "scene.xml"), "utf8")]).toEqual([["scene.xml"], "mine"]);
});

test("a declarative evaluator lints clean", async () => {
  expect(await (await scaffold("evaluator", "--kind", "declarative")).problems()).toEqual([]);
});

test("lint finds each departure from the checklist", async () => {
  const { cwd, edit, problems } = await scaffold("evaluator", "--kind", "typescript");
  expect(await problems()).toEqual([]);

  edit("adapter.ts", ", worst: 1 }", " }");
  edit("adapter.ts", /collision_rate: mean.*/, "");
  edit("adapter.ts", "x: [this.x]", "x: [this.x + Math.random()]");
  edit("adapter.ts", /this\.goal = .*/, "this.goal = Number(seed);");
  edit("metrics/README.md", "| 0.2 ", "| 25% ");
  edit("metrics/README.md", "| lower ", "| higher ");
  edit("metrics/README.md", "| `success_rate`", "| `sucess_rate`");
  edit("Dockerfile", /node:\S+/, "node:latest");
  edit("Dockerfile", /USER .*\n([\s\S]*)VOLUME .*\n/, "$1");
  edit("Dockerfile", '["node"', '["npx"');
  edit("Dockerfile", "adapter.ts:", "/evaluator/adapter.ts:");
  writeFileSync(join(cwd, "renamed.yaml"), "benchmark: Hallway\nn_episodes: 1\n");
  edit("task.yaml", "length: 4", "length: 40");
  expect(await problems()).toEqual([
    ...["missing-metric", "nondeterministic", "seed-leak", "missing-worst", "missing-metric"].map(
      (code) => `adapter.ts ${code}`,
    ),
    ...["unknown-metric", "direction", "limit", "missing-metric"].map((code) => `metrics/README.md readme-${code}`),
    "renamed.yaml unknown-benchmark",
    "task.yaml illegal-value",
    ...["unpinned-image", "root-user", "missing-volume", "needs-network"].map((code) => `Dockerfile ${code}`),
  ]);
  const { status, stdout } = await benchwright(["lint", ".", "--format", "github"], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^::error file=metrics\/README.md,line=21,.*limit 0.2/m)]);

  edit("adapter.ts", "runBatchEval", "other");
  rmSync(join(cwd, "Dockerfile"));
  expect(await problems()).toEqual(
    expect.arrayContaining(["metrics/README.md missing-method", "Dockerfile missing-file"]),
  );
  edit("adapter.ts", "range: [2, 8]", "range: [8, 2]");
  expect(await problems()).toContain("adapter.ts bad-manifest");
  edit("adapter.ts", "override metrics", "aggregate");
  expect(await problems()).toContain("adapter.ts adapter-error");
});

test("init robot drafts a file with which a bundled benchmark runs, and whose recording needs it no more", async () => {
  const { "heron/heron.robot.yaml": _, ...model } = HERON;
  const cwd = scratchFolder(model);
  expect((await benchwright(["init", "robot", "heron/heron.xml"], { cwd })).status).toBe(0);
  const flags = ["--robot", "heron.robot.yaml", "--episodes", "1", "--workers", "1", "--record", "run.bwr", "--json"];
  const result = (await benchwright(["run", "reach", ...flags], { cwd })).json();
  expect(result).toMatchObject({ env_config: { robot: "heron.robot.yaml" }, success_rate: 1 });
  rmSync(join(cwd, "heron"), { recursive: true });
  expect((await benchwright(["replay", "run.bwr"], { cwd })).status).toBe(0);
});
