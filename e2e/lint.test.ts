import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { FILE_KINDS } from "../src/catalog/kind.ts";
import { createLanguageService } from "../src/catalog/language-service.ts";
import { folderSource } from "../src/files/folder-source.node.ts";
import { benchwright, PROJECT, scratchFolder } from "./support/cli.ts";

const { registerBenchmarkFromFile, validateManifest } = await import(join(PROJECT, "dist/node/index.js"));
const DRAWER = join(PROJECT, "public/benchmarks/drawer-open");
const MANIFEST = "arm:\n  values: [panda, ur5]\n  default: panda\n  desc: Which arm\n";
const spec = (success) =>
  `scene: ${JSON.stringify(join(DRAWER, "scene.xml"))}\ndefault_robot: arm7\nsuccess:\n${success}\n`;

describe("one validator", () => {
  test("the library, lint and the language service give the same diagnostics for each manifest", async () => {
    const cases = JSON.parse(readFileSync(join(PROJECT, "src/manifest/fixtures/lint-cases.json"), "utf8"));
    const texts = {
      ...Object.fromEntries(
        cases.flatMap(({ manifest }, index) => [
          [`${index}.json`, JSON.stringify(manifest, null, 2)],
          [`${index}.yml`, stringify(manifest)],
        ]),
      ),
      "half.yaml": `\uFEFF${MANIFEST.replace("ur5]", "").replace("desc", "dsc")}`,
      "comma.json": '{"a": {"type": "int", "desc": "d",},}',
      "empty.yaml": "",
      "robot.yaml": "robot:\n  type: enum\n",
      "scene.yaml": "scene:\n  type: str\nmax_steps:\n  type: int\n",
    };
    const cwd = scratchFolder(texts);
    const { status, json } = await benchwright(["lint", "--json", ...Object.keys(texts)], { cwd });
    expect(status).toBe(1);
    const expected = Object.entries(texts).map(([file, text]) => ({
      file,
      kind: "manifest",
      diagnostics: validateManifest(text, file),
    }));
    expect(json().files).toEqual(expected);
    const service = createLanguageService(folderSource(cwd));
    for (const result of expected) expect(await service.lint(result.file)).toEqual(result);
  });

  test("and for a half-typed spec, whose other faults are each at their word", async () => {
    const text = spec(
      "  all:\n    - joint_above: [drawer_slid, 0,15]\n    - body_above_z: [gripper,\n    - distance_less_than: [gripper, drawer_handle, -1]",
    );
    const cwd = scratchFolder({ "a.yaml": text });
    const [linted] = (await benchwright(["lint", "--json", "a.yaml"], { cwd })).json().files;
    const words = linted.diagnostics.map(({ code, line, column, endColumn }) => [
      code,
      text.split("\n")[line - 1].slice(column - 1, endColumn - 1),
    ]);
    expect(words).toEqual([
      ["decimal-comma", "0,15"],
      ["syntax", "["],
      ["unknown-name", "drawer_slid"],
      ["out-of-range", "-1"],
    ]);
    expect(await createLanguageService(folderSource(cwd)).lint("a.yaml")).toEqual(linted);
    await expect(registerBenchmarkFromFile("a", join(cwd, "a.yaml"))).rejects.toMatchObject({
      details: { diagnostics: linted.diagnostics },
    });
  });
});

describe("lint", () => {
  test("passes with warnings, and --kind overrides what a file seems to be", async () => {
    const cwd = scratchFolder({ "m.yaml": MANIFEST.replace("  default: panda\n", "") });
    expect(await benchwright(["lint", "m.yaml"], { cwd })).toMatchObject({
      status: 0,
      stdout:
        'm.yaml:1:1: warning: "arm" has no default, so every task must choose. [missing-default]\nm.yaml: valid manifest\n0 errors and 1 warning in 1 file.\n',
    });
    expect((await benchwright(["lint", "--kind", "task", "--json", "m.yaml"], { cwd })).json().files[0].kind).toBe(
      "task",
    );
    expect((await benchwright(["lint", "--kind", "poem", "m.yaml"], { cwd })).status).toBe(2);
  });

  test("its help names every kind", async () => {
    const [help] = (await benchwright(["lint", "--help"])).stdout.match(/--kind.*?(?=--format)/s);
    expect(FILE_KINDS.filter((kind) => !help.includes(kind))).toEqual([]);
  });

  test("goes on past files that it cannot read", async () => {
    const cwd = scratchFolder({
      "m.yaml": MANIFEST,
      "wide.yaml": Buffer.from(`\uFEFF${MANIFEST}`, "utf16le"),
      "d/x": "",
    });
    const { status, json } = await benchwright(["lint", "--json", "gone.yaml", "d", "wide.yaml", "m.yaml"], { cwd });
    const codes = json().files.map(({ diagnostics }) => diagnostics.map(({ code }) => code));
    expect([status, codes]).toEqual([1, [["missing-file"], ["nothing-to-lint"], ["not-text"], []]]);
  });

  test("says what a scene, a policy or a recording is for, in one message each", async () => {
    const files = { "a.xml": "<mujoco/>", "a.ts": "const a = {\n  b: 1 };\n", "a.py": "def act(o):\n", "a.bwr": "PK" };
    const { json } = await benchwright(["lint", "--json", ...Object.keys(files)], { cwd: scratchFolder(files) });
    expect(json().files.map(({ diagnostics }) => diagnostics)).toMatchObject(
      ["scene: a.xml", "--policy", "--policy", "replay"].map((hint) => [
        { code: "wrong-kind", message: expect.stringContaining(hint) },
      ]),
    );
  });

  test("--format github keeps users' text inside one annotation", async () => {
    const cwd = scratchFolder({ "a,b%.yaml": `${MANIFEST}  "100%\\n::stop-commands::x": 1\n` });
    const { stdout } = await benchwright(["lint", "--format", "github", "a,b%.yaml"], { cwd });
    expect(stdout.split("\n")).toEqual([
      '::error file=a%2Cb%25.yaml,line=5,col=3,endLine=5,endColumn=29,title=unknown-attribute::Unknown key "100%25\\n::stop-commands::x". Known: type, values, range, default, desc, when.',
      "1 error and 0 warnings in 1 file.",
      "",
    ]);
  });
});

describe("resolve", () => {
  const cwd = scratchFolder({
    "m.yaml": MANIFEST,
    "bad.yaml": "a: 1",
    "s.yaml": spec("  joint_abve: [drawer_slide, 0.1]"),
  });
  const resolve = async (source, config) => {
    const { status, json } = await benchwright(["resolve", source, "--json", "--env-config", config], { cwd });
    return { status, ...json() };
  };

  test.each([
    ["m.yaml", "{}", { status: 0, env_config: { arm: "panda" } }],
    ["m.yaml", '{"arm": "ur6"}', { status: 1, diagnostics: [{ code: "illegal-value", path: ["arm"], column: 9 }] }],
    ["m.yaml", '{"arm": "ur5", "arm": "panda"}', { status: 1, diagnostics: [{ code: "duplicate-key" }] }],
    ["bad.yaml", "{}", { status: 1, diagnostics: [{ code: "not-an-object" }] }],
    ["s.yaml", "{}", { status: 1, diagnostics: [{ code: "unknown-predicate", line: 4 }] }],
    [
      "drawer-open",
      '{"metric": "episode_reward"}',
      { status: 0, env_config: { robot: "arm7", metric: "episode_reward" } },
    ],
    ["gone.yaml", "{}", { code: "missing-file" }],
    ["m.yaml", "[", { code: "usage" }],
  ])("%s with %s", async (source, config, expected) => {
    expect(await resolve(source, config)).toMatchObject(expected);
  });
});
