import { expect, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { checkManifest } from "../../manifest/validate.ts";
import { adapter } from "./adapter.ts";
import { manifestOf } from "./manifest.ts";
import { summaryOf } from "./summaries.ts";

const resolve = (envConfig: object) => resolveConfig({ summary: summaryOf(), manifest: manifestOf() }, { envConfig });

test("the manifests are valid, and the names need no pack", () => {
  const findings = [];
  for (const manifest of [manifestOf(), manifestOf("reach")]) checkManifest(manifest, (each) => findings.push(each));
  // MT1 has no default task, on purpose.
  expect(findings).toMatchObject([{ severity: "warning", code: "default-not-in-branch" }]);
  expect(adapter.list()).toHaveLength(51);
});

test("the suite decides which tasks can be chosen", () => {
  expect(resolve({})).toMatchObject({ suite: "MT10", task: "all", goal_visibility: "visible" });
  expect(resolve({ suite: "MT1", task: "soccer-v3" })).toMatchObject({ task: "soccer-v3" });
  for (const illegal of [{ suite: "MT1" }, { suite: "MT10", task: "soccer-v3" }, { metric: "spl" }])
    expect(() => resolve(illegal)).toThrow("not legal");
});
