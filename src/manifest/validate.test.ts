import { describe, expect, test } from "vitest";
import { taskForm } from "./form.ts";
import { resolveEnvConfig } from "./resolve.ts";
import { checkTask } from "./task.ts";
import { checkFields, validateManifest } from "./validate.ts";

const choice = (values, more = {}) => ({ values, default: values[0], desc: "d", ...more });
const brief = (findings) => findings.map(({ severity, code, path }) => `${severity} ${code} ${path.join(".")}`);

describe("a manifest", () => {
  test.each([
    [{ format: 1, $schema: "manifest.schema.json", a: choice(["x"]) }, []],
    [{ format: choice(["hdf5"]), name: choice(["x"]), metric_name: choice(["x"]) }, []],
    [{ name: "n", version: 2, simulator: "s", license: "MIT", citation: "c", env_config_schema: {} }, []],
    [{ format: 2, anything: 1 }, ["error newer-format format"]],
    [{ env_config_shema: {} }, ["error unknown-attribute env_config_shema"]],
    [{ env_config_schema: {}, author: "A" }, ["warning unknown-attribute author"]],
    [{ env_config_schema: {}, robot: choice(["x"]) }, ["error unknown-attribute robot"]],
    [{ metric_name: "collision_rate" }, ["warning missing-direction metric_name"]],
    [
      { safety_metrics: { a: { limit: 0, desc: "d" }, b: { limit: -1, desc: "d" }, c: { desc: "d" } } },
      ["error bad-limit safety_metrics.b.limit", "error bad-limit safety_metrics.c"],
    ],
    [
      { metric_name: "a", metric_menu: { a: { direction: "lower", desc: "d", worst: "1" } } },
      ["error bad-worst metric_menu.a.worst"],
    ],
    [{ a: choice(["x", "x"]) }, ["warning duplicate-value a.values.1"]],
    [{ a: { type: "float", default: Number.NaN, desc: "d" } }, ["error bad-default a.default"]],
    [{ a: choice([1]), b: choice(["x"], { when: { a: "1" } }) }, ["error when-illegal-value b.when.a"]],
    [{ a: { type: "enmu", desc: "d" }, b: choice(["x"], { when: { a: "x" } }) }, ["error bad-type a.type"]],
  ])("%j", (manifest, expected) => {
    expect(brief(validateManifest(manifest))).toEqual(expected);
  });

  test("half typed, still gets its other diagnostics, each at its word", () => {
    const text = "a:\n  values: [x, y\n  desc: d\n  default: x\nb:\n  type: flaot\n  desc: d\n";
    expect(validateManifest(text)).toMatchObject([
      { code: "syntax", line: 2, column: 11 },
      { code: "bad-type", line: 6, column: 9, endColumn: 14, suggestion: "float" },
    ]);
  });

  test.each(["a.yaml", "a.json"])(
    "in %s, with any line cut short, keeps a later error and gains none elsewhere",
    (file) => {
      const fields = [
        '"a": { "values": ["x", "y"], "default": "x", "desc": "d" }',
        '"b": { "type": "int", "range": [1, 3], "desc": "d" }',
        '"c": { "type": "flaot", "desc": "d" }',
      ];
      const text =
        file === "a.json"
          ? `{\n  ${fields.join(",\n  ")}\n}`
          : `# cut\n${fields.join("\n").replace(/"(\w+)":/g, "$1:")}`;
      const lines = text.split("\n");
      for (const index of [1, 2]) {
        for (let length = 3; length < lines[index].length; length++) {
          const cut = lines.with(index, lines[index].slice(0, length)).join("\n");
          const elsewhere = validateManifest(cut, file).filter(
            ({ severity, line }) => severity === "error" && line !== index + 1,
          );
          expect(brief(elsewhere), cut).toEqual(["error bad-type c.type"]);
        }
      }
    },
  );

  test("with a list that only a decimal comma makes too long, is told so", () => {
    expect(validateManifest("a: {type: float, range: [0,1,0,5], default: 0, desc: d}")[0].message).toContain(
      "decimal comma",
    );
  });

  test("keeps only the fields that are valid, with their ancestors", () => {
    const schema = {
      good: choice(["x"]),
      bad: choice(["x"], { desc: "" }),
      child: choice(["x"], { when: { bad: "x" } }),
    };
    expect(Object.keys(checkFields(schema, [], () => {}))).toEqual(["good"]);
  });

  test("of 20,000 chained fields validates and resolves, and its cycle is one error", () => {
    const link = (index) => [`f${index}`, choice(["on", "off"], { when: { [`f${index + 1}`]: "on" } })];
    const chain = {
      ...Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => link(index))),
      f20000: choice(["on", "off"]),
    };
    expect(Object.keys(resolveEnvConfig(chain).env_config)).toHaveLength(20_001);
    expect(resolveEnvConfig(chain, { f20000: "off" })).toEqual({ env_config: { f20000: "off" } });
    chain.f20000.when = { f0: "on" };
    expect(validateManifest(chain).map(({ code }) => code)).toEqual(["when-cycle"]);
  });
});

describe("choices", () => {
  const schema = {
    mode: choice(["a", "b"]),
    suite: choice(["short", "long"]),
    task: {
      values: { short: [0, 1], long: [3] },
      default: 0,
      desc: "d",
      when: { mode: "a", suite: ["short", "long"] },
    },
  };

  test("are refused with the manifest's own errors where it is not valid", () => {
    expect(brief(resolveEnvConfig({ a: { values: ["x"], default: "x" } }, {}).diagnostics)).toEqual([
      "error missing-desc a",
    ]);
    expect(resolveEnvConfig('{"a": {"values": ["x"], "default": "x", "desc": "d"},}').diagnostics[0].code).toBe(
      "trailing-comma",
    );
  });

  test("that are illegal say nothing about the fields under them", () => {
    expect(resolveEnvConfig(schema, { suite: "lnog", task: 3 }).diagnostics).toMatchObject([
      { path: ["suite"], suggestion: "long" },
    ]);
  });

  test("pick the menu by the parent that covers the map's keys, and the form prunes what no longer fits", () => {
    const form = taskForm({ env_config_schema: schema }, { suite: "long", task: 1 });
    expect(form.config).toEqual({ suite: "long" });
    expect(form.fields[2]).toMatchObject({ key: "task", menu: [3], required: true });
    expect(taskForm({ env_config_schema: schema }, { mode: "b", task: 1 }).config).toEqual({ mode: "b" });
  });
});

describe("a task", () => {
  const manifest = {
    env_config_schema: { robot: choice(["arm7", "arm6"]) },
    metric_name: "success_rate",
    metric_menu: { steps: { direction: "lower", desc: "d", best: 1 }, spl: { direction: "higher", desc: "d" } },
  };
  const base = { benchmark: "lift", n_episodes: 5 };
  const lower = { env_config: { metric: "steps" } };

  test("comes back with its format and its config resolved", () => {
    expect(checkTask({ ...base, target: 0.8 }, manifest, () => {})).toEqual({
      ...base,
      format: 1,
      env_config: { robot: "arm7", metric: "success_rate" },
      target: 0.8,
    });
  });

  test("may aim as high as a rate's declared best", () => {
    const inPercent = { ...manifest, metric_menu: { success_rate: { direction: "higher", desc: "d", best: 100 } } };
    const targets = [80, 101].map((target) => checkTask({ ...base, target }, inPercent, () => {})?.target);
    expect(targets).toEqual([80, undefined]);
  });

  test.each([
    [{ target: 0 }, ["error bad-target target"]],
    [{ target: 0.5, baseline: 0.5 }, ["error bad-target target"]],
    [{ target: -1, baseline: -2 }, []],
    [{ target: "80%" }, ["error bad-target target"]],
    [{ target: 1 }, []],
    [{ target: 50 }, ["error unreachable-target target"]],
    [{ env_config: { metric: "spl" }, target: 50 }, ["error unreachable-target target"]],
    [{ ...lower, target: 0.8 }, ["error unreachable-target target"]],
    [{ baseline: 0.1 }, ["warning unused-baseline baseline"]],
    [{ ...lower, target: 0, baseline: -1 }, ["error bad-target target", "warning unused-baseline baseline"]],
    [{ ...lower, target: 50 }, []],
    [{ env_config: { robot: "arm5" }, target: 0 }, ["error illegal-value env_config.robot", "error bad-target target"]],
    [{ env_config: { _eval_seeds: [1] } }, ["error reserved-key env_config._eval_seeds"]],
    [{ n_episodes: 0 }, ["error bad-episodes n_episodes"]],
    [{ n_episodes: "5" }, ["error bad-episodes n_episodes"]],
    [{ benchmark: undefined }, ["error missing-key "]],
    [{ metric: "steps", targte: 1 }, ["error unknown-attribute metric", "error unknown-attribute targte"]],
    [{ format: 2 }, ["error newer-format format"]],
  ])("%j", (changes, expected) => {
    const findings = [];
    const task = checkTask({ ...base, ...changes }, manifest, (finding) => findings.push(finding));
    expect(brief(findings)).toEqual(expected);
    expect(task === undefined).toBe(expected.some((line) => line.startsWith("error")));
  });
});
