import { expect, test } from "vitest";
import type { ContactRule } from "../physics.ts";
import { load, mjcf } from "../testing/scenes.ts";

/** A tilted box that slides on another, and a ball beside them. */
const SCENE = mjcf(`<geom type="box" size="1 1 .1" euler="0 20 0"/>
  <body pos="0 0 .2" euler="3 20 30"><freejoint/><geom type="box" size=".1 .1 .1" friction=".2"/></body>
  <body pos="0 .5 .2"><freejoint/><geom size=".1"/></body>`);

async function qposUnder(rule?: ContactRule) {
  const physics = await load(SCENE);
  physics.stepWithControl(100, () => rule && physics.reviseContacts(rule));
  return [...physics.data.qpos];
}

test("contacts that are written back as they were found give the engine's own motion", async () => {
  const own = await qposUnder();
  expect(await qposUnder((_a, _b, found) => found)).toEqual(own.map((value) => expect.closeTo(value, 10)));
});

test("a rule can drop the points of one pair and add to those of the next", async () => {
  const own = await qposUnder();
  const revised = await qposUnder((a, b, found) => (a === 1 || b === 1 ? [] : [...found, ...found, ...found]));
  const freeFall = 0.2 - (9.81 * 0.002 ** 2 * 100 * 101) / 2;
  expect(revised[2]).toBeCloseTo(freeFall, 10);
  expect(revised[9]).toBeCloseTo(own[9], 2);
  expect(revised[9]).not.toBe(own[9]);
});
