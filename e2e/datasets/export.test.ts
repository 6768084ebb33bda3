import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.ts";
import { until } from "../support/evaluator.ts";
import { recordSeen } from "./seen.ts";

const { cwd, cli } = await recordSeen(20, {
  "theirs.hdf5": "\x89HDF\r\n",
  "theirs.mp4": "....ftypisom",
  "full/notes.txt": "mine",
});
const listing = () => readdirSync(cwd, { recursive: true }).sort();

test("an export replaces an earlier one, and nothing else", async () => {
  expect((await cli("export seen.bwr demos.h5")).json()).toMatchObject({ format: "robomimic", n_episodes: 20 });
  writeFileSync(join(cwd, "cut.bwr"), readFileSync(join(cwd, "seen.bwr")).subarray(0, 5000));
  const before = listing();
  const lines = [
    "seen.bwr demos.h5 --failed",
    "seen.bwr theirs.hdf5",
    "seen.bwr theirs.mp4",
    "seen.bwr full",
    "seen.bwr seen.bwr --format npz",
    "cut.bwr a.npz",
    "seen.bwr a.npz --format mp4",
  ];
  const [again, ...refused] = await Promise.all(lines.map(async (line) => (await cli(`export ${line}`)).json()));
  expect(again.n_episodes).toBeLessThan(20);
  expect(refused.map(({ code }) => code)).toEqual([...Array(4).fill("file-exists"), "bad-recording", "usage"]);
  expect(listing()).toEqual(before);
});

test("without ffmpeg it says how to get it, and leaves nothing", async () => {
  mkdirSync(join(cwd, "empty"));
  const before = listing();
  const { code, message } = (await cli("export seen.bwr empty", { PATH: "" })).json();
  expect([code, message]).toEqual(["missing-runtime", expect.stringContaining("apt install ffmpeg")]);
  expect(listing()).toEqual(before);
});

test("an interrupted export leaves the earlier one whole, and no draft", async () => {
  await cli("export seen.bwr kept.npz");
  const before = [listing(), readFileSync(join(cwd, "kept.npz"))];
  const child = spawn(process.execPath, [CLI, ..."export seen.bwr kept.npz --camera side --size 1024".split(" ")], {
    cwd,
  });
  await until(() => listing().some((name) => /^\.benchwright-.*\.npy$/.test(name)), 10);
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
  expect([listing(), readFileSync(join(cwd, "kept.npz"))]).toEqual(before);
});
