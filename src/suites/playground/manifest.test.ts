import { expect, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { checkManifest } from "../../manifest/validate.ts";
import { evaluatorManifest, taskManifest } from "./manifest.ts";
import { summaryOf, TASKS } from "./tasks.ts";

const resolve = (envConfig) => resolveConfig({ summary: summaryOf(), manifest: evaluatorManifest() }, { envConfig });

test("every manifest is valid", () => {
  const findings = [];
  for (const manifest of [evaluatorManifest(), ...TASKS.map(taskManifest)])
    checkManifest(manifest, (finding) => findings.push(finding));
  // A field has one default, so off the quadrupeds' branch a task names its robot and task.
  expect(findings.filter(({ code }) => code !== "default-not-in-branch")).toEqual([]);
});

test("the embodiment selects the robots, their tasks and their parameters", () => {
  expect(resolve({})).toMatchObject({ embodiment: "quadruped", robot: "go1", task: "joystick", kick: 0 });
  const hand = { embodiment: "hand", robot: "leap", task: "reorient" };
  expect(resolve(hand)).toEqual({ ...hand, tolerance: 0.4, metric: "success_rate" });
  for (const task of TASKS) expect(resolve({ ...task })).toMatchObject(task);
});

test.each([{ robot: "g1" }, { embodiment: "humanoid" }, { task: "handover" }])("%o is refused", (envConfig) => {
  expect(() => resolve(envConfig)).toThrow("not legal for playground");
});
