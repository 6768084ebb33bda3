import { expect, test } from "vitest";
import { diagnosticsOf, envOf, marksOf, score } from "../../catalog/testing/lab.ts";
import { mean } from "../../math/portable.ts";

const seen = (values: unknown) => [{ type: "constant", name: "seen", values }];

async function draws(variable: object, values: unknown = "$v", count = 400) {
  const env = await envOf({ variables: { v: variable }, observation: seen(values) });
  return Array.from({ length: count }, (_, seed) => [...env.reset({ seed }).observation.seen]);
}

test("a command is all zero one time in ten, and its small parts are zeroed", async () => {
  const box = [
    [-1, -1, 2],
    [1, 1, 3],
  ];
  const commands = await draws({ uniform: box, zero_chance: 0.1, zero_below: 0.25 }, "$v", 1000);
  const moving = commands.filter(([, , z]) => z !== 0);
  expect(moving.length / 1000).toBeCloseTo(0.9, 1.3);
  expect(commands.filter(([, , z]) => z === 0).flat()).not.toContainEqual(expect.toSatisfy((part) => part !== 0));
  expect(mean(moving.map(([x]) => Number(x === 0)))).toBeCloseTo(0.25, 1);
  expect(Math.min(...moving.map(([x]) => Math.abs(x) || 1))).toBeGreaterThanOrEqual(0.25);
});

test("rotations are uniform", async () => {
  const quats = await draws({ rotation: "uniform" }, "$v", 1000);
  for (const quat of quats) expect(Math.hypot(...quat)).toBeCloseTo(1, 12);
  // Of all orientations, (θ − sin θ) / π are within θ of a given one.
  for (const part of [0, 1, 2, 3])
    expect(mean(quats.map((quat) => Number(2 * Math.acos(Math.abs(quat[part])) < 2)))).toBeCloseTo(0.347, 1.1);
});

test("a draw follows from the seed and its name, whatever else is drawn", async () => {
  const v = { uniform: [0, 1] };
  const init_state = [{ randomize: { type: "uniform", joint: "slide", low: 0, high: 1 } }];
  const crowded = await envOf({ variables: { u: v, v }, init_state, observation: seen(["$v", "$u"]) });
  const [first, second] = crowded.reset({ seed: 3 }).observation.seen;
  expect([first]).toEqual((await draws(v, ["$v"], 4))[3]);
  expect(second).not.toBe(first);
});

test("a timer draws again after the step is paid, and a snapshot goes back", async () => {
  const env = await envOf({
    variables: { v: { uniform: [1, 2], every: 0.05 } },
    observation: seen(["$v"]),
    dense_reward: [{ constant: "$v" }],
  });
  const shown = [env.reset({ seed: 1 }).observation.seen[0]];
  const restore = env.checkpoint();
  const steps = Array.from({ length: 10 }, () => env.step([0]));
  shown.push(...steps.map(({ observation }) => observation.seen[0]));
  expect(steps.map(({ reward }) => reward)).toEqual(shown.slice(0, -1));
  expect([...shown.keys()].filter((step) => step > 0 && shown[step] !== shown[step - 1])).toEqual([3, 5, 8, 10]);
  restore();
  expect(steps.map(() => env.step([1]).observation.seen[0])).toEqual(shown.slice(1));
});

test("a goal that is reached is counted, drawn again, and shown by its body", async () => {
  const box = [
    [2, 0, 1],
    [9, 0, 1],
  ];
  const reached = { distance_less_than: ["cube", "$goal", 0.01] };
  const env = await envOf({
    variables: { goal: { uniform: box, when: reached, moves: "ghost" } },
    observation: [{ type: "position", body: "ghost" }, ...seen(["$goal.x"])],
    metrics: { goals: { desc: "Goals", direction: "higher", condition: reached, aggregate: "sum" } },
  });
  const first = env.reset({ seed: 0 }).observation;
  expect(score(env).observation).toEqual(first);
  const second = score(env, { cube: [...first.position] }).observation;
  expect(second.seen).not.toEqual(first.seen);
  expect([...second.position]).toEqual([second.seen[0], 0, 1]);
  score(env, { cube: [...second.position] });
  expect(env.summary().metrics.goals).toBe(2);
});

test("a choice picks the object, the sentence and the start, and a hold around it keeps its count", async () => {
  const env = await envOf({
    variables: { thing: { choice: { "red cube": "cube", bowl: "bowl" } }, z: { uniform: [2, 3] } },
    instruction: "Lift the $thing to $z.",
    init_state: [{ set: { joint: "hinge", value: "$z" } }],
    success: { hold: { steps: 2, body_above_z: ["$thing", "$z"] } },
  });
  const things = [0, 1, 2, 3, 4, 5].map((seed) => {
    const { info, observation } = env.reset({ seed });
    const [, thing, z] = /^Lift the (.+) to (.+)\.$/.exec(String(info.instruction)) ?? [];
    expect(env.instruction).toBe(info.instruction);
    expect(observation.qpos[23]).toBeCloseTo(Number(z), 1.9);
    const [wanted, other] = thing === "bowl" ? ["bowl", "cube"] : ["cube", "bowl"];
    const verdicts = [other, other, wanted, wanted].map((name) => score(env, { [name]: [0, 0, 4] }).info.success);
    expect(verdicts).toEqual([false, false, false, true]);
    return thing;
  });
  expect(new Set(things)).toEqual(new Set(["red cube", "bowl"]));
});

test("no task can make the instruction tell a variable", async () => {
  const spec = {
    env_config_schema: { note: { type: "str", default: "", desc: "A note" } },
    variables: { secret: { uniform: [0, 1] }, told: { choice: [7] } },
    instruction: "$told $note",
  };
  expect((await envOf(spec, { envConfig: { note: "$secret" } })).instruction).toBe("7 $secret");
});

test.each([
  ["v: {uniform: [1, 9]}", "max_steps: $v", "bad-variable", "$v"],
  ["v: {uniform: [1, 9]}", "action: {type: actuators, scale: $v}", "bad-variable", "$v"],
  ["v: {choice: [1, 9]}", "success: {hold: {steps: $v, condition: contact_any}}", "bad-variable", "$v"],
  ["v: {uniform: [-1, 1]}", "success: {distance_less_than: [cube, bowl, $v]}", "out-of-range", "$v"],
  ["v: {uniform: [1, 2], zero_chance: 0.1}", "success: {at_rest: [cube, $v]}", "out-of-range", "$v"],
  ["v: {choice: [cube, cub]}", "success: {body_above_z: [$v, 1]}", "unknown-name", "$v"],
  ["v: {rotation: uniform}", "success: {body_above_z: [$v, 1]}", "bad-type", "$v"],
  ["v: {uniform: [0, 2]}", "success: {inside_region: [cube, [$v, 0, 0], [1, 1, 1]]}", "bad-range", "1"],
  ["v: {uniform: [0, 2]}", "success: {body_above_z: [cube, $v.x]}", "bad-variable", "$v.x"],
  ["v: {uniform: [0, 2]}", "success: {body_above_z: [cube, $w]}", "unknown-parameter", "$w"],
  ["v: {choice: [slide, hinge], every: 1}", "dense_reward: [{joint_progress: $v}]", "bad-value", "$v"],
  ["v: {uniform: [2, 1]}", "success: {body_above_z: [cube, $v]}", "bad-range", "[2, 1]"],
  ["v: {choice: [1, a]}", "", "bad-type", "[1, a]"],
  ["v: {choice: [1], every: [2, 1]}", "", "bad-range", "[2, 1]"],
  ["v: {rotation: yaw, moves: cube}", "", "wrong-kind", "cube"],
  ["u: {choice: [1]}, v: {uniform: [0, $u]}", "", "bad-variable", "$u"],
  ["a-b: {choice: [1]}", "", "bad-name", "a-b"],
])("%s with %s is refused", async (variables, use, code, word) => {
  expect(await marksOf(`scene: lab.xml\nvariables: {${variables}}\n${use}`)).toEqual([[code, word]]);
});

test("a variable that nothing uses is pointed out", async () => {
  const found = await diagnosticsOf({ variables: { v: { choice: [1] } }, success: "contact_any" });
  expect(found.map(({ code }) => code)).toEqual(["unused-variable"]);
});

test("the default observation has what the goal depends on, but not what the instruction says or a start hides", async () => {
  const env = await envOf({
    variables: { z: { choice: [7] }, thing: { choice: ["cube", "bowl"] }, told: { choice: [2] }, kg: { choice: [3] } },
    instruction: "Hold it for $told.",
    init_state: [{ set: { mass: "cube", value: "$kg" } }],
    success: { body_above_z: ["$thing", "$z"] },
    dense_reward: [{ constant: "$told" }],
  });
  const { observation } = env.reset({ seed: 0 });
  expect(Object.keys(observation).slice(3)).toEqual(["cube_pos", "bowl_pos", "z", "thing"]);
  expect([[...observation.z], [...observation.thing].sort()]).toEqual([[7], [0, 1]]);
});

test("the default observation has a goal that only a metric counts", async () => {
  const metrics = { near: { desc: "Near", direction: "higher", condition: { body_above_z: ["cube", "$z"] } } };
  const env = await envOf({ variables: { z: { choice: [7] } }, metrics, metric_name: "near" });
  expect([...env.reset({ seed: 0 }).observation.z]).toEqual([7]);
});

test("too many values to check, and too much to remember, are refused", async () => {
  const variables = { v: { choice: Array.from({ length: 1000 }, (_, value) => value) } };
  const codes = async (spec: object) =>
    (await diagnosticsOf({ success: "contact_any", ...spec })).map(({ code }) => code);
  expect(await codes({ variables, observation: seen(Array(150).fill("$v")) })).toEqual(["too-large"]);
  const long = { type: "qpos", history: 100, delay: 100 };
  expect(await codes({ observation: Array.from({ length: 900 }, (_, n) => ({ ...long, name: `q${n}` })) })).toEqual([
    "too-large",
  ]);
});

test.each([
  ["hold", { hold: { steps: 3, expr: "$v < 2" } }],
  ["sequence", { sequence: [{ expr: "$v < 2" }, { expr: "time > 0" }, { expr: "time > 0" }] }],
])("a goal whose `when` is a %s is counted and paid once", async (_, reached) => {
  const env = await envOf({
    variables: { v: { uniform: [0, 1], when: reached } },
    terminate_on_success: false,
    success: { hold: { steps: 7, expr: "$v < 2" } },
    dense_reward: [reached, { type: "indicator", condition: reached, weight: 10 }],
    observation: [{ type: "condition", condition: reached }],
    metrics: { goals: { desc: "Goals", direction: "higher", condition: reached, aggregate: "per_minute" } },
  });
  const steps = Array.from({ length: 7 }, () => env.step([0]));
  expect(steps.map(({ reward }) => reward)).toEqual([0, 0, 11, 0, 0, 11, 0]);
  expect(steps[6]).toMatchObject({ info: { success: true }, observation: { condition: Float64Array.of(0) } });
  expect(env.summary().metrics.goals).toBeCloseTo((2 * 60) / (7 * env.controlPeriod), 9);
});
