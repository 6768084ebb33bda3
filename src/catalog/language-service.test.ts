import { describe, expect, test } from "vitest";
import { applyEdits, Lines } from "../document/text.ts";
import { encodeText, memorySource, textFiles } from "../files/file-source.ts";
import { createLanguageService } from "./language-service.ts";

const SCENE = `<mujoco><worldbody>
  <geom name="floor" type="plane" size="1 1 .1"/><site name="mark"/>
  <body name="drawer" pos="0 0 .3"><joint name="drawer_slide" type="slide" range="0 .25"/><geom name="panel" size=".05"/></body>
  <body name="mug" pos="1 0 .1"><freejoint name="mug_free"/><geom size=".05"/></body>
</worldbody><actuator><motor name="push" joint="drawer_slide"/></actuator>
<sensor><jointpos name="travel" joint="drawer_slide"/></sensor><keyframe><key name="ajar"/></keyframe></mujoco>`;
const HEAD = `scene: scene.xml
env_config_schema:
  depth: { type: float, range: [0.1, 0.2], default: 0.15, desc: "How *far*" }
  thing: { values: [mug, drawer], default: mug, desc: What }
`;
const SPEC = `${HEAD}instruction: Pull the $thing.\nsuccess:\n  joint_above: [drawer_slide, $depth]\n`;
const MANIFEST = "mode:\n  values: [fast, 'no way', '1', 2]\n  desc: d\nsize: {type: int, desc: d}\n";

/** `‸` marks the cursor. */
function open(marked, path = "a.yaml") {
  const text = marked.replace("‸", "");
  const files = textFiles({ "scene.xml": SCENE, "spec.yaml": SPEC, [path]: text });
  const offset = Math.max(0, marked.indexOf("‸"));
  const range = new Lines(text).rangeOf({ from: offset, to: offset });
  return { service: createLanguageService(memorySource(files)), files, text, path, range };
}

async function completions(marked, file) {
  const { service, path, range } = open(marked, file);
  return service.complete(path, range);
}

function edited(text, edits) {
  const lines = new Lines(text);
  const spans = edits.map(({ range, text }) => ({
    from: lines.offsetOf(range),
    to: lines.offsetOf({ line: range.endLine, column: range.endColumn }),
    text,
  }));
  return applyEdits({ text, original: (offset) => offset }, spans).text;
}

describe("completion", () => {
  test.each([
    ["‸", ["scene", "success"], ["$schema"]],
    [`${HEAD}max‸\nsuccess: contact_any`, ["max_steps"], ["scene", "success"]],
    [`${HEAD}success:\n  ‸`, ["all", "hold", "joint_above"], ["distance_neg", "steps"]],
    [`${HEAD}success:\n  all:\n    - jo‸\n    - contact_any`, ["joint_above", "not"], ["distance_neg"]],
    [
      `${HEAD}success:\n  all:\n    - joint_above: [‸\nmax_steps: 3`,
      ["drawer_slide", "$thing"],
      ["mug_free", "mug", "$depth"],
    ],
    [`${HEAD}success: { joint_above: [drawer_slide, ‸] }`, ["$depth"], ["$thing", "drawer_slide"]],
    [`${HEAD}success: { not: { body_above_z: { body: ‸ } } }`, ["mug", "mark"], ["panel"]],
    [`${HEAD}success: { contact_between: ["pa‸`, ["panel", "floor"], ["travel"]],
    [`${HEAD}success:\n  hold:\n    ‸`, ["steps", "all", "touching"], []],
    [`${HEAD}success:\n  hold:\n    all: []\n    ‸`, ["steps"], ["touching", "type"]],
    [`${HEAD}success:\n  predicate: joint_above\n  joint: drawer_slide\n  ‸`, ["value"], ["joint", "type", "all"]],
    [`${HEAD}dense_reward:\n  - term: { type: ‸ }`, ["distance_neg", "joint_above"], ["term"]],
    [
      `${HEAD}dense_reward:\n  - term: { type: distance_neg, body_a: mug, ‸ }`,
      ["body_b", "weight"],
      ["body_a", "joint"],
    ],
    [`${HEAD}init_state:\n  - keyframe: ‸`, ["ajar"], ["mug"]],
    [`${HEAD}init_state:\n  - randomize: {‸}`, ["type"], ["low"]],
    [`${HEAD}observation:\n  - { type: sensor, sensor: ‸ }`, ["travel"], []],
    [`${HEAD}terminate_on_success: ‸`, ["true", "false"], []],
    [`${HEAD}collision: contact_any\nmetric_name: ‸`, ["episode_reward", "collision_rate"], ["spl"]],
    [`${HEAD}robots: {mine: a.robot.yaml}\nsupported_robots: [‸]`, ["arm7", "mine"], []],
    ["scene: gone.xml\nsuccess:\n  ‸", ["joint_above"], []],
    ["benchmarks: {a: spec.yaml}\ndefaults:\n  scene: scene.xml\n  failure: {body_below_z: [‸]}", ["mug"], []],
    ["model: scene.xml\narm_joints: [‸]", ["drawer_slide"], ["mug"]],
    ["model: scene.xml\ntool: ‸", ["mark"], []],
    ["model: scene.xml\ngripper:\n  actuator: ‸", ["push"], []],
    ["n_episodes: 3\nbenchmark: ‸", ["drawer-open"], []],
    ["benchmark: spec.yaml\nenv_config:\n  depth: 0.1\n  ‸", ["thing", "metric"], ["depth"]],
    ["benchmark: spec.yaml\nenv_config: {thing: ‸}", ["mug", "drawer"], []],
    [`${MANIFEST}b:\n  type: int\n  ‸`, ["range", "desc", "when"], ["type", "values"]],
    [`${MANIFEST}b:\n  desc: d\n  when: {‸}`, ["mode"], ["size", "b"]],
    [`${MANIFEST}b:\n  desc: d\n  when: {mode: [fast, ‸]}`, ["no way", "2"], ["true"]],
    [`${MANIFEST}b:\n  when: {mode: fast}\n  values:\n    ‸`, ["fast"], []],
    ["env_config_schema:\n  a: {values: [x, y], default: ‸}", ["x", "y"], []],
    ["env_config_schema: {}\n‸", ["metric_menu"], ["scene"]],
  ])("%j", async (marked, offered, withheld) => {
    const labels = (await completions(marked)).map(({ label }) => label);
    expect(labels).toEqual(expect.arrayContaining(offered));
    expect(labels.filter((label) => withheld.includes(label))).toEqual([]);
  });

  test.each([`${HEAD}# suc‸`, `${HEAD}instruction: Open the ‸`, `${HEAD}nonsense:\n  ‸`])(
    "nothing in %j",
    async (marked) => {
      expect(await completions(marked)).toEqual([]);
    },
  );

  test.each([
    ["a.yaml", "success:\n  jo‸", "joint_above", "success:\n  joint_above: [joint, value]"],
    ["a.yaml", "success: jo‸", "joint_above", "success: { joint_above: [joint, value] }"],
    ["a.yaml", "success:\n  jo‸x: [a, 1]", "joint_above", "success:\n  joint_above: [a, 1]"],
    ["a.yaml", "success:\n  all: [‸]", "not", "success:\n  all: [{ not: {} }]"],
    ["a.yaml", "success:\n  all:\n    - an‸", "any", "success:\n  all:\n    - any:\n    - "],
    ["a.yaml", `${HEAD}max_steps: $d‸`, "$depth", `${HEAD}max_steps: $depth`],
    ["a.yaml", `${MANIFEST}b: {when: {mode: ‸}}`, "no way", `${MANIFEST}b: {when: {mode: no way}}`],
    ["a.yaml", `${MANIFEST}b: {when: {mode: ‸}}`, "1", `${MANIFEST}b: {when: {mode: "1"}}`],
    ["a.json", '{"success": {"jo‸"}}', "joint_above", '{"success": {"joint_above": ["joint", value]}}'],
    ["a.json", '{\n  "success": {},\n  ‸\n}', "mount", '{\n  "success": {},\n  "mount": {}\n}'],
    ["a.json", '{\n  "sc‸\n  "max_steps": 3\n}', "scene", '{\n  "scene": \n  "max_steps": 3\n}'],
    [
      "a.json",
      '{"scene": "scene.xml", "success": {"joint_above": [‸',
      "drawer_slide",
      '{"scene": "scene.xml", "success": {"joint_above": ["drawer_slide"',
    ],
  ])("in %s, %j takes %s", async (path, marked, label, expected) => {
    const { range, snippet } = (await completions(marked, path)).find((each) => each.label === label);
    const text = snippet.replace(/\\(.)|\$\{\d:(\w+)\}|\$\d/g, (_, escaped, name) => escaped ?? name ?? "");
    expect(edited(marked.replace("‸", ""), [{ range, text }])).toBe(expected);
  });
});

describe("hover", () => {
  test.each([
    ["success:\n  joint_ab‸ove: [drawer_slide, 0.1]", ["joint_above(joint, value)", "Unit: m or rad."]],
    ["success:\n  joint_above: [drawer_‸slide, 0.1]", ["slide joint, 0 to 0.25 m"]],
    ["success:\n  joint_above: [drawer_slide, 0.‸1]", ["`value`", "Unit: m or rad."]],
    ["success:\n  joint_above: [drawer_slide, $de‸pth]", ["How \\*far\\*"]],
    ["dense_reward:\n  - term: {type: distance‸_neg}", ["distance_neg(body_a, body_b, weight?)"]],
    ["control‸_hz: 20", ["Unit: Hz.", "Default: `50`."]],
  ])("%j", async (marked, parts) => {
    const { service, path, range } = open(HEAD + marked);
    const { markdown } = await service.hover(path, range);
    for (const part of parts) expect(markdown).toContain(part);
  });

  test("says nothing of an unknown key, and the path is known at any word", async () => {
    const { service, path, range } = open(`${HEAD}other:\n  - [a, b‸]`);
    expect(await service.hover(path, range)).toBeUndefined();
    expect(await service.pathAt(path, range)).toEqual(["other", 0, 1]);
  });
});

describe("a quick fix leaves a file with no error", () => {
  test.each([
    ["a.yaml", SPEC.replace("drawer_slide", "drawer_‸slid"), SPEC],
    ["a.yaml", SPEC.replace("joint_above", "joint_‸abve"), SPEC],
    ["a.yaml", SPEC.replace("$depth]", "$dep‸ht]"), SPEC],
    ["a.yaml", SPEC.replace("$depth]", "0,‸15]"), SPEC.replace("$depth]", "0.15]")],
    ["a.yaml", SPEC.replace("scene:", "scene‸"), SPEC],
    ["a.yaml", `${SPEC.replaceAll("\n  ", "\n\t").trimEnd()}‸\n`, SPEC],
    ["a.yaml", "payload_kg‸:\r\n  type: int\r\n", "payload_kg:\r\n  desc: payload kg\r\n  type: int\r\n"],
    ["a.json", '{"a": {"type": "int"‸}}', '{"a": {"desc": "a", "type": "int"}}'],
    ["a.json", '{"a": {"type": "flaot‸", "desc": "d"}}', '{"a": {"type": "float", "desc": "d"}}'],
    ["a.json", '{"a": {"values": [1,], "desc": "d",‸}}', '{"a": {"values": [1], "desc": "d"}}'],
    ["a.json", '{"a": {"values": [1]‸\n"desc": "d"}}', '{"a": {"values": [1],\n"desc": "d"}}'],
  ])("%s %j", async (file, marked, expected) => {
    const { service, files, text, path, range } = open(marked, file);
    const fixes = await service.quickFixes(path, range);
    expect(fixes.map(({ edits }) => edited(text, edits))).toEqual([expected]);
    files.set(path, encodeText(expected));
    expect((await service.lint(path)).diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  });

  test("and none renames a key to one that is there", async () => {
    const { service, path, range } = open("a: {type: int, desc: d, default: 1, defualt‸: 2}");
    expect(await service.quickFixes(path, range)).toEqual([]);
  });
});

test("results follow the scene's file as it changes, goes and comes back", async () => {
  const { service, files, path, range } = open(SPEC.replace("drawer_slide", "drawer_slide‸"));
  const state = async () => [
    (await service.lint(path)).diagnostics.map(({ code }) => code),
    (await service.complete(path, range)).filter(({ kind }) => kind === "name").map(({ label }) => label),
  ];
  expect(await state()).toEqual([[], ["drawer_slide"]]);
  files.delete("scene.xml");
  expect(await state()).toEqual([["missing-file"], []]);
  files.set("scene.xml", encodeText(SCENE.replaceAll("drawer_slide", "rail")));
  expect(await state()).toEqual([["unknown-name"], ["rail"]]);
});
