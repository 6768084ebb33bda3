import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SLIDER_SCENE, SLIDER_SPEC } from "../src/runs/testing/slider.ts";
import { CLI, PROJECT, scratchFolder } from "./support/cli.ts";

const withScene = (scene: string) => SLIDER_SPEC.replace("slider.xml", scene);
const folder = scratchFolder({
  "work/slider.xml": SLIDER_SCENE,
  "work/slider.yaml": SLIDER_SPEC,
  "work/push.ts": "export const act = () => [10];",
  "work/imports.ts": 'export { act } from "../work-private/push.ts";',
  "work/by-scene.yaml": withScene("../work-private/slider.xml"),
  "work/by-link.yaml": withScene("linked/slider.xml"),
  "work/by-include.yaml": withScene("includes.xml"),
  "work/includes.xml": '<mujoco><include file="../work-private/slider.xml"/></mujoco>',
  "work/mesh.xml": '<mujoco><compiler meshdir="../work-private"/><asset><mesh file="part.obj"/></asset></mujoco>',
  "work/shared.yaml": withScene("../library/slider.xml"),
  "library/slider.xml": SLIDER_SCENE,
  "work-private/slider.xml": SLIDER_SCENE,
  "work-private/slider.yaml": SLIDER_SPEC,
  "work-private/push.ts": "export const act = () => [10];",
  "work-private/part.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
});
const client = new Client({ name: "tests", version: "1" });

beforeAll(async () => {
  symlinkSync(join(folder, "work-private"), join(folder, "work/linked"));
  symlinkSync(join(folder, "work-private/absent.yaml"), join(folder, "work/dangling.yaml"));
  const args = [CLI, "mcp", "work", "library"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: folder }));
});
afterAll(() => client.close());

async function call(name: string, args: Record<string, unknown> = {}) {
  const { structuredContent: result, isError, content } = await client.callTool({ name, arguments: args });
  expect([isError, JSON.parse(content[0].text)]).toEqual([result.status === "error", result]);
  return result;
}

test("the tools are those of tool_spec.json", async () => {
  const { tools } = JSON.parse(readFileSync(join(PROJECT, "tool_spec.json"), "utf8"));
  expect((await client.listTools()).tools).toMatchObject(tools);
});

test("an agent registers a spec, is told of its typo, registers the mended one and evaluates it", async () => {
  expect(await call("describe_scene", { scene: "slider.xml" })).toMatchObject({
    bodies: ["world", "puck", "stop"],
    joints: [{ name: "rail", type: "slide" }],
  });
  const register = (text: string) => {
    writeFileSync(join(folder, "work/mine.yaml"), text);
    return call("register_benchmark_from_file", { name: "mine", spec_path: "mine.yaml" });
  };
  const refusal = await register(SLIDER_SPEC.replace("joint_above", "joint_abve"));
  expect(refusal).toMatchObject({ code: "invalid-benchmark", diagnostics: [{ line: 8, suggestion: "joint_above" }] });
  expect(await call("lint", { path: "mine.yaml" })).toMatchObject({
    valid: false,
    files: [{ diagnostics: refusal.diagnostics }],
  });

  expect(await register(SLIDER_SPEC)).toMatchObject({ status: "success", benchmark: { name: "mine" } });
  expect((await call("list_benchmarks")).benchmarks.map(({ name }) => name)).toContain("mine");
  const policy = { policy_provider: "script", policy_config: { path: "push.ts" } };
  expect(await call("evaluate_benchmark", { name: "mine", ...policy, n_episodes: 1 })).toMatchObject({
    benchmark: "mine",
    success_rate: 1,
  });
  expect(await call("check", { name: "mine" })).toMatchObject({ valid: true });
  expect((await call("describe_scene", { scene: "mine" })).action.shape).toEqual([1]);
});

test.each([
  [{ name: "slider.yaml", n_episodes: 0 }, "bad-arguments"],
  [{ name: "slider.yaml", episodes: 3 }, "bad-arguments"],
  [{ name: "slider.yaml", policy_config: { path: "push.ts" } }, "bad-arguments"],
  [{ name: "slider.yaml", policy_provider: "script", policy_config: { path: "policy.py:Policy" } }, "bad-arguments"],
  [{ name: "slider.yaml", policy_provider: "script", policy_config: { path: "policy.py:a.ts" } }, "bad-arguments"],
  [{ name: "slider.yaml", policy_provider: "onnx", policy_config: { path: "lerobot:a.onnx" } }, "bad-arguments"],
  [{ name: "raech" }, "unknown-benchmark"],
  [{ name: "reach", robot: "panda" }, "unsupported-robot"],
])("evaluating %j is the structured error %s", async (args, code) => {
  expect(await call("evaluate_benchmark", args)).toMatchObject({ status: "error", code });
});

test.each([
  ["lint", { path: "../work-private/slider.yaml" }],
  ["lint", { path: join(folder, "work-private/slider.yaml") }],
  ["lint", { path: "../work-private/absent.yaml" }],
  ["lint", { path: "dangling.yaml" }],
  ["check", { name: "linked/slider.yaml" }],
  ["register_benchmark_from_file", { name: "a", spec_path: "by-scene.yaml" }],
  ["register_benchmark_from_file", { name: "a", spec_path: "by-link.yaml" }],
  ["evaluate_benchmark", { name: "by-include.yaml" }],
  [
    "evaluate_benchmark",
    { name: "slider.yaml", policy_provider: "script", policy_config: { path: "imports.ts" }, n_episodes: 1 },
  ],
  ["describe_scene", { scene: "mesh.xml" }],
])("%s %j cannot leave the folders", async (tool, args) => {
  expect(await call(tool, args)).toMatchObject({
    status: "error",
    message: expect.stringContaining("Only files inside"),
  });
});

test("a spec may use another of the folders", async () => {
  expect(await call("lint", { path: "shared.yaml" })).toMatchObject({ valid: true });
});

test("a call reports rising progress, also while its one episode runs", async () => {
  writeFileSync(join(folder, "work/endless.yaml"), "scene: slider.xml\nmax_steps: 1000000\n");
  writeFileSync(join(folder, "work/slow.ts"), "export function act() { for (let i = 0; i < 3e5; i++); return [0]; }");
  const stop = new AbortController();
  const beats: number[] = [];
  const slow = { name: "endless.yaml", policy_provider: "script", policy_config: { path: "slow.ts" }, n_episodes: 1 };
  const onprogress = ({ progress }) => beats.push(progress) === 3 && stop.abort("heard enough");
  const calling = client.callTool({ name: "evaluate_benchmark", arguments: slow }, { onprogress, signal: stop.signal });
  await expect(calling).rejects.toThrow("heard enough");
  expect([beats[0] < beats[1], beats[1] < beats[2], beats[2] < 1]).toEqual([true, true, true]);
});

test.each([
  [
    "evaluate_benchmark",
    { policy_provider: "zero", n_episodes: 200 },
    { total: 200, message: /^\d+ of 200 episodes$/ },
  ],
  ["check", {}, { total: 1, message: /^slider: \w+, \d+ of \d+$/ }],
])("%s says how far it is", async (name, args, { total, message }) => {
  const heard: object[] = [];
  await client.callTool(
    { name, arguments: { name: "slider.yaml", ...args } },
    { onprogress: (news) => heard.push(news) },
  );
  expect(heard).toContainEqual({ progress: expect.any(Number), total, message: expect.stringMatching(message) });
});

test("an evaluation warns of a goal that holds at reset", async () => {
  writeFileSync(join(folder, "work/free.yaml"), "scene: slider.xml\nsuccess: {joint_above: [rail, -1]}\n");
  const { warnings } = await call("evaluate_benchmark", { name: "free.yaml", policy_provider: "zero", n_episodes: 1 });
  expect(warnings).toMatchObject([{ code: "success-at-reset" }]);
});
