import { execFile } from "node:child_process";
import { once } from "node:events";
import { linkSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { zipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { SLIDER_SCENE, SLIDER_SPEC } from "../src/runs/testing/slider.ts";
import { benchwright, CLI, scratchFolder } from "./support/cli.ts";

const FILES = {
  "slider.yaml": SLIDER_SPEC,
  "slider.xml": SLIDER_SCENE,
  "push.ts": 'import earlier from "./earlier.json";\nexport const act = () => [earlier.force];',
  "earlier.json": '{"engine": "any", "episodes": [], "force": 10}',
  "task.json": '{"benchmark": "slider.yaml", "n_episodes": 1}',
  "notes.csv": "benchmark,remark\n",
  "weights.npz": zipSync({ "w.npy": new Uint8Array(4) }),
  "__init__.py": "",
  "blank.tmp": "",
};
const RUN = "run slider.yaml --policy push.ts --episodes 1 --workers 1";
const contents = (folder) => Object.keys(FILES).map((name) => [name, readFileSync(join(folder, name), "latin1")]);

const guarded = scratchFolder(FILES);
symlinkSync("slider.xml", join(guarded, "link.json"));
symlinkSync("new.json", join(guarded, "dangling.csv"));
symlinkSync(".", join(guarded, "here"));
linkSync(join(guarded, "earlier.json"), join(guarded, "twin.json"));
const [before, names] = [contents(guarded), readdirSync(guarded)];

// Any call to it fails in another way, so a refusal came before the first.
const host = createServer((_, response) => response.writeHead(500).end()).listen(0, "127.0.0.1");
await once(host, "listening");
afterAll(() => void host.close());

test.each([
  [`${RUN} --output slider.yaml`, "would replace an input of this command, slider.yaml"],
  [`${RUN} --csv link.json`, "would replace an input of this command, slider.xml"],
  [`${RUN} --output twin.json`, "would replace an input of this command, earlier.json"],
  [`${RUN} --output new.json --record here/new.json`, "would replace another output of this command, new.json"],
  [`${RUN} --output new.json --csv dangling.csv`, "would replace another output"],
  [`${RUN} --output task.json`, "is not an earlier result"],
  [`${RUN} --output __init__.py`, "is not an earlier result"],
  [`${RUN} --csv notes.csv`, "is not an earlier table of episodes"],
  [`${RUN} --record weights.npz`, "is not an earlier recording"],
  ["submit task.json --policy push.ts --receipt push.ts", "is not an earlier receipt"],
  ["attempts show 1 --receipt new.json --audit new.json", "would replace another output"],
  ["attempts show 1 --audit earlier.json", "is not an earlier audit bundle"],
  ["challenge leaderboard cup --csv notes.csv", "is not an earlier leaderboard"],
])("%s is refused, and nothing changes", async (line, message) => {
  const evaluator = line.startsWith("run") ? [] : ["--evaluator", `http://127.0.0.1:${host.address().port}`];
  const { status, json } = await benchwright([...line.split(" "), ...evaluator, "--json"], { cwd: guarded });
  expect([status, json()]).toMatchObject([1, { code: "file-exists", message: expect.stringContaining(message) }]);
  expect([contents(guarded), readdirSync(guarded)]).toEqual([before, names]);
});

test("an earlier output of the same kind is replaced, through a link too, and so is an empty file", async () => {
  const cwd = scratchFolder(FILES);
  const cli = (line) => benchwright(line.split(" "), { cwd });
  symlinkSync("blank.tmp", join(cwd, "latest.json"));
  for (const seed of [1, 2]) {
    expect((await cli(`${RUN} --seed ${seed} --output latest.json --csv out/a.csv --record a.bwr`)).stderr).toBe("");
    expect((await cli("export a.bwr demos.npz")).stderr).toBe("");
  }
  expect(JSON.parse(readFileSync(join(cwd, "blank.tmp"), "utf8")).episodes[0].seed).toBe(2);
  expect(lstatSync(join(cwd, "latest.json")).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(cwd, "out/a.csv"), "utf8")).toContain("slider,push.ts,0,2,");
  expect((await cli("export a.bwr weights.npz")).stderr).toContain("is not an earlier export");
});

test("a write that fails costs neither the other outputs, the printed result nor the older file", async () => {
  const cwd = scratchFolder(FILES);
  const line = `${RUN} --output earlier.json --csv a.csv --json`.replace("push.ts", "zero").replace("s 1", "s 6");
  // Four blocks are room for the table but not for the result.
  const limited = ["-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, CLI, ...line.split(" ")];
  const [error, stdout] = await new Promise<unknown[]>((resolve) =>
    execFile("sh", limited, { cwd }, (...all) => resolve(all)),
  );
  expect(error).toMatchObject({ code: 1 });
  expect(JSON.parse(String(stdout))).toMatchObject({
    code: "unwritable-file",
    message: expect.stringContaining("Cannot write earlier.json"),
    result: { n_episodes: 6 },
  });
  expect(readFileSync(join(cwd, "a.csv"), "utf8").trim().split("\n")).toHaveLength(7);
  expect([contents(cwd), readdirSync(cwd).sort()]).toEqual([before, [...Object.keys(FILES), "a.csv"].sort()]);
});
