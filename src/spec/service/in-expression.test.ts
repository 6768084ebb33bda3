import { expect, test } from "vitest";
import { diagnosticsOf, envOf } from "../../catalog/testing/lab.ts";
import { complete } from "./complete.ts";
import { hover } from "./hover.ts";
import { quickFixes } from "./quick-fix.ts";

const HEAD =
  "scene: lab.xml\nenv_config_schema: { gain: { type: float, default: 1, desc: The gain } }\nvariables: { goal: { rotation: uniform } }\n";

/** `¦` marks the cursor. */
async function edited(marked: string, path = "spec.yaml") {
  const { physics, robots } = await envOf({});
  const whole = path.endsWith("json") ? marked : HEAD + marked;
  const above = whole.slice(0, whole.indexOf("¦")).split("\n");
  const file = { path, text: whole.replace("¦", ""), kind: "spec" as const, scene: { index: physics.index, robots } };
  const position = { line: above.length, column: above[above.length - 1].length + 1 };
  const covered = ({ line, column, endColumn }) => file.text.split("\n")[line - 1].slice(column - 1, endColumn - 1);
  return { file, position, covered };
}

test.each([
  ['success: { expr: "1 + no¦" }', "norm", "norm($1)", "no", "cube"],
  ["success:\n  expr: no¦rm(vel(cube)) > 0", "norm", "norm", "norm", "cube"],
  ["success:\n  expr: ¦", "time", "time", "", "cube"],
  ["success:\n  expr: >\n    time > 1 and\n    pos(cube, left/¦", "mark", "mark", "left/", "slide"],
  ["dense_reward:\n  - term: { type: expr, value: 'qpos(¦)' }", "slide", "slide", "", "loose"],
  ['observation: [{ type: expr, value: "2 * $g¦" }]', "$gain", "\\$gain", "$g", "cube"],
  ['success: { expr: "pos(cube).¦" }', "x", "x", "", "norm"],
  ["success:\n  ex¦", "expr", 'expr: "$1"', "ex", "norm"],
  ['{"success": {"expr": "sensor(op¦)"}}', "opening", "opening", "op", "cube"],
])("%j offers %s", async (marked, label, snippet, replaced, absent) => {
  const { file, position, covered } = await edited(marked, marked.startsWith("{") ? "spec.json" : undefined);
  const offered = complete(file, position);
  const found = offered.find((each) => each.label === label);
  expect(found && [found.snippet, covered(found.range)]).toEqual([snippet, replaced]);
  expect(offered.map((each) => each.label)).not.toContain(absent);
});

test.each([
  ["no¦rm(qpos(slide))", "norm", "`norm(v)`\n\nThe length."],
  ["norm(qpos(sl¦ide))", "slide", "slide\\: slide joint, -1 to 1 m"],
  ["inverse($go¦al).w", "$goal", "\\$goal\\: a rotation that each episode draws"],
  ["2 * $ga¦in", "$gain", "\\$gain\\: The gain"],
])("hover in %s explains %s", async (marked, word, markdown) => {
  const { file, position, covered } = await edited(`dense_reward: [{ expr: "${marked}" }]`);
  const found = hover(file, position);
  expect(found && [covered(found.range), found.markdown]).toEqual([word, markdown]);
});

test("a quick fix changes only the misspelt word", async () => {
  const { file, covered } = await edited('success: { expr: "pos(¦cubee).x > $gain * $goal.w" }');
  const diagnostics = await diagnosticsOf(file.text);
  const [{ edits }] = quickFixes(file.text, file.path, diagnostics, diagnostics[0]);
  expect(edits.map(({ range, text }) => [covered(range), text])).toEqual([["cubee", "cube"]]);
});
