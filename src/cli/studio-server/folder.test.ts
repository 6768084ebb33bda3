import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { linearModel } from "../../policy/testing/onnx-model.ts";
import { Folder } from "./folder.ts";

/** A number stands for a file of that many MiB. */
function folderOf(files) {
  const root = mkdtempSync(join(tmpdir(), "benchwright-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "number" ? "" : content, { mode: 0o700 });
    if (typeof content === "number") truncateSync(join(root, path), content * 2 ** 20);
  }
  return new Folder(root);
}

async function listed(folder: Folder) {
  const { files, unlisted } = await folder.list();
  return [files.map(([path]) => path).sort(), unlisted];
}

test("every kind of file is listed, but large ones only where a benchmark or a model may need them", async () => {
  const folder = folderOf({
    LICENSE: "MIT",
    "net/a.onnx": linearModel([[1]], "fc.weight"),
    "net/broken.onnx": "not a model",
    "net/fc.weight": 17,
    "net/outward.onnx": linearModel([[1]], "../train.log"),
    "scan.stl": 17,
    "train.log": 17,
  });
  const shown = ["LICENSE", "net/a.onnx", "net/broken.onnx", "net/fc.weight", "net/outward.onnx"];
  expect(await listed(folder)).toEqual([[...shown, "scan.stl"], 1]);
  folder.move("scan.stl", "scan.stl.bak");
  folder.write("video.mp4", new Uint8Array(17 * 2 ** 20), undefined);
  expect(await listed(folder)).toEqual([[...shown, "scan.stl.bak", "video.mp4"], 1]);
  expect(() => folder.write("train.log", new Uint8Array(), undefined)).toThrow("changed on disk");
});

test("a folder of very many logs still opens", async () => {
  const logs = Object.fromEntries(Array.from({ length: 1010 }, (_, run) => [`logs/${run}.log`, ""]));
  const [paths, unlisted] = await listed(folderOf({ ...logs, LICENSE: "", "z/spec.yaml": "" }));
  expect([paths.length, unlisted]).toEqual([1001, 11]);
  expect(paths).toEqual(expect.arrayContaining(["LICENSE", "z/spec.yaml"]));
});

test("a rename takes along what the studio does not show, keeps the file itself, and replaces nothing", () => {
  const folder = folderOf({ "a/b/train.py": "x", "a/b/.gitignore": "y", "a/b/model.pt": 17, "big.log": 17 });
  const { ino } = statSync(join(folder.root, "a/b/train.py"));
  folder.move("a/b", "c/d");
  folder.move("c/d/train.py", "c/d/train.py.bak");
  expect(readdirSync(folder.root).sort()).toEqual(["big.log", "c"]);
  expect(readdirSync(join(folder.root, "c/d")).sort()).toEqual([".gitignore", "model.pt", "train.py.bak"]);
  expect(statSync(join(folder.root, "c/d/train.py.bak")).ino).toBe(ino);

  expect(() => folder.move("c/d/train.py.bak", "big.log")).toThrow("already exists");
  expect(() => folder.move("c", "../c")).toThrow("not a path inside");
  expect(() => folder.move("c/d/.gitignore", "shown")).toThrow("not a path inside");
  expect(() => folder.move("gone", "here")).toThrow("no longer");
  expect(readFileSync(join(folder.root, "c/d/train.py.bak"), "utf8")).toBe("x");
});
