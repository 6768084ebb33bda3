import { expect, test } from "vitest";
import { textFiles } from "../../files/file-source.ts";
import { bundledFolder } from "../gallery/bundled-benchmarks.ts";
import { firstToOpen } from "./add-files.ts";
import { asMissingFiles } from "./missing-files.ts";
import { fileToOpen, packZip, unpackZip } from "./zip.ts";

const MODEL = "<mujoco><worldbody/></mujoco>";
const PRESENT = textFiles({ "gem/gem.xml": MODEL, "gem/assets/old.obj": "old", "other/notes.md": "" });
const MISSING = ["gem/assets/a.obj", "gem/assets/wood/b.png", "gem/scene.xml", "../outside/c.obj"];

test.each([
  [["a.obj", "b.png", "a.mtl"], undefined, ["gem/assets/a.obj", "gem/assets/wood/b.png", "gem/assets/a.mtl"]],
  [["a.obj"], "gem", ["gem/assets/a.obj"]],
  [["a.obj"], "other", undefined],
  [["c.obj"], undefined, undefined],
  [
    ["assets/a.obj", "assets/wood/b.png", "assets/LICENSE"],
    undefined,
    ["gem/assets/a.obj", "gem/assets/wood/b.png", "gem/assets/LICENSE"],
  ],
  [["assets (1)/a.obj", "assets (1)/x.obj"], "gem", ["gem/assets/a.obj", "gem/assets/x.obj"]],
  [["assets/a.obj", "assets/old.obj"], undefined, undefined],
  [["new/robot.xml", "new/assets/a.obj"], undefined, undefined],
  [["scene.xml"], undefined, ["gem/scene.xml"]],
])("%j dropped on %s go to %j", (paths, folder, places) => {
  const files = textFiles(Object.fromEntries(paths.map((path) => [path, path.endsWith(".xml") ? MODEL : path])));
  const placed = asMissingFiles(PRESENT, MISSING, files, folder);
  expect(placed && [...placed.keys()]).toEqual(places);
});

test("a zip opens what its sender had open, or else their work, and the sample last", () => {
  const sample = [...bundledFolder("benchmarks/drawer-open")].map(([path, bytes]) => [`drawer-open/${path}`, bytes]);
  const files = new Map([
    ...sample,
    ...textFiles({ "my-long-benchmark/my-long-benchmark.yaml": "max_steps: 1", "tödo.md": "" }),
  ]);
  const opened = (zip) => firstToOpen({ files: unpackZip("a.zip", zip), open: fileToOpen(zip) });
  expect(opened(packZip(files, "tödo.md"))).toBe("tödo.md");
  expect(opened(packZip(files))).toBe("my-long-benchmark/my-long-benchmark.yaml");
  expect(opened(packZip(files, "drawer-open/drawer-open.yaml"))).toBe("my-long-benchmark/my-long-benchmark.yaml");
  expect(opened(packZip(new Map(sample)))).toBe("drawer-open/drawer-open.yaml");
});
