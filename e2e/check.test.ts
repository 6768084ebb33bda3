import { expect, it } from "vitest";
import { FILES } from "../src/doctor/testing/rig.ts";
import { benchwright, scratchFolder } from "./support/cli.ts";

const cwd = scratchFolder({
  ...FILES,
  "rail.yaml": `scene: scene.xml
max_steps: 60
env_config_schema:
  far: { type: float, range: [0, 3], default: 0.6, desc: How far the cart must go }
success:
  joint_above: [rail, $far]
`,
  "aimless.yaml": "{ scene: scene.xml, max_steps: 5, metric_name: episode_reward }",
});

it("passes a benchmark that has only warnings, and shows the episodes that it played", async () => {
  const { status, stdout } = await benchwright(["check", "rail.yaml"], { cwd });
  expect(stdout).toMatch(/Planner +1 of 1 succeeded/);
  expect(stdout).toMatch(/^rail\.yaml:1:1: warning: .* \[no-variation\]\n1 warning\.$/m);
  expect(status).toBe(0);
});

it("counts no successes, and offers no planner, where no success is defined", async () => {
  const { stdout } = await benchwright(["check", "aimless.yaml", "--quick"], { cwd });
  expect(stdout).toMatch(/Zero actions +10 played; no success is defined/);
  expect(stdout).not.toMatch(/succeeded/);
});

it("checks the chosen env_config, and answers in lint's shape", async () => {
  const { status, json } = await benchwright(
    ["check", "rail.yaml", "--quick", "--json", "--env-config", '{"far": 2}'],
    { cwd },
  );
  const unreachable = { severity: "error", code: "unreachable", path: ["success", "joint_above"], line: 6, column: 3 };
  expect(json()).toMatchObject({
    files: [{ file: "rail.yaml", kind: "spec", diagnostics: [{ code: "no-variation" }, unreachable] }],
  });
  expect(status).toBe(1);
});

it("refuses a robot that the benchmark does not support", async () => {
  const { status, json } = await benchwright(["check", "reach", "--robot", "rover", "--json"]);
  expect([status, json().code]).toEqual([1, "unsupported-robot"]);
});

it("marks the planner's results as privileged", async () => {
  const { json } = await benchwright(["run", "rail.yaml", "--policy", "planner", "--episodes", "2", "--json"], { cwd });
  expect(json()).toMatchObject({ n_success: 2, policy: { name: "planner", privileged: true } });
});
