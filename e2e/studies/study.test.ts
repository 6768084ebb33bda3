import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STUDY, STUDY_FILES } from "../../src/studies/testing/lab.ts";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import { killAfter, storedIn } from "../support/kill.ts";

const textsIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => name !== ".episodes")
      .map((name) => [name, readFileSync(join(folder, name), "utf8")]),
  );

test("a study that is killed five times ends with the files of one that was not", async () => {
  const cwd = scratchFolder({ ...STUDY_FILES, "study.yaml": STUDY.replace("n_episodes: 4", "n_episodes: 10") });
  const args = (out: string) => ["study", "study.yaml", "--out", out, "--json"];
  const whole = benchwright([...args("whole"), "--workers", "1"], { cwd });
  const store = join(cwd, "killed/.episodes");
  for (let kill = 0; kill < 5; kill++) await killAfter(storedIn(store) + 25, store, args("killed"), { cwd });
  writeFileSync(join(cwd, `killed/.benchwright-${crypto.randomUUID()}`), "policy,benchmark,env_config,env");
  const { played, reused } = (await benchwright(args("killed"), { cwd })).json();
  expect([(await whole).json().played, played + reused]).toEqual([270, 270]);
  expect(reused).toBeGreaterThanOrEqual(120);

  const files = textsIn(join(cwd, "killed"));
  expect(files).toEqual(textsIn(join(cwd, "whole")));
  expect(Object.keys(files)).toEqual(["episodes.csv", "report.html", "summary.csv", "table.md", "table.tex"]);
  expect(files["report.html"]).toContain('<img src="data:image/png;base64,');
  expect(files["report.html"]).toContain("<q>Push the puck.</q>");

  writeFileSync(join(cwd, "whole/table.tex"), "My own table");
  expect((await benchwright(args("whole"), { cwd })).json()).toMatchObject({ code: "file-exists" });
  const [cut, kept] = readdirSync(store, { recursive: true })
    .filter((name) => name.includes("picture-"))
    .map((name) => join(store, name));
  writeFileSync(cut, '{"source":"data:ima');
  const drawnAt = statSync(kept).mtimeMs;
  expect((await benchwright(args("killed"), { cwd })).json()).toMatchObject({ played: 0 });
  expect(statSync(kept).mtimeMs).toBe(drawnAt);
  expect(textsIn(join(cwd, "killed"))).toEqual(files);
});

test("a run that is killed goes on to the same recording, and leaves nothing behind", async () => {
  const cwd = scratchFolder(STUDY_FILES);
  const env = { BENCHWRIGHT_HOME: scratchFolder() };
  const store = join(env.BENCHWRIGHT_HOME, "unfinished-runs");
  const args = (file: string) => ["run", "rails.yaml", "--policy", "push.js", "--episodes", "60", "--record", file];
  await killAfter(10, store, args("resumed.bwr"), { cwd, env });
  const [resumed] = await Promise.all([
    benchwright(args("resumed.bwr"), { cwd, env }),
    benchwright(args("whole.bwr"), { cwd }),
  ]);
  expect(resumed.stderr).toMatch(/^Resuming after \d+ episodes/);
  expect(readFileSync(join(cwd, "resumed.bwr")).equals(readFileSync(join(cwd, "whole.bwr")))).toBe(true);
  expect(readdirSync(store)).toEqual([]);
});

const template = (name: string) => readFileSync(join(PROJECT, "templates/typescript", name), "utf8");
const STATEFUL = `import { EvalResult } from "benchwright";
import { Corridor } from "./adapter.ts";
export class Counting extends Corridor {
  steps = 0;
  step(action) { this.steps++; return super.step(action); }
  metrics(episodes) { return new EvalResult({ metrics: { ...super.metrics(episodes).metrics, steps: this.steps } }); }
}`;

test("run, --record, replay, compare and a study take an adapter", async () => {
  const cwd = scratchFolder({
    "lab/adapter.ts": template("adapter.ts"),
    "lab/policy.ts": template("policy.ts"),
    "lab/counting.ts": STATEFUL,
    "lab/study.yaml": `benchmarks: [{ benchmark: "adapter.ts:Corridor", sweep: { length: [4, 8] } }]
policies: { ours: policy.ts }
n_episodes: 10`,
  });
  const json = async (line: string) => (await benchwright([...line.split(" "), "--json"], { cwd })).json();
  const [ours, idle, study, stateful] = await Promise.all([
    json("run lab/adapter.ts:Corridor --policy lab/policy.ts --record ours.bwr --workers 2"),
    json("run lab/adapter.ts:Corridor --policy zero --output idle.json"),
    json("study lab/study.yaml --out out"),
    json("run lab/counting.ts:Counting --workers 2"),
  ]);
  expect(ours).toMatchObject({ engine: "adapter", success_rate: 1, safety_factors: { collision_rate: 1 } });
  expect([ours.metrics.episode_length, idle.metrics.episode_length]).toEqual([ours.avg_steps, 100]);
  expect(study.played).toBe(20);
  const hashes = readFileSync(join(cwd, "out/episodes.csv"), "utf8").match(/[\da-f]{64}/g);
  expect(hashes?.slice(0, 10)).toEqual(ours.episodes.map(({ state_hash }) => state_hash));
  expect(stateful.message).toContain("depend on more than the episodes");

  const [compared, replayed, unnamed] = await Promise.all([
    json("compare idle.json ours.bwr"),
    json("replay ours.bwr --adapter lab/adapter.ts:Corridor"),
    json("replay ours.bwr"),
  ]);
  expect([compared.success.only_b, replayed.matches, unnamed.code]).toEqual([10, true, "wrong-kind"]);
});
