import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import lintCases from "./fixtures/lint-cases.json?raw";
import resolveCases from "./fixtures/resolve-cases.json?raw";
import { resolveEnvConfig } from "./resolve.ts";
import { validateManifest } from "./validate.ts";

function matching({ code, path }) {
  return (finding) => finding.code === code && path.every((step, index) => finding.path[index] === step);
}

function expectErrors(findings, expected) {
  const errors = findings.filter((finding) => finding.severity === "error");
  expect(errors.map((error) => error.code).sort()).toEqual(expected.map((error) => error.code).sort());
  for (const error of expected) expect(errors.filter(matching(error))).toHaveLength(1);
}

const FORMS = {
  value: (manifest) => manifest,
  JSON: (manifest) => JSON.stringify(manifest, null, 2),
  YAML: (manifest) => stringify(manifest),
};

describe.each(Object.entries(FORMS))("a manifest as %s", (_, write) => {
  test.each(JSON.parse(lintCases))("validates: $name", ({ manifest, errors, warnings = [] }) => {
    const findings = validateManifest(write(manifest));
    expectErrors(findings, errors);
    const warned = findings.filter((finding) => finding.severity === "warning");
    for (const warning of warnings) expect(warned.filter(matching(warning))).toHaveLength(1);
    if (errors.length === 0) expect(warned).toHaveLength(warnings.length);
  });

  test.each(JSON.parse(resolveCases))("resolves: $name", ({ manifest, env_config, resolved, errors }) => {
    const result = resolveEnvConfig(write(manifest), env_config);
    if (errors) expectErrors(result.diagnostics, errors);
    else expect(result).toEqual({ env_config: resolved });
  });
});
