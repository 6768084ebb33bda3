import { expect, test } from "vitest";
import { envOf, score } from "../../../catalog/testing/lab.ts";

const open = { joint_above: ["slide", 0.1] };
const shut = { joint_below: ["slide", -0.1] };

/** The verdict after each of the drawer's positions, as a string of 0 and 1. */
async function verdicts(success: unknown, positions: number[]) {
  const env = await envOf({ success });
  const play = () => positions.map((slide) => Number(score(env, { slide: [slide] }).info.success)).join("");
  const first = play();
  env.reset({ seed: 0 });
  expect(play(), "a second episode").toBe(first);
  return first;
}

test.each([
  ["not", { not: open }, [0, 1], "10"],
  ["any", { any: [open, shut] }, [0, 1, -1], "011"],
  ["all beside any", { all: [{ not: shut }], any: [open, shut] }, [0, 1, -1], "010"],
  ["an empty list beside a full one", { all: [], any: [open] }, [0, 1], "01"],
  ["an empty group", { all: [] }, [0, 1], "00"],
  ["hold", { hold: { steps: 3, ...open } }, [1, 1, 0, 1, 1, 1, 1, 0], "00000110"],
  [
    "hold behind a false sibling",
    { all: [{ joint_above: ["slide", 0.5] }, { hold: { steps: 2, all: [open] } }] },
    [0.2, 1],
    "01",
  ],
  [
    "hold behind a true sibling",
    { any: [{ joint_above: ["slide", 0.5] }, { hold: { steps: 2, all: [open] } }] },
    [1, 0.2],
    "11",
  ],
  ["sequence", { sequence: [open, shut] }, [-1, 1, 0, -1, 0], "00011"],
  ["sequence, one stage a step", { sequence: [open, open] }, [1, 1], "01"],
  [
    "hold that counts only in its turn",
    { sequence: [{ joint_above: ["slide", 0.5] }, { hold: { steps: 2, ...open } }] },
    [0.2, 0.2, 1, 1, 1],
    "00001",
  ],
])("%s", async (_, success, positions, expected) => {
  expect(await verdicts(success, positions)).toBe(expected);
});

test("a group comes before its members, and takes the margin that decides it", async () => {
  const env = await envOf({ success: { all: [open, { not: { any: [shut, { joint_above: ["slide", 0.9] }] } }] } });
  score(env, { slide: [0.7] });
  const readings = env.clauses.map((clause) => [
    clause.path.join("."),
    clause.kind === "condition" && clause.margin().toFixed(1),
  ]);
  expect(readings).toEqual([
    ["success.all", "0.2"],
    ["success.all.0.joint_above", "0.6"],
    ["success.all.1.not", "0.2"],
    ["success.all.1.not.any", "-0.2"],
    ["success.all.1.not.any.0.joint_below", "-0.8"],
    ["success.all.1.not.any.1.joint_above", "-0.2"],
  ]);
});
