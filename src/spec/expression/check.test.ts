import fc from "fast-check";
import { expect, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { diagnosticsOf, envOf, marksOf, score, sourceOf } from "../../catalog/testing/lab.ts";
import type { Finding } from "../../core/diagnostic.ts";
import { parseDocument } from "../../document/parse.ts";
import { createStage } from "../../env/stage.ts";
import { bindTerm } from "../bind/clause.ts";
import { INVALID } from "../bind/context.ts";
import { bindValue } from "../bind/value.ts";
import { boundsOf, type Expression } from "./expression.ts";
import { WORDS } from "./library.ts";

const HEAD = `scene: lab.xml
env_config_schema:
  mode: { values: [easy, hard], default: easy, desc: d }
instruction: $mode
`;

// biome-ignore format: A line for each case.
const FAULTS = [
  ["pos(cubee).x > 0", "unknown-name", "cubee"],
  ["qpos(slide, loose).x > 0", "wrong-kind", "loose"],
  ["force(ghost) > 0", "no-collision", "force"],
  ["poss(cube).x > 0", "unknown-name", "poss"],
  ["cube.x > 0", "unknown-name", "cube"],
  ["constructor > 0", "unknown-name", "constructor"],
  ["pos(cube).q > 0", "unknown-name", "q"],
  ["pos(cube)[3] > 0", "out-of-range", "3"],
  ["norm(qvel[6:2]) > 0", "out-of-range", "6:2"],
  ["pos(cube) > 0", "bad-type", "pos(cube)"],
  ["pos(cube).x", "bad-type", "pos(cube).x"],
  ["time > 0 and step", "bad-type", "step"],
  ["norm(pos(cube) + [1, 2]) > 0", "bad-length", "+"],
  ["(quat(cube) * quat(bowl)).w > 0", "bad-type", "*"],
  ["norm(cross(pos(cube), 1)) > 0", "bad-type", "1"],
  ["clip(1, 2) > 0", "argument-count", "clip"],
  ["pos(cube, bowl, mark).x > 0", "argument-count", "mark"],
  ["sqrt(0,5) > 0", "argument-count", "5"],
  ["time > 0,5", "syntax", ","],
  ["time > $limt", "unknown-parameter", "$limt"],
  ["$mode == 1", "bad-type", "=="],
  ["$mode == 'haard'", "bad-value", "haard"],
  ["time > 1 && time < 2", "syntax", "&&"],
  ["time ** 2 > 1", "syntax", "**"],
  ["time = 1", "syntax", "="],
  ["time > 1 2", "syntax", "2"],
  ["(time > 1", "syntax", "1"],
  ["time > 1 and", "syntax", "and"],
  ["time > 1e999", "out-of-range", "1e999"],
  [`${"(".repeat(33)}1${")".repeat(33)} > 0`, "too-deep", "("],
];

test("each fault is marked at its word", async () => {
  const items = FAULTS.map(([text]) => `    - expr: ${JSON.stringify(text)}\n`);
  expect(await marksOf(`${HEAD}success:\n  all:\n${items.join("")}`)).toEqual(FAULTS.map(([, ...mark]) => mark));
});

test.each([
  ['{ expr: "log(time) > 1" }', 'Write "ln" for "log".'],
  ['{ expr: "time % 2 > 1" }', 'Write "mod(x, period)" for "%".'],
  ["{ expr: max(time, 1) > 2 }", "YAML ends this expression at its comma. Put quotes around it."],
])("%s is told what to write", async (written, message) => {
  expect(await diagnosticsOf(`scene: lab.xml\nsuccess: ${written}`)).toMatchObject([{ message }]);
});

test("in every style of scalar", async () => {
  const scalars = [
    "pos(cube).x > 0 and\n        pos(cubee).x > 0 # cubee",
    "'pos(''cube'').x > 0 and pos(''cubee'').x > 0'",
    '"pos(\\"cub\\u0065\\").x\\t> 0 \\\n        and\\n pos(cubee).x > 0"',
    "|- # cubee\n        pos(cube).x > 0\n\n          and pos(cubee).x > 0",
    ">\n        pos(cube).x > 0 and\n        pos(cubee).x > 0",
    "&shared !!str pos(cubee).x > 0",
  ];
  const text = `${HEAD}success:\n  all:\n${scalars.map((scalar) => `    - expr: ${scalar}\n`).join("")}`;
  const marks = scalars.map(() => ["unknown-name", "cubee"]);
  expect(await marksOf(text)).toEqual(marks);
  expect(await marksOf(text.replaceAll("\n", "\r\n"))).toEqual(marks);
  expect(await marksOf(`${text}    - expr: *shared\n`)).toEqual([...marks, ["unknown-name", "*shared"]]);

  const json = '{"expr": "pos(\\"left\\/a\\").x > nope"}';
  const range = parseDocument(json, "a.json").rangeOf(["expr"], "value", { from: 18, to: 22 });
  expect(json.slice(range.column - 1, range.endColumn - 1)).toBe("nope");
});

test("faults that only the built env shows are marked too", async () => {
  expect(await marksOf(`${HEAD}observation: [{ type: expr, value: "action[2]" }]`)).toEqual([["bad-value", "2"]]);
  expect(await marksOf(`${HEAD}success: { expr: "2 + 1 / time > 0" }`)).toEqual([["not-finite", "1 / time"]]);
});

test("length and size have limits, and a parameter in an expression counts as used", async () => {
  const codes = async (expr: string) =>
    (await diagnosticsOf({ env_config_schema: { k: { type: "int", default: 1, desc: "d" } }, success: { expr } })).map(
      ({ code }) => code,
    );
  expect(await codes(`${"1+".repeat(998)}$k>0`)).toEqual([]);
  expect(await codes(`${"1+".repeat(999)}$k>0`)).toEqual(["too-large"]);
  expect(await codes(`sum([qpos, qvel]${"*$k".repeat(600)}) > 0`)).toEqual(["too-large"]);
});

test.each([
  ["exp(-(vel(cube).x - $k)^2 / 0.25)", false],
  ["1 - tanh(5 * distance(pos(cube), pos(bowl)))", false],
  ["sum(action^2) * (time > 1) + $k", false],
  ["0.5 - tanh(distance(pos(cube), pos(bowl)))", true],
  ["-norm(action)", true],
  ["pos(cube).z", true],
  ["1 - $k", true],
])("failing sooner could improve a reward of %s: %s", async (expr, improves) => {
  const spec = {
    env_config_schema: { k: { type: "float", default: 0, range: [0, 3], desc: "d" } },
    failure: { expr: "time > 1" },
    dense_reward: [{ expr }],
    metric_name: "episode_reward",
  };
  const benchmark = await openBenchmark("spec.yaml", sourceOf(spec));
  const { manifest } = benchmark.select(resolveConfig(benchmark, { envConfig: { k: 2 } })).scenarios[0];
  expect(manifest.early_end?.improves).toEqual(improves ? ["episode_reward"] : []);
});

async function binder() {
  const env = await envOf({});
  score(env, { slide: [-0.3], hinge: [2] });
  const { physics, robots } = env;
  const stage = createStage({ physics, robots }, 1, 1);
  return (expr: string) => {
    const findings: Finding[] = [];
    const scene = { index: physics.index, robots };
    const call = bindTerm({ expr }, [], {
      report: (finding) => findings.push(finding),
      scene,
      parameters: { fields: {} },
      bind: bindValue,
    });
    return { findings, call: call === INVALID ? undefined : call, stage };
  };
}

test("no text makes the checker throw, and each fault lies inside it", async () => {
  const bind = await binder();
  const pieces = [
    ..."()[].,:+-*/^<>='\"$ \n\\1e😀",
    ..."== and or not cube slide 0.5 x $k __proto__ toString".split(" "),
    ...WORDS.flatMap(({ name }) => [name, `${name}(`]),
  ];
  const soup = fc
    .array(fc.oneof(fc.constantFrom(...pieces.slice(0, 35)), fc.constantFrom(...pieces)), { maxLength: 14 })
    .map((all) => all.join(""));
  const long = fc.tuple(soup, fc.nat(700), soup).map(([piece, times, end]) => piece.slice(0, 3).repeat(times) + end);
  const damaged = fc
    .tuple(fc.constantFrom(...FAULTS), fc.nat(30), fc.nat(3), fc.constantFrom("", ...pieces))
    .map(([[text], at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut));
  const property = fc.property(fc.oneof(soup, long, damaged, fc.string({ unit: "binary" })), (text) => {
    const { findings, call } = bind(text);
    expect(findings.length === 0).toBe(call !== undefined);
    for (const { within } of findings)
      if (within) expect(0 <= within.from && within.from <= within.to && within.to <= text.length).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a value always lies within the bounds from which a term's signs come", async () => {
  const bind = await binder();
  const ofOne = "- abs sign floor round sqrt exp ln tanh sin cos asin acos wrap".split(" ");
  const { formula } = fc.letrec<{ formula: string }>((tie) => ({
    formula: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("0", "1", "2", "3", "0.5", "(-1)", "(-2)", "1e308", "qpos(slide)", "qpos(hinge)", "time", "pi"),
      fc.tuple(fc.constantFrom(...ofOne), tie("formula")).map(([name, x]) => `(${name}(${x}))`),
      fc.tuple(tie("formula"), fc.constantFrom(..."+-*/^<"), tie("formula")).map((parts) => `(${parts.join("")})`),
      fc
        .tuple(
          fc.constantFrom(
            "min(A,B)",
            "max([A,B])",
            "mod(A,B)",
            "clip(A,B,1)",
            "sum([A,B])",
            "mean([A,B])",
            "[A,B].y",
            "if(A>0,B,1)",
          ),
          tie("formula"),
          tie("formula"),
        )
        .map(([form, a, b]) => form.replace("A", a).replace("B", b)),
    ),
  }));
  let bounded = 0;
  const property = fc.property(formula, (text) => {
    const { call, stage } = bind(text);
    const value = call?.build(stage).watchedValue?.() as number;
    const [low, high] = boundsOf(call?.args.value as Expression);
    if (Number.isFinite(value) && (low >= 0 || high <= 0)) bounded++;
    expect(value < low || value > high).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 1500, examples: [["(-1)^1e308"]] });
  expect(bounded).toBeGreaterThan(500);
});
