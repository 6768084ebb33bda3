import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { STUDY_FILES } from "../../src/studies/testing/lab.ts";
import { benchwright, SHARED, scratchFolder } from "../support/cli.ts";
import { fullPython } from "../support/python.ts";
import { startRedis, startWorker } from "../support/queue.ts";

test("a queue's workers give the files that threads give", async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const worker = await startWorker(redis.url);
  onTestFinished(async () => void (await worker.stop("SIGTERM")));
  const cwd = scratchFolder(STUDY_FILES);
  await Promise.all([
    benchwright(["study", "study.yaml", "--out", "queued", "--queue", redis.url], { cwd }),
    benchwright(["study", "study.yaml", "--out", "local"], { cwd }),
  ]);
  expect(worker.episodes()).toBe(108);
  for (const file of ["episodes.csv", "report.html"])
    expect(readFileSync(join(cwd, "queued", file), "utf8")).toBe(readFileSync(join(cwd, "local", file), "utf8"));
});

test("a Python class plays again unless told to resume, and a Gymnasium env has no rate of success", async () => {
  const cwd = scratchFolder({
    "lab/slider.yaml": STUDY_FILES["slider.yaml"],
    "lab/slider.xml": STUDY_FILES["slider.xml"],
    "lab/mine.py": "class Policy:\n    def act(self, observation):\n        return [1]\n",
    "lab/study.yaml":
      "benchmarks: [slider.yaml, gymnasium:CartPole-v1]\npolicies: { mine: mine.py:Policy, noise: random }\nn_episodes: 3",
  });
  const env = { BENCHWRIGHT_PYTHON: await fullPython() };
  const study = async (...flags: string[]) =>
    (await benchwright(["study", "lab/study.yaml", "--out", "out", "--json", ...flags], { cwd, env })).json();
  const [first, again, resumed] = [await study(), await study(), await study("--resume")];
  expect([first.played, again.played, resumed.played]).toEqual([12, 6, 0]);
  expect(resumed.rows).toEqual(first.rows);
  expect(first.rows[1]).toMatchObject({ benchmark: "CartPole-v1", metric: "episode_reward" });
  expect(readFileSync(join(cwd, "out/summary.csv"), "utf8")).toMatch(/^mine,CartPole-v1,".*",3,,,,,\d/m);
});

test("an episode in which Python was killed is played again on resuming", async () => {
  const cwd = scratchFolder({
    ...STUDY_FILES,
    "mine.py": `import os
class Policy:
    def act(self, observation):
        if not os.path.exists("killed"):
            open("killed", "w").close()
            os.kill(os.getpid(), 9)
        return [9]
`,
    "study.yaml": "benchmarks: [slider.yaml]\npolicies: { mine: mine.py:Policy }\nn_episodes: 3",
  });
  const env = { BENCHWRIGHT_PYTHON: await fullPython() };
  const study = async (...flags: string[]) =>
    (await benchwright(["study", "study.yaml", "--out", "out", "--json", ...flags], { cwd, env })).json();
  expect((await study()).rows[0].cells).toMatchObject([{ n_faults: 1 }]);
  for (const played of [1, 0])
    expect(await study("--resume", "--workers", "2")).toMatchObject({
      played,
      rows: [{ cells: [{ value: 1, n_faults: 0 }] }],
    });
});

test("a suite of robosuite's, Meta-World's and our own tasks plays each as it is, and its recording needs no pack", async () => {
  const cwd = scratchFolder({
    "paper.yaml": `benchmarks:
  a: { benchmark: robosuite/Lift, env_config: { max_steps: 5 } }
  b: metaworld/reach-v3
  c: reach`,
  });
  const env = { BENCHWRIGHT_HOME: scratchFolder() };
  const json = async (line: string, given: object = env) =>
    (await benchwright([...line.split(" "), "--json"], { cwd, env: given })).json();
  await Promise.all([
    json(`assets add robosuite --from ${SHARED}/libero/robosuite.zip`),
    json(`assets add metaworld --from ${SHARED}/metaworld/assets`),
  ]);
  const [suite, ...alone] = await Promise.all(
    [
      "paper.yaml --record paper.bwr --workers 2",
      'robosuite/Lift --env-config {"max_steps":5}',
      "metaworld/reach-v3",
      "reach",
    ].map((what) => json(`run ${what} --policy random --episodes 1`)),
  );
  expect(suite.episodes.map(({ benchmark, state_hash }) => [benchmark, state_hash])).toEqual(
    alone.map(({ episodes }, place) => [`paper/${"abc"[place]}`, episodes[0].state_hash]),
  );
  expect(await json("replay paper.bwr", {})).toMatchObject({ matches: true });
});
