import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diagnosticsOf, envOf, LAB, marksOf, score } from "../../catalog/testing/lab.ts";
import { SPEC_FIELDS } from "../grammar.ts";
import { CONDITIONS, CONNECTIVES, TERMS } from "../vocabulary/library.ts";

const PARAMETER = "env_config_schema:\n  tol: {type: float, range: [-1, 1], default: 0.1, desc: d}\n";

describe("an error marks its word", () => {
  test.each([
    ["success: {joint_above: [slid, 0.1]}", "unknown-name", "slid"],
    ["success: {joint_abov: [slide, 0.1]}", "unknown-predicate", "joint_abov"],
    ["success: {predicate: joint_abov, joint: slide}", "unknown-predicate", "joint_abov"],
    ["success: {predicat: joint_above, joint: slide}", "unknown-key", "predicat"],
    ["success: {joint_above: {joint: slide, valeu: 1}}", "unknown-key", "valeu"],
    ["success: {joint_above: {joint: slide}}", "missing-key", "joint_above"],
    ["success: {joint_above: [slide]}", "argument-count", "joint_above"],
    ["success: {joint_above: [slide, 0.1, 7]}", "argument-count", "7"],
    ["success: {joint_above: [loose, 0.1]}", "wrong-kind", "loose"],
    ["success: {joint_above: [slide, high]}", "bad-type", "high"],
    ["success: {joint_above: [slide, .nan]}", "out-of-range", ".nan"],
    ["success: {distance_less_than: [cube, mark, -0.1]}", "out-of-range", "-0.1"],
    ["success: {inside_region: [cube, [0, 0, 0], [1, -1, 1]]}", "bad-range", "-1"],
    ["success: {inside_region: [cube, [0, 0], [1, 1, 1]]}", "bad-length", "[0, 0]"],
    ["success: {touching: [cube, ghost]}", "no-collision", "ghost"],
    ["success: {grasped: [cube]}", "no-gripper", "grasped"],
    ["success: {grasped: [cube, claw]}", "unknown-name", "claw"],
    ["success: {particles_inside: [[cube, cube], mark]}", "repeated-item", "cube"],
    ["success: {hold: {steps: 0, contact_any: []}}", "out-of-range", "0"],
    ["success: {hold: {contact_any: []}}", "missing-key", "hold"],
    ["success: {contact_any: [], at_rest: cube}", "conflicting-keys", "at_rest"],
    ["success: {joint_above: [slide, $opening]}", "unknown-parameter", "$opening"],
    [`${PARAMETER}success: {distance_less_than: [cube, mark, $tol]}`, "out-of-range", "$tol"],
    [`${PARAMETER}max_steps: $tol`, "bad-parameter", "$tol"],
    [`${PARAMETER}default_robot: $tol`, "bad-parameter", "$tol"],
    [
      "env_config_schema: {it: {values: [cube, mug], default: cube, desc: d}}\nsuccess: {at_rest: $it}",
      "unknown-name",
      "$it",
    ],
    [
      "env_config_schema: {it: {values: [cube], defualt: cube, desc: d}}\nsuccess: {at_rest: $it}",
      "unknown-attribute",
      "defualt",
    ],
    ["sucess: {contact_any: []}", "unknown-key", "sucess"],
    ["format: 2", "newer-format", "2"],
    ["default_robot: arm7\nsupported_robots: [trunk]", "unsupported-robot", "arm7"],
    ["default_robot: arm8\nmount: {pos: [0, 0, 0]}", "unknown-robot", "arm8"],
    ["action: {type: end_effector}", "bad-controller", "{type: end_effector}"],
    ["observation: [qpos, {type: qvel, name: qpos}]", "repeated-item", "{type: qvel, name: qpos}"],
    ["init_state: [{keyframe: ajr}]", "unknown-name", "ajr"],
    ["init_state: [{randomize: {type: gaussian}}]", "unknown-type", "gaussian"],
    ["init_state: [{randomize: {type: uniform, joint: slide, low: 1, high: 0}}]", "bad-range", "0"],
    ["init_state: [{randomize: {type: uniform, body: cube, low: 0, high: [1, 1, 1]}}]", "bad-type", "0"],
    ["init_state: [{randomize: {type: uniform, mass: cube, low: -2, high: 1}}]", "out-of-range", "-2"],
    ["metric_name: spl", "unknown-metric", "spl"],
    ["safety_metrics: {bumps: {limit: 1, desc: d}}", "unknown-metric", "bumps"],
    ["metrics: {m: {desc: d, direction: up, condition: contact_any}}", "bad-value", "up"],
    ["safety_metrics: {episode_reward: {limit: 1, desc: d}}", "bad-direction", "episode_reward"],
    ["navigation: {body: table, goal: mark}", "wrong-kind", "{body: table, goal: mark}"],
    ["supported_robots: [go1, spot]", "same-robot", "spot"],
    ["init_state: [{randomize: {type: choice, friction: ghost, values: [1]}}]", "no-collision", "ghost"],
    ["reference_policy: gone.ts", "missing-file", "gone.ts"],
  ])("%s", async (text, code, word) => {
    expect(await marksOf(`scene: lab.xml\n${text}\n`)).toEqual([[code, word]]);
  });
});

test("a misspelt name comes with the likely one", async () => {
  const [diagnostic] = await diagnosticsOf({ success: { joint_above: ["slid", 0] } });
  expect(diagnostic).toMatchObject({ suggestion: "slide", message: 'Unknown joint "slid". Did you mean "slide"?' });
});

test("a half-typed spec gets all its other diagnostics", async () => {
  const text =
    "scene: lab.xml\nmax_steps: 0\nsuccess:\n  all:\n    - joint_above: [slide,\nfailure:\n  body_below_z: [cub, 0]\n";
  expect(await marksOf(text)).toEqual(
    expect.arrayContaining([
      ["out-of-range", "0"],
      ["unknown-name", "cub"],
    ]),
  );
});

test("with no scene to hand, all but names is still checked", async () => {
  const text = "scene: gone.xml\nsuccess: {distance_less_than: [a, b, -1]}";
  expect(await marksOf(text)).toEqual([
    ["missing-file", "gone.xml"],
    ["out-of-range", "-1"],
  ]);
});

test("a fault in an included file is placed there", async () => {
  const files = {
    "a.xml": '<mujoco><include file="b.xml"/></mujoco>',
    "b.xml": '<mujoco>\n<worldbody>\n<geom type="cone"/></worldbody></mujoco>',
  };
  const [diagnostic] = (await diagnosticsOf({ scene: "a.xml" }, files)).filter(({ severity }) => severity === "error");
  expect(diagnostic).toMatchObject({ path: ["scene"], origin: { file: "b.xml", line: 3 } });
});

test("each supported robot and each scene that a task can pick is checked", async () => {
  const gripping = { scene: "", supported_robots: ["arm7", "rover"], success: { at_rest: "tool" } };
  expect((await diagnosticsOf(gripping)).map(({ message }) => message)).toEqual([
    expect.stringMatching(/"tool".*\(with rover\)$/),
  ]);

  const env_config_schema = { room: { values: ["lab.xml", "bare.xml"], default: "lab.xml", desc: "d" } };
  const spec = { scene: "$room", env_config_schema, success: { at_rest: "mark" } };
  const diagnostics = await diagnosticsOf(spec, { "bare.xml": LAB.replace('"mark"', '"spot"') });
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringMatching(/"mark".*\(with bare.xml\)$/)]);
});

test("a menu that depends on the scene or the robot is checked only where a task could choose it", async () => {
  const files = { "yard.xml": LAB.replace('"cube"', '"ball"') };
  const menu = (parent: string, values: object) => {
    return { values, default: Object.values(values)[0][0], when: { [parent]: Object.keys(values) }, desc: "d" };
  };
  const spec = (inYard: string) => ({
    scene: "$room",
    supported_robots: ["go1", "spot"],
    env_config_schema: {
      room: menu("robot", { go1: ["lab.xml"], spot: ["yard.xml"] }),
      thing: menu("room", { "lab.xml": ["cube", "bowl"], "yard.xml": ["bowl", inYard] }),
    },
    success: { at_rest: "$thing" },
  });
  const errorsOf = async (inYard: string) =>
    (await diagnosticsOf(spec(inYard), files)).filter(({ severity }) => severity === "error");
  expect(await errorsOf("ball")).toEqual([]);
  expect(await errorsOf("cube")).toMatchObject([
    { code: "unknown-name", message: expect.stringContaining("(with spot in yard.xml)") },
  ]);
  const env = await envOf(spec("ball"), { files, envConfig: { robot: "spot", room: "yard.xml", thing: "ball" } });
  expect(env.clauses[0].label).toBe("at_rest(ball)");
});

describe("what would have no effect draws a warning", () => {
  const masked = LAB.replace('name="front"', 'name="front" contype="2" conaffinity="2"');
  const paired = masked.replace("<actuator>", '<contact><pair geom1="shell" geom2="front"/></contact><actuator>');
  const friction = (part, low, more = "") =>
    `init_state:\n  - randomize: {type: uniform, friction: ${part}, low: ${low}, high: 2, ${more}}`;
  test.each([
    ["collision: {touching: [robot, drawer]}", "no-collision", masked],
    ["collision: {contact_between: [floor, front]}", "no-collision", masked],
    ["collision: {touching: [robot, drawer]}", undefined, paired],
    ["collision: {touching: [robot, robot]}", "no-collision"],
    ["collision: {touching: [world, robot]}", undefined],
    [friction("cube", 0.2), "no-effect"],
    [friction("cube", 1), undefined],
    [friction("cube", -0.2, "relative: true"), "no-effect"],
    [friction("drawer", 0.2), undefined, LAB.replace('name="front"', 'name="front" priority="1"')],
    [friction("drawer", 1), "no-effect", paired],
    [`${friction("cube", 0.2)}\n${friction("floor", 0.2).replace("init_state:\n", "")}`, undefined],
    ["init_state: [{set: {joint: slide, value: 45}}]", "outside-joint-range"],
    ["control_hz: 1000", "rounded-rate"],
    ["events: [{ every: [100, 200], kick: { body: cube, speed: 1 } }]", "never-happens"],
    ["variables: { v: { rotation: yaw, moves: ghost, every: 6 } }", "never-happens"],
    ["control_hz: 30", undefined],
    ["metric_name: episode_length\nfailure: {body_below_z: [cube, 0]}", undefined],
    [
      "metric_name: episode_reward\nfailure: {body_below_z: [cube, 0]}\ndense_reward: [{constant: -1}]",
      "missing-worst",
    ],
    ["metric_name: episode_reward\nfailure: {body_below_z: [cube, 0]}\ndense_reward: [{constant: 1}]", undefined],
    [PARAMETER, "unused-parameter"],
    [`${PARAMETER}instruction: Within $tol m, for $5.`, undefined],
    ["instruction: Lift the $thing.", "unknown-parameter"],
    ["robots: {panda: panda.robot.yaml}", "no-effect"],
  ])("%s", async (text, code, scene = LAB) => {
    const diagnostics = await diagnosticsOf(`scene: lab.xml\nsuccess: contact_any\n${text}`, { "lab.xml": scene });
    expect(diagnostics).toMatchObject(code ? [{ severity: "warning", code }] : []);
  });
});

test("a task's parameters reach the clauses, the instruction and the step limit", async () => {
  const spec = {
    instruction: "Lift the $thing for $5.",
    max_steps: "$horizon",
    env_config_schema: {
      thing: { values: ["cube", "bowl"], default: "cube", desc: "d" },
      horizon: { type: "int", range: [1, 90], default: 9, desc: "d" },
    },
    success: { body_above_z: ["$thing", 2] },
  };
  const env = await envOf(spec, { envConfig: { thing: "bowl", horizon: 4 } });
  expect([env.instruction, env.maxSteps]).toEqual(["Lift the bowl for $5.", 4]);
  expect(score(env, { cube: [0, 0, 3] }).info.success).toBe(false);
  expect(score(env, { bowl: [0, 0, 3] }).info.success).toBe(true);
});

test("a task's value that no range ruled out is still refused", async () => {
  const spec = {
    env_config_schema: { tol: { type: "float", default: 1, desc: "d" } },
    success: { body_upright: ["cube", "$tol"] },
  };
  await expect(envOf(spec, { envConfig: { tol: -1 } })).rejects.toMatchObject({ code: "bad-env-config" });
});

test("what can only score 0 draws a warning", async () => {
  const codes = async (spec) => (await diagnosticsOf(spec)).map(({ severity, code }) => `${severity} ${code}`);
  expect(await codes({})).toEqual(["warning no-success"]);
  expect(await codes({ success: { all: [] } })).toEqual(["warning empty-group"]);
  expect(await codes({ metric_name: "episode_reward" })).toEqual([]);
});

test("no spec makes the validator throw, and one that it passes runs", async () => {
  const declarations = [...CONNECTIVES, ...CONDITIONS, ...TERMS];
  const words = [
    ...declarations.flatMap(({ name, args }) => [name, ...Object.keys(args)]),
    ..."predicate type term randomize uniform low high keyframe qpos desc direction limit values default __proto__ constructor".split(
      " ",
    ),
  ];
  const leaf = fc.oneof(
    fc.constantFrom(
      "cube",
      "slide",
      "mark",
      "table",
      "robot",
      "$x",
      "",
      "uniform",
      "contact_any",
      "higher",
      null,
      true,
    ),
    fc.constantFrom(0, 1, -1, 0.5, Number.NaN, 1e308),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...words), tie("value"), { maxKeys: 2 }),
    ),
  }));
  const keys = Object.keys(SPEC_FIELDS).filter((key) => key !== "scene");
  const specs = fc.dictionary(fc.constantFrom(...keys, "success", "success", "dense_reward"), value, {
    minKeys: 1,
    maxKeys: 2,
  });
  let valid = 0;
  const property = fc.asyncProperty(specs, async (spec) => {
    if ((await diagnosticsOf(spec)).some(({ severity }) => severity === "error")) return;
    valid++;
    const env = await envOf(spec);
    expect(env.step(env.actionSpace.low.map(() => 0)).reward).not.toBeNaN();
    env.close();
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
  expect(valid).toBeGreaterThan(10);
});

test("thousands of unknown words are all reported, but only the first are searched for", async () => {
  const all = Array.from({ length: 1000 }, () => ({ joint_above: ["slid", "$tl"] }));
  const env_config_schema = { tol: { type: "float", default: 0, desc: "d" } };
  const diagnostics = await diagnosticsOf({ env_config_schema, success: { all } });
  expect(diagnostics).toHaveLength(2000);
  expect(diagnostics.filter(({ suggestion }) => suggestion)).toHaveLength(100);
});

test.each([
  ["", true],
  ['<option><flag filterparent="disable"/></option>', false],
  ['<option><flag filterparent="disable"/></option><contact><exclude body1="lid" body2="box"/></contact>', true],
  ['<contact><pair geom1="lid" geom2="box"/></contact>', false],
])("a lid that overlaps its box draws a warning just where the engine sees no touch: %s", async (more, isApart) => {
  const scene = `<mujoco>${more}<worldbody><body name="box"><freejoint/><geom name="box" size="0.1"/>
    <body name="lid" pos="0.15 0 0"><joint name="lid"/><geom name="lid" size="0.1"/></body>
  </body></worldbody><actuator><motor joint="lid"/></actuator></mujoco>`;
  const [spec, files] = [{ success: { touching: ["lid", "box"] } }, { "lab.xml": scene }];
  expect((await envOf(spec, { files })).reset().info.success).toBe(!isApart);
  expect(await diagnosticsOf(spec, files)).toMatchObject(isApart ? [{ code: "no-collision" }] : []);
});

test.each(["format: 2\nscene: lab.xml", "format: 2\nworld: lab.xml", "format: 2\nbenchmarks: {}"])(
  "a file of a later format is refused as that, whatever its keys: %j",
  async (text) => {
    await expect(envOf(text)).rejects.toMatchObject({ details: { diagnostics: [{ code: "newer-format" }] } });
  },
);
