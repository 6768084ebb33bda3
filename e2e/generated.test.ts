import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { generatedFiles } from "../scripts/generate/files.ts";
import { detectKind } from "../src/catalog/kind.ts";
import { lintFile } from "../src/catalog/lint.ts";
import { hasErrors } from "../src/core/diagnostic.ts";
import { bundledFiles } from "../src/files/bundled.ts";
import { decodeText, memorySource, textFiles } from "../src/files/file-source.ts";
import { PROJECT } from "./support/cli.ts";

const read = (path) => readFileSync(join(PROJECT, path), "utf8");

test.each(Object.entries(generatedFiles()))("%s is as `npm run generate` writes it", (path, text) => {
  expect(read(path) === text).toBe(true);
});

describe("the published schemas", () => {
  const ajv = new Ajv({ strictTypes: false, strictTuples: false, inlineRefs: false, code: { optimize: false } });
  const validators = Object.fromEntries(
    ["spec", "suite", "task", "study", "robot", "manifest"].map((kind) => [
      kind,
      ajv.compile(JSON.parse(read(`schemas/${kind}.schema.json`))),
    ]),
  );

  test.each([...bundledFiles.keys()].filter((path) => path.endsWith(".yaml")))("accept %s", (path) => {
    const value = parse(decodeText(bundledFiles.get(path)), { merge: true });
    const validate = validators[detectKind(value)];
    expect(validate(value) || validate.errors).toBe(true);
  });

  test("accept each valid manifest, and refuse each whose fault lies within one attribute", () => {
    const local = [
      "not-an-object",
      "unknown-attribute",
      "missing-desc",
      "bad-type",
      "missing-values",
      "bad-values",
      "unexpected-values",
      "unexpected-range",
      "reserved-key",
      "bad-when",
    ];
    for (const { name, manifest, errors } of JSON.parse(read("src/manifest/fixtures/lint-cases.json"))) {
      if (errors.length === 0) expect(validators.manifest(manifest), name).toBe(true);
      if (errors.some(({ code }) => local.includes(code))) expect(validators.manifest(manifest), name).toBe(false);
    }
  });

  const scene = `<mujoco><worldbody><body name="b"><joint name="j" type="slide"/><geom size=".1"/></body></worldbody>
    <actuator><motor joint="j"/></actuator></mujoco>`;
  const head = "scene: s.xml\nenv_config_schema: {x: {type: float, range: [0, 1], default: 0.5, desc: d}}\n";
  test.each([
    [true, "spec", `${head}$schema: spec.schema.json\nsuccess: contact_any\nfailure:`],
    [true, "spec", `${head}success: {hold: {steps: 2, all: [{joint_above: [j, $x]}, {not: [{at_rest: b}]}]}}`],
    [true, "spec", `${head}success: {hold: {steps: 2, predicate: joint_below, joint: j, value: 1}}`],
    [true, "spec", `${head}success: {all: [{predicate: joint_above, joint: j, value: 1}], any: []}`],
    [
      true,
      "spec",
      `${head}dense_reward: [{term: {type: constant, value: 1}}, {constant: 1}, {joint_above: {joint: j, value: 0}}]`,
    ],
    [true, "spec", `${head}action: actuators\nobservation: [qpos, {type: qvel, scale: 2}]`],
    [false, "spec", `${head}succes: contact_any`],
    [false, "spec", `${head}success: {joint_abve: [j, 1]}`],
    [false, "spec", `${head}success: {joint_above: [j]}`],
    [false, "spec", `${head}success: {joint_above: [j, 1, 2]}`],
    [false, "spec", `${head}success: {joint_above: {joint: j, value: 1, extra: 2}}`],
    [false, "spec", `${head}success: {distance_less_than: [b, b, -1]}`],
    [false, "spec", `${head}success: {constant: 1}`],
    [false, "spec", `${head}success: {hold: {all: [contact_any]}}`],
    [false, "spec", `${head}dense_reward: [{term: {type: distance_neg, body_a: b}}]`],
    [false, "spec", `${head}init_state: [{settle: 1, set: {joint: j, value: 0}}]`],
    [false, "spec", `${head}name: $x`],
    [false, "spec", `${head}max_steps: 1.5`],
    [true, "suite", "benchmarks: {a: member.yaml}\ndefaults: {max_steps: 5}"],
    [false, "suite", "benchmarks: [member.yaml]"],
    [true, "task", "benchmark: member.yaml\nn_episodes: 2\nenv_config: {x: 1}\ntarget: 0.5"],
    [false, "task", "benchmark: member.yaml\nn_episodes: 0"],
    [false, "task", "benchmark: member.yaml\nn_episodes: 1\nenv_config: {_eval_seeds: [1]}"],
    [true, "robot", "model: s.xml\narm_joints: [j]\ntool: {body: b}"],
    [false, "robot", "model: s.xml\narm_joint: [j]"],
  ])("agree with lint (%s) on the %s %j", async (isValid, kind, text) => {
    const files = textFiles({ "a.yaml": text, "s.xml": scene, "member.yaml": `${head}success: contact_any` });
    const { diagnostics } = await lintFile(memorySource(files), "a.yaml", kind);
    expect({ lint: !hasErrors(diagnostics), schema: validators[kind](parse(text)) }).toEqual({
      lint: isValid,
      schema: isValid,
    });
  });
});
