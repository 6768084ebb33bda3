// Each change to what decides an episode must give its cell another key.
import { expect, test, vi } from "vitest";
import { encodeText, memorySource } from "../files/file-source.ts";
import { linearModel } from "../policy/testing/onnx-model.ts";
import { HERON } from "../robots/testing/user-arms.ts";
import { SLIDER_SCENE, SLIDER_SPEC } from "../runs/testing/slider.ts";
import { openStudy, planStudy } from "./plan.ts";

type Files = Record<string, string | Uint8Array>;

async function planOf(files: Files) {
  const bytes = Object.entries(files).map(([path, each]) => [path, typeof each === "string" ? encodeText(each) : each]);
  const source = memorySource(new Map(bytes));
  return planStudy(await openStudy(source, "lab/study.yaml"), source);
}

const weights = (...values: number[]) => new Uint8Array(Float32Array.from(values).buffer);
const FILES: Files = {
  "lab/study.yaml": `benchmarks: [../slider.yaml]
policies: { script: ours/main.js, model: m.onnx, class: { policy: "p.py:P", config: p.yaml }, given: reference }
n_episodes: 1`,
  "slider.yaml": `${SLIDER_SPEC}reference_policy: lab/given.js`,
  "slider.xml": '<mujoco><include file="parts/rail.xml"/></mujoco>',
  "parts/rail.xml": SLIDER_SCENE,
  "lab/ours/main.js": 'export { act } from "./inner.js";',
  "lab/ours/inner.js": 'import { gain } from "../../gain.js"; export const act = () => [gain];',
  "gain.js": "export const gain = 1;",
  "lab/given.js": 'import { push } from "./push.js"; export const act = () => [push];',
  "lab/push.js": "export const push = 1;",
  "lab/m.onnx": linearModel([[1], [2]], "m.onnx.data"),
  "lab/m.onnx.data": weights(1, 2),
  "lab/p.py": "class P: pass",
  "lab/p.yaml": "gain: 1",
};
const ALL = ["script", "model", "class", "given"];
const first = await planOf(FILES);

async function replayedAfter(changes: Files) {
  const { cells, policies } = await planOf({ ...FILES, ...changes });
  return policies.filter((_, column) => cells[column].storeKey !== first.cells[column].storeKey);
}

test.each([
  ["a file that nothing reads", { "lab/other.js": "" }, []],
  ["an import of a script's import", { "gain.js": "export const gain = 2;" }, ["script"]],
  ["an import of the reference policy", { "lab/push.js": "export const push = 2;" }, ["given"]],
  ["a model's external weights", { "lab/m.onnx.data": weights(1, 3) }, ["model"]],
  ["a new sidecar", { "lab/m.onnx.yaml": "action_scale: 2" }, ["model"]],
  ["a class's file", { "lab/p.py": "class P: ..." }, ["class"]],
  ["a class's config", { "lab/p.yaml": "gain: 2" }, ["class"]],
  ["a file that the scene includes", { "parts/rail.xml": SLIDER_SCENE.replace('mass="1"', 'mass="2"') }, ALL],
])("%s", async (_, changes, replayed) => {
  expect(await replayedAfter(changes)).toEqual(replayed);
});

test("another build of the same release", async () => {
  vi.stubEnv("SOURCE_DIGEST", "another");
  expect(await replayedAfter({}).finally(vi.unstubAllEnvs)).toEqual(ALL);
});

test("a sweep takes robot files, each with a key that covers its meshes", async () => {
  const copy = (folder: string, edit = (text: string) => text) =>
    Object.fromEntries(Object.entries(HERON).map(([path, text]) => [`lab/${folder}/${path}`, edit(text)]));
  const study = (...robots: string[]) =>
    `benchmarks: [{ benchmark: reach, sweep: { robot: [${robots}] } }]\npolicies: { a: zero }\nn_episodes: 1`;
  const { cells } = await planOf({
    ...copy("a"),
    ...copy("b", (text) => text.replace("v -0.02", "v -0.021")),
    "lab/study.yaml": study("arm7", "a/heron/heron.robot.yaml", "b/heron/heron.robot.yaml"),
  });
  expect(cells.map(({ setup }) => setup.envConfig.robot)).toEqual(["arm7", "heron.robot.yaml", "heron.robot.yaml"]);
  expect(new Set(cells.map(({ storeKey }) => storeKey)).size).toBe(3);
  await expect(planOf({ "lab/study.yaml": study("arm7", "none.yaml") })).rejects.toMatchObject({
    details: { diagnostics: [{ code: "missing-file", path: ["benchmarks", 0, "sweep", "robot", 1] }] },
  });
});
