import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { linearModel } from "../../policy/testing/onnx-model.ts";
import { Folder } from "./folder.ts";

test("the studio sees the weights that a model names, whatever they are called, and no other stray file", async () => {
  const root = mkdtempSync(join(tmpdir(), "benchwright-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "net"));
  const files = {
    "net/a.onnx": linearModel([[1]], "fc.weight"),
    "net/fc.weight": "four",
    "net/renamed.onnx": linearModel([[1]], "old.onnx.data"),
    "net/renamed.onnx.data": "four",
    "net/broken.onnx": "not a model",
    "net/outward.onnx": linearModel([[1]], "../train.log"),
    "train.log": "left alone",
  };
  for (const [path, content] of Object.entries(files)) writeFileSync(join(root, path), content);
  const folder = new Folder(root);
  expect((await folder.list()).map(([path]) => path).sort()).toEqual(Object.keys(files).slice(0, -1).sort());
  expect(String(folder.read("net/fc.weight").bytes)).toBe("four");
  expect(() => folder.read("train.log")).toThrow("cannot be saved");
  folder.write("b.onnx", linearModel([[1]], "b.pb"), undefined);
  folder.write("b.pb", new Uint8Array(4), undefined);
  expect(folder.read("b.pb").bytes).toHaveLength(4);
});
