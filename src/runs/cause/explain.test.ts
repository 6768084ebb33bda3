import { describe, expect, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { envOf, score } from "../../catalog/testing/lab.ts";
import { createRng } from "../../math/rng.ts";
import { EpisodeRunner } from "../episode-runner.ts";
import { runInThisThread } from "../practice.ts";
import { openSlider } from "../testing/slider.ts";
import { CauseLog } from "./cause-log.ts";
import { goalOf } from "./goal.ts";
import { groupByCause } from "./group.ts";
import { historyOf } from "./history.ts";

const open = { joint_above: ["slide", 0.1] };
const wide = { joint_above: ["slide", 0.5] };
const shut = { joint_below: ["slide", -0.1] };
const far = { joint_above: ["slide", 0.9] };
const free = { joint_below: ["slide", 0.95] };
const WORDS = Object.entries({ open, wide, shut, far, free }).map(([word, condition]) => {
  const [[name, args]] = Object.entries(condition);
  return [`${name}(${args.join(", ")})`, word];
});
const short = (text: string) => WORDS.reduce((so, [label, word]) => so.replaceAll(label, word), text);
const hold = (steps: number, condition: object) => ({ hold: { steps, condition } });

/** Puts the drawer at each position in turn, until the episode ends. */
async function explained(spec: Record<string, unknown>, positions: number[]) {
  const env = await envOf(spec);
  const log = new CauseLog(env.clauses);
  for (const slide of positions) {
    const { terminated } = score(env, { slide: [slide] });
    log.add();
    if (terminated) break;
  }
  const { ending, key, summary, reasons } = log.explain(env.summary());
  return { ending, key, summary: short(summary), reasons: reasons.map(({ step, text }) => [step, short(text)]) };
}

describe("a goal that was missed", () => {
  test.each([
    ["all: only what never held", { all: [open, far] }, [0.2, 0], "far never held."],
    [
      "all: never together, without the bystander",
      { all: [open, free, shut] },
      [0.2, -0.2],
      "open and shut each held, but never together.",
    ],
    ["any: no blame for an optional branch", { all: [{ any: [open, shut] }, far] }, [0.2], "far never held."],
    [
      "any: no branch",
      { any: [far, { all: [open, shut] }] },
      [0.2, -0.2],
      "Neither far nor (open and shut) ever held.",
    ],
    ["not", { not: open }, [0.2, 0.3], "open held at every step, and must not."],
    [
      "not any: only the member in the way",
      { not: { any: [open, shut] } },
      [0.2],
      "open held at every step, and must not.",
    ],
    [
      "not any: in turns",
      { not: { any: [open, shut] } },
      [0.2, -0.2],
      "not open and not shut each held, but never together.",
    ],
    ["not all", { not: { all: [open, free] } }, [0.2], "(open and free) held at every step, and must not."],
    ["hold: never begun", hold(3, { all: [open, far] }), [0.2], "far never held."],
    ["hold: broken off", hold(3, open), [0.2, 0.2, 0, 0.2, 0], "open held, but never for 3 steps in a row."],
    ["hold: cut short", hold(3, open), [0, 0.2, 0.2], "open still held at the end, but not yet for 3 steps in a row."],
    [
      "sequence: the stage that it stuck at",
      { sequence: [open, shut, far] },
      [0.2, 0],
      "At stage 2 of 3, shut never held after open.",
    ],
    [
      "sequence: the wrong order",
      { sequence: [open, shut] },
      [0, -0.2, 0.2, 0],
      "At stage 2 of 2, shut held out of order, and never after open.",
    ],
    [
      "sequence: a stage left out",
      { sequence: [open, shut] },
      [0, -0.2],
      "At stage 1 of 2, open never held. shut held, but out of order.",
    ],
    [
      "sequence: no step left",
      { sequence: [open, shut] },
      [0, 0.2],
      "At stage 2 of 2, no step was left for shut after open.",
    ],
    [
      "sequence: a hold before its turn",
      { sequence: [shut, hold(2, open)] },
      [0.2, 0.2, -0.2, 0],
      "At stage 2 of 2, (open for 2 steps) held out of order, and never after shut.",
    ],
    [
      "sequence: alternatives",
      { sequence: [open, { any: [shut, far] }] },
      [0.2, 0],
      "At stage 2 of 2, neither shut nor far ever held after open.",
    ],
    [
      "sequence: a stage that repeats",
      { sequence: [open, shut, open] },
      [0, 0.2, 0.2],
      "At stage 2 of 3, shut never held after open.",
    ],
    [
      "sequence: a stage that held from the start",
      { sequence: [far, free] },
      [0, 0],
      "At stage 1 of 2, far never held.",
    ],
  ])("%s", async (_, success, positions, summary) => {
    expect(await explained({ success }, positions)).toMatchObject({ ending: "timeout", summary });
  });

  test("the longest streak is a reason, and no part of the key", async () => {
    const spec = { success: hold(4, open) };
    const [two, one] = [await explained(spec, [0.2, 0, 0.2, 0.2, 0, 0.2]), await explained(spec, [0.2, 0])];
    expect(two.reasons).toEqual([
      [4, "open held, but never for 4 steps in a row. Its longest streak was 2 steps, to step 4."],
    ]);
    expect([two.key, one.key]).toEqual(["brief:success.hold", "brief:success.hold"]);
  });
});

describe.each([
  ["success", ""],
  ["failure", "Failure condition: "],
])("a %s condition that held", (role, lead) => {
  test.each([
    ["any: only the branch that did", { any: [shut, open] }, [0, 0.2], "open held."],
    ["any: no member of a branch that did not", { any: [{ all: [open, far] }, wide] }, [0.6], "wide held."],
    ["all", { all: [open, wide] }, [0.2, 0.6], "open held. wide held."],
    ["not", { not: { all: [free, { not: open }] } }, [0, 0.2], "open held."],
    ["not, of a leaf", { not: free }, [0, 1], "free did not hold."],
    ["hold", hold(2, open), [0.2, 0, 0.2, 0.2], "open held for 2 steps in a row."],
    ["sequence", { sequence: [open, shut] }, [-0.2, 0.2, -0.2], "open, then shut held, in that order."],
  ])("%s", async (_, condition, positions, summary) => {
    expect(await explained({ [role]: condition }, positions)).toMatchObject({ ending: role, summary: lead + summary });
  });
});

test("histories worked out from the leaves are the env's own, and every ending has a clause to blame", async () => {
  const rng = createRng(7n);
  const pick = <T>(items: T[]) => items[Math.floor(rng.uniform(0, items.length))];
  function draw(depth: number): object {
    if (depth === 0) return pick([open, wide, shut, free]);
    const next = () => draw(pick([0, depth - 1, depth - 1]));
    const word = pick(["all", "any", "sequence", "not", "hold"]);
    if (word === "hold") return hold(pick([1, 2, 3]), next());
    return { [word]: word === "not" ? next() : [next(), next()] };
  }
  for (let round = 0; round < 25; round++) {
    const env = await envOf({ success: draw(3), terminate_on_success: false });
    for (let seed = 0; seed < 20; seed++) {
      env.reset({ seed });
      const log = new CauseLog(env.clauses);
      const rows = [[false]];
      for (let step = 0; step <= seed % 7; step++) {
        score(env, { slide: [pick([-0.2, 0, 0.2, 0.6, 1])] });
        log.add();
        rows.push(env.clauses.map((clause) => clause.kind === "condition" && clause.holds()));
      }
      const readings = { lastStep: rows.length - 1, holds: (clause: number, step: number) => rows[step][clause] };
      expect(historyOf(goalOf(env.clauses).success, readings, 1)).toEqual(rows.map(([root]) => root));
      expect(log.explain(env.summary()).reasons).not.toEqual([]);
    }
  }
});

test("a practice run keeps causes by member, and a hidden episode keeps none", async () => {
  const suite = await openSlider({}, "rails.yaml");
  const { result } = await runInThisThread(suite, resolveConfig(suite, {}), { kind: "zero" }, { episodes: 2, seed: 0 });
  expect(
    groupByCause(result.episodes).map(({ benchmark, summary, episodes }) => [benchmark, summary, episodes.length]),
  ).toEqual([
    ["rails/near", "joint_above(rail, 0.2) never held.", 2],
    ["rails/far", "joint_above(rail, 0.9) never held.", 2],
  ]);
  const runner = new EpisodeRunner(suite, resolveConfig(suite, {}), { kind: "zero" });
  expect(Object.keys(await runner.run({ scenario: 0, episode: 0, seed: 0, hidden: true }))).toEqual(["outcome"]);
  await runner.close();
});

test("a goal that is drawn again once it is reached counts as having held", async () => {
  const reached = "{ joint_above: [rail, $goal] }";
  const spec = `scene: slider.xml
max_steps: 3
variables: { goal: { uniform: [-1, 9], when: ${reached} } }
success: { hold: { steps: 3, condition: ${reached} } }
`;
  const benchmark = await openSlider({ "slider.yaml": spec });
  const options = { episodes: 60, seed: 0, keep: "states" } as const;
  const { result, traces } = await runInThisThread(benchmark, resolveConfig(benchmark, {}), { kind: "zero" }, options);
  const column = traces[0].states.columns.findIndex(
    ({ path }) => path.join(".") === "success.hold.condition.joint_above",
  );
  const heldFirst = traces.map(({ states }) => states.clauses[column] > 0);
  expect(heldFirst).toContain(true);
  for (const [episode, { states }] of traces.entries()) {
    expect(states.clauses[states.columns.length + column] > 0).toBe(heldFirst[episode]);
    expect(result.episodes[episode].cause?.key.startsWith("never") ?? false).toBe(!heldFirst[episode]);
  }
});

test("an episode without a stored cause goes by its outcome", () => {
  const ended = { steps: 3, success: false, failure: false };
  const fault = { code: "policy-timeout", message: "" } as const;
  const groups = groupByCause([ended, { ...ended, success: true }, { ...ended, fault }, { ...ended, fault }]);
  expect(groups.map(({ key }) => key)).toEqual(["fault:policy-timeout", "timeout"]);
});
