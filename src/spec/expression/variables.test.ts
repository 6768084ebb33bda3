import { expect, test } from "vitest";
import { envOf, marksOf, score } from "../../catalog/testing/lab.ts";

test("expressions, and the clauses that are watched, follow variables as they are drawn again", async () => {
  const env = await envOf({
    variables: {
      command: {
        uniform: [
          [1, 2, 3],
          [2, 3, 4],
        ],
        every: 0.02,
      },
      thing: { choice: ["cube", "bowl"], every: 0.02 },
    },
    observation: [
      { type: "constant", name: "command", values: "$command" },
      { type: "position", body: "$thing" },
      { type: "expr", value: "[$command.y, pos($thing).x, $thing == 'bowl', pos($command).z]" },
    ],
    failure: { expr: "pos($thing).x > 5" },
  });
  const places = new Set<number>();
  for (let step = 0; step < 12; step++) {
    const { command, position, expr } = score(env).observation;
    // The cube is at x = 0, and the bowl at 1.
    expect([...expr]).toEqual([command[1], position[0], position[0], command[2]]);
    const failure = env.clauses.find(({ role }) => role === "failure");
    expect(failure?.kind === "condition" && failure.margin()).toBe(position[0] - 5);
    places.add(position[0]);
  }
  expect(places.size).toBe(2);
});

test("each goal counts once, even on the step after the last", async () => {
  const reached = { orientation_within: ["cube", "$goal", 0.1] };
  const counted = (condition: object) => ({ desc: "d", direction: "higher", condition, aggregate: "per_minute" });
  const env = await envOf({
    variables: { goal: { rotation: "uniform", when: reached } },
    observation: [
      { type: "expr", name: "goal", value: "$goal" },
      { type: "orientation", body: "cube", relative_to: "$goal" },
      { type: "expr", name: "error", value: "compose(inverse($goal), quat(cube))" },
    ],
    metrics: {
      by_word: counted(reached),
      by_expr: counted({ expr: "angle(quat(cube), $goal) < 0.1" }),
      by_axis: counted({ axis_aligned: ["cube", [0, 0, 1], "$goal", 0.01] }),
    },
  });
  let { observation } = env.reset({ seed: 3 });
  for (const isTurned of [true, true, false, true, false]) {
    ({ observation } = score(env, isTurned ? { cube: [0, 0, 1, ...observation.goal] } : {}));
    expect([...observation.orientation]).toEqual([...observation.error].map((part) => expect.closeTo(part, 12)));
  }
  // Three goals in 0.1 s.
  const rate = expect.closeTo(1800, 9);
  expect(env.summary().metrics).toMatchObject({ by_word: rate, by_expr: rate, by_axis: rate });
});

test("a variable's shape and menu are checked, beside the longest expression", async () => {
  const head = "scene: lab.xml\nvariables: { goal: { rotation: yaw }, colour: { choice: [red, blue] } }\n";
  const conditions = [
    "norm($goal * quat(cube)) > 0",
    "$colour == 'rde'",
    "pos($colour).x > 0",
    `${"1+".repeat(995)}$goal.w>0`,
  ];
  const text = `${head}success: ${JSON.stringify({ all: conditions.map((expr) => ({ expr })) })}`;
  expect(await marksOf(text)).toEqual([
    ["bad-type", "*"],
    ["bad-value", "rde"],
    ["unknown-name", "$colour"],
  ]);
});

test.each(["distance(pos(door), $goal)", "norm(($goal) - pos(door))", "norm(pos(door) - pos($goal))"])(
  "%s draws the way to the present goal",
  async (expr) => {
    const env = await envOf(`scene: lab.xml
variables: { goal: { uniform: [[0, 0, 0], [1, 1, 1]], every: 0.02 } }
dense_reward: [{ expr: "${expr} + norm(vel(door) - $goal)" }]`);
    const goal = [...score(env).observation.goal];
    expect(env.clauses.flatMap((clause) => clause.shapes())).toMatchObject([
      { kind: "body" },
      { kind: "segment", from: [4, 0, 1], to: goal },
      { kind: "sphere", center: goal },
    ]);
  },
);
