import { describe, expect, test } from "vitest";
import { memorySource, textFiles } from "../files/file-source.ts";
import { HERON } from "../robots/testing/user-arms.ts";
import { resolveConfig } from "./env-config.ts";
import { detectKind } from "./kind.ts";
import { lintFile } from "./lint.ts";
import { openBenchmark, openBundle } from "./open.ts";
import { LAB } from "./testing/lab.ts";

const SPEC = "name: pull\nscene: lab.xml\nsuccess:\n  joint_above: [slide, 0.001]\n";
const open = (path: string, files: Record<string, string>) => openBenchmark(path, memorySource(textFiles(files)));

describe("the digest", () => {
  const digestOf = async (spec: string, scene = LAB, path = "a.yaml") =>
    (await open(path, { [path]: spec, [path.replace(/[^/]*$/, "lab.xml")]: scene, "r.ts": spec })).digest;

  test("is the same however and wherever the files are saved", async () => {
    const clean = await digestOf(SPEC);
    const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    expect(await digestOf(windows(`# 引き出し\n${SPEC.replace("0.001", "1e-3")}`), windows(LAB), "deep/b.yml")).toBe(
      clean,
    );
    expect(
      await digestOf(
        '{"name": "pull", "scene": "lab.xml", "success": {"joint_above": ["slide", 0.001]}}',
        LAB,
        "a.json",
      ),
    ).toBe(clean);
  });

  test("changes with the spec or the scene", async () => {
    const digests = [
      await digestOf(SPEC),
      await digestOf(SPEC.replace("0.001", "0.002")),
      await digestOf(SPEC, LAB.replace("0.002", "0.001")),
    ];
    expect(new Set(digests).size).toBe(3);
  });
});

test("a bundle holds what the benchmark reads and no more, and opens alike without its source", async () => {
  const spec = `${SPEC.replace("lab.xml", "../scenes/lab.xml")}reference_policy: r.ts\n`;
  const files = {
    "a/s.yaml": spec,
    "scenes/lab.xml": LAB,
    "a/r.ts": 'import "./u.ts";',
    "a/u.ts": "",
    "a/notes.txt": "private",
  };
  const benchmark = await open("a/s.yaml", files);
  expect([...benchmark.bundle.files.keys()].sort()).toEqual(["../scenes/lab.xml", "r.ts", "s.yaml", "u.ts"]);
  expect((await openBundle(structuredClone(benchmark.bundle))).digest).toBe(benchmark.digest);
});

test.each([
  ["drawer-opne", "unknown-benchmark", 'Did you mean "drawer-open"?'],
  ["gone.yaml", "missing-file", "gone.yaml"],
  ["task.yaml", "not-a-benchmark", "task"],
  ["bad.yaml", "invalid-benchmark", "bad.yaml:4:17"],
])("opening %s fails with %s", async (name, code, text) => {
  const files = {
    "task.yaml": "benchmark: x\nn_episodes: 1",
    "bad.yaml": SPEC.replace("slide", "slid"),
    "lab.xml": LAB,
  };
  await expect(open(name, files)).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
});

test("an unsupported robot comes with the allowed list", async () => {
  const drawer = await open("drawer-open", {});
  const refusal = (supported_robots) =>
    expect.objectContaining({ code: "unsupported-robot", details: { supported_robots } });
  expect(() => resolveConfig(drawer, { robot: "rover" })).toThrow(refusal(["arm7", "arm6"]));
  expect(() => resolveConfig(drawer, { envConfig: { robot: "rover" } })).toThrow(refusal(["arm7", "arm6"]));
  const lab = await open("a.yaml", { "a.yaml": SPEC, "lab.xml": LAB });
  expect(() => resolveConfig(lab, { robot: "arm7" })).toThrow(refusal(["lab"]));
});

test.each([
  [{}, "manifest"],
  [{ robot: { type: "enum" } }, "manifest"],
  [{ scene: { values: ["a"], desc: "d" }, benchmark: { type: "str", desc: "d" } }, "manifest"],
  [{ name: "n", env_config_schema: {}, safety_metrics: {} }, "manifest"],
  [{ name: "n", env_config_schema: {}, scene: "s.xml" }, "spec"],
  [{ sucess: {} }, "spec"],
  [{ name: "n", benchmarks: { a: "a.yaml" } }, "suite"],
  [{ benchmark: "lift" }, "task"],
  [{ model: "m.xml", arm_joints: [] }, "robot"],
])("%j is a %s", (value, kind) => {
  expect(detectKind(value)).toBe(kind);
});

describe("a suite", () => {
  const field = (name: string, initial: number) =>
    `env_config_schema: {${name}: {type: int, range: [1, 9], default: ${initial}, desc: d}}`;
  const files = {
    "lab.xml": LAB,
    "kitchen.yaml":
      "name: kitchen\nbenchmarks: {pull: specs/pull.yaml, swing: specs/swing.yaml}\ndefaults: {scene: lab.xml, max_steps: 20}",
    "specs/pull.yaml": `success: {joint_above: [slide, 0.1]}\n${field("n", 3)}\nmax_steps: $n\ncollision: contact_any`,
    "specs/swing.yaml": "success: {joint_above: [hinge, 1]}",
  };

  test("passes its defaults and a task's choices to its members, and has the metrics that they share", async () => {
    const suite = await open("kitchen.yaml", files);
    const { isSuite, scenarios } = suite.select(resolveConfig(suite, { envConfig: { n: 7 } }));
    const envs = await Promise.all(scenarios.map((scenario) => scenario.createEnv()));
    expect([isSuite, scenarios.map(({ name }) => name), envs.map(({ maxSteps }) => maxSteps)]).toEqual([
      true,
      ["kitchen/pull", "kitchen/swing"],
      [7, 20],
    ]);
    expect(Object.keys(suite.manifest.metric_menu)).toEqual(["success_rate", "episode_reward", "episode_length"]);
    for (const env of envs) env.close();
  });

  test("offers no field on which its members disagree", async () => {
    const suite = await open("kitchen.yaml", {
      ...files,
      "specs/swing.yaml": `${files["specs/swing.yaml"]}\n${field("n", 4)}`,
    });
    expect(suite.manifest.env_config_schema).toEqual({});
    expect(() => suite.select(resolveConfig(suite, { envConfig: { n: 7 } }))).toThrow(/"n"/);
  });

  test("has members that are benchmarks of their own", async () => {
    const [pull, swing] = [await open("kitchen/pull", files), await open("kitchen.yaml/swing", files)];
    expect([pull.summary.name, swing.summary.name]).toEqual(["kitchen/pull", "kitchen/swing"]);
    expect(pull.digest).not.toBe(swing.digest);
    expect((await openBundle(swing.bundle)).digest).toBe(swing.digest);
    await expect(open("kitchen/pul", files)).rejects.toThrow('Did you mean "pull"?');
  });

  test("shows a member's fault on its entry, and a default's on the default", async () => {
    const broken = {
      ...files,
      "kitchen.yaml": files["kitchen.yaml"].replace("20", "0"),
      "specs/pull.yaml": files["specs/pull.yaml"].replace("slide", "slid"),
    };
    expect((await lintFile(memorySource(textFiles(broken)), "kitchen.yaml")).diagnostics).toMatchObject([
      { code: "unknown-name", path: ["benchmarks", "pull"], origin: { file: "specs/pull.yaml", line: 1, column: 25 } },
      { code: "out-of-range", path: ["defaults", "max_steps"] },
    ]);
  });
});

test("a task is checked against its benchmark", async () => {
  const spec =
    "scene: lab.xml\nenv_config_schema: {x: {type: float, range: [0, 5], default: 0, desc: d}}\nsuccess: {inside_region: [cube, [$x, 0, 0], [1, 1, 1]]}";
  const codes = async (task: string) => {
    const source = memorySource(textFiles({ "t/task.yaml": `n_episodes: 5\n${task}`, "s.yaml": spec, "lab.xml": LAB }));
    return (await lintFile(source, "t/task.yaml")).diagnostics.map(({ code }) => code);
  };
  expect(await codes("benchmark: ../s.yaml\nenv_config: {x: 0.5}")).toEqual([]);
  expect(await codes("benchmark: ../s.yaml\nenv_config: {x: 9}")).toEqual(["illegal-value"]);
  expect(await codes("benchmark: ../s.yaml\nenv_config: {x: 2}")).toEqual(["bad-env-config"]);
  expect(await codes("benchmark: drawer-open\nenv_config: {metric: spl}")).toEqual(["unknown-metric"]);
  expect(await codes("benchmark: drawer")).toEqual(["unknown-benchmark"]);
});

test("a spec without parameters takes any key with a warning, but no other robot", async () => {
  const codes = async (config: string) => {
    const task = `benchmark: s.yaml\nn_episodes: 5\nenv_config: {${config}}`;
    const source = memorySource(textFiles({ "task.yaml": task, "s.yaml": SPEC, "lab.xml": LAB }));
    return (await lintFile(source, "task.yaml")).diagnostics.map(({ severity, code }) => `${severity} ${code}`);
  };
  expect(await codes("robot: lab")).toEqual([]);
  expect(await codes("height: 2")).toEqual(["warning no-effect"]);
  expect(await codes("robot: arm7")).toEqual(["error unsupported-robot"]);
});

test("a robot that a spec brings is in its bundle and its digest, though it is not the default", async () => {
  const spec = "default_robot: arm7\nrobots: {heron: heron/heron.robot.yaml}\nsuccess: contact_any";
  const benchmark = await open("s.yaml", { "s.yaml": spec, ...HERON });
  const [scenario] = (await openBundle(benchmark.bundle)).select({ robot: "heron" }).scenarios;
  const env = await scenario.createEnv();
  env.close();
  expect(env.robots[0].name).toBe("heron");
  const edited = { "heron/heron.robot.yaml": `format: 1\n${HERON["heron/heron.robot.yaml"]}` };
  expect((await open("s.yaml", { "s.yaml": spec, ...HERON, ...edited })).digest).not.toBe(benchmark.digest);
});

test("a scene's own robot is the only one, even where its names look like an added robot's", async () => {
  const { manifest } = await open("s.yaml", { "s.yaml": SPEC, "lab.xml": LAB.replace('"trunk"', '"robot/trunk"') });
  expect(manifest.env_config_schema).toEqual({});
});
