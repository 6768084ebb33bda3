import { mkdtempSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openStoredRun, readTrace } from "./episode-files.node.ts";
import { openUnfinishedRun } from "./unfinished-runs.node.ts";

const metrics = { a: Number.NaN, b: -0, c: -Infinity };
const outcome = { steps: 1, success: false, failure: false, cumulative_reward: 0.1, state_hash: "", metrics };
const stored = (episode: number, trace?: { actions: Float64Array }) => ({
  scenario: 0,
  episode,
  seed: episode,
  result: { outcome: { episode, ...outcome }, trace },
});
const newFolder = () => mkdtempSync(join(tmpdir(), "benchwright-"));
const episodesIn = async (folder: string) => (await openStoredRun(folder)).episodes.map(({ result }) => result.outcome);

test("a log that is cut at any byte loses only the episode that was cut, and takes more", async () => {
  const folder = newFolder();
  const log = join(folder, "episodes.log");
  const run = await openStoredRun(folder);
  run.add(stored(0));
  const first = readFileSync(log).length;
  run.add(stored(1));
  const bytes = readFileSync(log);
  for (let length = first; length <= bytes.toString().replace(/=+$/, "").length - 1; length++) {
    writeFileSync(log, bytes.subarray(0, length));
    run.add(stored(2));
    expect(await episodesIn(folder)).toEqual([0, 2].map((episode) => stored(episode).result.outcome));
  }
});

test("an episode whose trace is not whole is not there", async () => {
  const folder = newFolder();
  const trace = { actions: Float64Array.of(1, -0) };
  (await openStoredRun(folder)).add(stored(0, trace));
  expect(readTrace(folder, stored(0))).toEqual(trace);
  truncateSync(join(folder, "trace-0-0-0"), 3);
  expect(await episodesIn(folder)).toEqual([]);
});

test("a run whose home cannot be written warns once, and keeps its traces in memory", async () => {
  const file = join(newFolder(), "file");
  writeFileSync(file, "");
  vi.stubEnv("BENCHWRIGHT_HOME", file);
  const warn = vi.fn();
  const run = await openUnfinishedRun("ab", { resumes: true, warn });
  vi.unstubAllEnvs();
  await run.add(stored(0, { actions: Float64Array.of(1) }));
  expect([warn.mock.calls.length, run.traceAt(stored(0))]).toEqual([1, { actions: Float64Array.of(1) }]);
  run.finish();
});
