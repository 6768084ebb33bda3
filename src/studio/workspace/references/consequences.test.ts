import { expect, test } from "vitest";
import { decodeText, encodeText, memorySource, textFiles } from "../../../files/file-source.ts";
import { readModel } from "../../../physics/model/read-model.ts";
import { descendants } from "../../../physics/model/xml.ts";
import { linearModel } from "../../../policy/testing/onnx-model.ts";
import { ancestorsOf, movedPath } from "../paths.ts";
import { brokenByDeleting, planMove } from "./consequences.ts";
import { withNeeded } from "./find-references.ts";

const TEXTS = {
  "suite.yaml": "benchmarks:\n  lift: lift/lift.yaml # the first\n",
  "study.yaml": "benchmarks: [lift, 'lift/lift.yaml']\npolicies: { a: lift/go.ts, b: py/act.py:Act }\n",
  "lift/lift.yaml":
    "\uFEFFname: scene.xml\r\nscene: scene.xml\r\nrobots: { arm: ../arm/arm.json }\r\nreference_policy: go.ts\r\n",
  "lift/scene.xml":
    '<mujoco>\r\n<compiler meshdir="assets/" texturedir=\'assets\'/><include file="parts/table.xml"/>\r\n<asset><mesh name="a>b" file="cube.obj"/><texture fileup="sky.png"/></asset></mujoco>',
  "lift/parts/table.xml": '<mujocoinclude><include file="parts/leg.xml"/></mujocoinclude>',
  "lift/parts/leg.xml": '<mujocoinclude><asset><mesh file="leg.obj"/></asset></mujocoinclude>',
  "lift/assets/cube.obj": "cube",
  "lift/assets/leg.obj": "leg",
  "lift/assets/sky.png": "sky",
  "lift/go.ts": 'import { a } from "./lib/gains";\nimport b from "./lib/gains.js";\n',
  "lift/lib/gains.ts": "",
  "lift/old.json": '{"engine": "", "digest": "", "policy": {"name": "go.ts"}, "episodes": []}',
  "arm/arm.json": '{ "model": "urdf/arm.urdf" }',
  "arm/urdf/arm.urdf":
    '<robot><link><visual><geometry><mesh filename="package://arm/meshes/a.stl"/></geometry></visual></link></robot>',
  "arm/meshes/a.stl": "a",
  "py/act.py": "import numpy\nfrom helper import gain\n",
  "py/helper.py": "",
};
const FILES = textFiles(TEXTS);

async function changedLines(from: string, to: string, files = FILES) {
  const { rewrites, broken } = await planMove(files, from, to);
  expect(broken).toEqual([]);
  return rewrites.flatMap(({ before, after }) =>
    Buffer.from(after)
      .toString()
      .split("\n")
      .filter((line) => !Buffer.from(before).toString().split("\n").includes(line)),
  );
}

test.each([
  ["lift/scene.xml", "lift/my room.xml", ['scene: "my room.xml"\r']],
  ["lift/lift.yaml", "lift/up.yaml", ["  lift: lift/up.yaml # the first", "benchmarks: [lift, 'lift/up.yaml']"]],
  ["py/act.py", "py/run.py", ["policies: { a: lift/go.ts, b: py/run.py:Act }"]],
  ["lift/go.ts", "lift/run.ts", ["policies: { a: lift/run.ts, b: py/act.py:Act }", "reference_policy: run.ts\r"]],
  ["lift/lib", "shared", ['import { a } from "../shared/gains";', 'import b from "../shared/gains.js";']],
  ["arm/urdf", "arm/model", ['{ "model": "model/arm.urdf" }']],
  ["arm/meshes", "arm/stl", [TEXTS["arm/urdf/arm.urdf"].replace("meshes", "stl")]],
  ["lift/assets", "lift/art", ['<compiler meshdir="art/" texturedir=\'art\'/><include file="parts/table.xml"/>\r']],
  ["lift/assets/leg.obj", "lift/assets/a&b.obj", [TEXTS["lift/parts/leg.xml"].replace("leg", "a&amp;b")]],
  ["suite.yaml", "old/suite.yaml.bak", []],
  ["lift/old.json", "old.json", []],
])("renaming %s to %s changes only the paths that it must", async (from, to, lines) => {
  expect(await changedLines(from, to)).toEqual(lines);
});

test("wherever any file or folder goes, the model reads the same files", async () => {
  async function assetsOf(files, scene: string) {
    const nodes = descendants(await readModel(memorySource(files), scene));
    expect(nodes.flatMap(({ warnings }) => warnings ?? [])).toEqual([]);
    return nodes.flatMap((node) => Object.values(node.files ?? {}).map(({ bytes }) => decodeText(bytes)));
  }
  const places = new Set([...FILES.keys()].flatMap((path) => [...ancestorsOf(path), path]));
  for (const from of [...places].filter((path) => !path.startsWith("py/")))
    for (const to of [`far/away/${from}`, `moved-${from.split("/").at(-1)}`]) {
      const { rewrites, broken } = await planMove(FILES, from, to);
      expect(broken, `${from} to ${to}`).toEqual([]);
      const edited = [...FILES, ...rewrites.map(({ path, after }) => [path, after])];
      const files = new Map(edited.map(([path, bytes]) => [movedPath(path, from, to), bytes]));
      expect(await assetsOf(files, movedPath("lift/scene.xml", from, to))).toEqual(["leg", "cube", "sky"]);
      expect((await withNeeded(files, [movedPath("suite.yaml", from, to)])).size).toBe(13);
    }
});

test("what cannot be rewritten is named, and left as it is", async () => {
  const files = new Map([
    ...FILES,
    ["net.onnx", linearModel([[1]], "fc.weight")],
    ["net.onnx.yaml", encodeText("{}")],
    ["fc.weight", new Uint8Array(4)],
    ["latin.yaml", Uint8Array.from(Buffer.from("# Tür\nmodel: arm/urdf/arm.urdf", "latin1"))],
  ]);
  const brokenBy = async (from, to) =>
    (await planMove(files, from, to)).broken.map(({ file, target }) => `${file} ${target}`);
  expect(await brokenBy("py/helper.py", "py/util.py")).toEqual(["py/act.py py/helper.py"]);
  expect(await brokenBy("net.onnx", "nets/net.onnx")).toEqual(["net.onnx net.onnx.yaml", "net.onnx fc.weight"]);
  expect(await brokenBy("lift/lib/gains.ts", "lift/lib/gains.ts.bak")).toEqual(["lift/go.ts lift/lib/gains.ts"]);
  expect(await brokenBy("arm/urdf", "arm/model")).toEqual(["latin.yaml arm/urdf/arm.urdf"]);
});

test("an alias follows its anchor", async () => {
  const files = textFiles({ "s.yaml": "a: &scene x.xml\nb: *scene\n", "x.xml": "" });
  expect(await changedLines("x.xml", "y.xml", files)).toEqual(["a: &scene y.xml"]);
});

test("deleting names the files outside that need what goes", async () => {
  expect(await brokenByDeleting(FILES, "arm")).toEqual([{ file: "lift/lift.yaml", target: "arm/arm.json" }]);
  expect(await brokenByDeleting(FILES, "lift/assets/leg.obj")).toEqual([
    { file: "lift/parts/leg.xml", target: "lift/assets/leg.obj" },
  ]);
  expect(await brokenByDeleting(FILES, "suite.yaml")).toEqual([]);
});
