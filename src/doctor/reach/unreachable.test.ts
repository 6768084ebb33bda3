import fc from "fast-check";
import { expect, it } from "vitest";
import { findingsOf, HEALTHY, SCENE } from "../testing/rig.ts";

const above = (value) => ({ joint_above: ["rail", value] });
const below = (value) => ({ joint_below: ["rail", value] });
const high = (z) => ({ body_above_z: ["ball", z] });
const near = (a, b, distance) => ({ distance_less_than: [a, b, distance] });
const all = (...members) => ({ all: members });
const any = (...members) => ({ any: members });
const not = (member) => ({ not: member });
const hold = (steps, member) => ({ hold: { steps, ...member } });
const sequence = (...members) => ({ sequence: members });
const touch = () => ({ touching: ["cart", "ball"] });

async function unreachable(changes) {
  const found = await findingsOf(changes);
  const ours = ["unreachable", "success-at-reset", "failure-at-reset"];
  expect(found.filter(({ code }) => !ours.includes(code))).toEqual([]);
  return found.filter(({ code }) => code === "unreachable");
}

it.each([
  [above(1.5), "joint_above", "beyond the joint's range, -1 to 1 m"],
  [below(-1.5), "joint_below", "beyond the joint's range"],
  [not(below(1.5)), "not.joint_below", "beyond the joint's range"],
  [hold(3, all(touch(), above(2))), "hold.all.1.joint_above", "beyond the joint's range"],
  [sequence(above(0.5), below(-2)), "sequence.1.joint_below", "beyond the joint's range"],
  [
    all(above(0.5), touch(), below(0.4)),
    "all.2.joint_below",
    "joint_below(rail, 0.4) contradicts joint_above(rail, 0.5).",
  ],
  [all(above(0.5), below(0.5)), "all.1.joint_below", "contradicts"],
  [all(high(0.5), { body_below_z: ["ball", 0.4] }), "all.1.body_below_z", "contradicts"],
  [all(high(0.5), { inside_region: ["ball", [0, 0, 0], [1, 1, 0.3]] }), "all.1.inside_region", "contradicts"],
  [
    all(near("ball", "cart", 0.1), not(near("cart_centre", "ball", 0.2))),
    "all.1.not.distance_less_than",
    "not distance_less_than",
  ],
  [all(near("ball", "post", 0.1), near("ball", "marker", 0.1)), "all.1.distance_less_than", "contradicts"],
  [all({ body_on: ["ball", "cart"] }, { body_on: ["cart", "ball"] }), "all.1.body_on", "contradicts"],
  [all(touch(), not(touch())), "all.1.not.touching", "not touching(cart, ball) contradicts touching(cart, ball)"],
  [all(any(above(0.8), below(-0.8)), above(-0.5), below(0.5)), "all.2.joint_below", "contradicts"],
  [not(any(above(0.2), below(0.3))), "not.any.1.joint_below", "contradicts"],
  [all(hold(5, above(0.5)), below(0.2)), "all.1.joint_below", "contradicts"],
  [{ body_above_z: ["post", 0.5] }, "body_above_z", "no joint can change that"],
  [near("post", "marker", 0.1), "distance_less_than", "no joint can change that"],
  [near("cart", "cart_top", 0.01), "distance_less_than", "no joint can change that"],
  [{ touching: ["post", "floor"] }, "touching", "no joint can change that"],
  [near("cart", "marker", 0), "distance_less_than", "met by no state"],
  [hold(61, above(0.5)), "hold", "takes at least 61 steps, but max_steps is 60"],
  [sequence(hold(30, above(0.5)), hold(31, below(0))), "sequence", "takes at least 61 steps"],
])("proves that %j never holds", async (success, path, words) => {
  const found = await unreachable({ success });
  expect(found.map(({ severity, path }) => [severity, path.join(".")])).toEqual([["error", `success.${path}`]]);
  expect(found[0].message).toContain(words);
});

it("blames each option of an `any` that has no live one", async () => {
  expect(await unreachable({ success: any(above(2), below(-2)) })).toHaveLength(2);
});

it.each([
  any(above(2), above(0.5)),
  any(above(0.5), below(-0.5)),
  any(all(above(0.5), below(0.4)), touch()),
  all(not(above(2)), above(0.5)),
  all(not(all(above(0.5), below(0.4))), touch()),
  all(not(above(0.5)), not(below(0.5))),
  all(above(0.5), not(hold(5, above(0.5)))),
  all(sequence(above(0.5)), below(-0.5)),
  sequence(above(0.5), below(-0.5)),
  sequence(touch(), not(touch())),
  hold(60, above(0.5)),
  all(above(0.5), { body_above_z: ["post", 0] }),
  all({ body_above_z: ["cart_top", 0.53] }, { body_below_z: ["cart", 0.52] }, above(0.5)),
  all(near("ball", "cart", 0.2), not(near("ball", "cart", 0.1))),
  all({ planar_distance_less_than: ["ball", "cart", 0.1] }, not(near("ball", "cart", 0.2))),
  near("cart", "marker", 0.1),
])("says nothing of %j", async (success) => {
  expect(await unreachable({ success })).toEqual([]);
});

it.each([
  [above(0.6), above(0.5), "joint_above"],
  [all(touch(), high(0.5)), any(below(-0.5), touch()), "all.0.touching"],
  [sequence(above(0.6), below(0)), above(0.5), "sequence.0.joint_above"],
  [near("ball", "marker", 0.1), high(0.3), "distance_less_than"],
])("finds that %j implies the failure %j", async (success, failure, path) => {
  const found = await unreachable({ success, failure });
  expect(found.map(({ path }) => path.join("."))).toEqual([`success.${path}`]);
  expect(found[0].message).toContain("so is the failure");
});

it.each([above(0.7), hold(5, above(0.5)), all(above(0.5), touch())])(
  "lets the failure %j overlap the goal",
  async (failure) => {
    expect(await unreachable({ failure })).toEqual([]);
  },
);

it("trusts a fixed body that some starts put in place", async () => {
  const placed = { randomize: { type: "uniform", body: "post", low: [0.8, 2, 0.1], high: [0.8, 2, 0.9] } };
  const success = all(HEALTHY.success, { body_above_z: ["post", 0.5] });
  expect(await unreachable({ init_state: [placed], success })).toEqual([]);
});

it.each([
  [{ success: above(1) }, "very end of the joint's range"],
  [{ failure: below(-3) }, "No episode can fail."],
  [{ collision: { touching: ["post", "floor"] } }, "never holds"],
])("only warns of %j", async (changes, words) => {
  expect(await unreachable(changes)).toMatchObject([{ severity: "warning", message: expect.stringContaining(words) }]);
});

it("gives up on a goal with too many cases, and claims nothing", async () => {
  const options = Array.from({ length: 40 }, (_, step) => any(high(step / 100), high(1 + step / 100)));
  expect(await unreachable({ success: all(...options, above(0.5)) })).toEqual([]);
});

it("rules out a goal on one joint exactly where no position meets it without failing", async () => {
  const threshold = fc.constantFrom(-1.5, -0.5, 0.25, 0.5, 1.5);
  const { condition } = fc.letrec((tie) => {
    const members = fc.array(tie("condition"), { minLength: 2, maxLength: 3 });
    const groups = [
      members.map((list) => all(...list)),
      members.map((list) => any(...list)),
      tie("condition").map(not),
    ];
    return { condition: fc.oneof({ maxDepth: 3 }, threshold.map(above), threshold.map(below), ...groups) };
  });
  function holds(clause, x) {
    const [[word, args]] = Object.entries(clause);
    if (word === "not") return !holds(args, x);
    if (word === "all" || word === "any") return args[word === "all" ? "every" : "some"]((each) => holds(each, x));
    return word === "joint_above" ? x > args[1] : x < args[1];
  }
  const positions = Array.from({ length: 17 }, (_, step) => step / 8 - 1);
  const property = fc.asyncProperty(condition, condition, async (success, failure) => {
    const safe = positions.filter((x) => !holds(failure, x));
    fc.pre(safe.length > 0);
    const errors = (await unreachable({ success, failure })).filter(({ severity }) => severity === "error");
    expect(errors.length === 0).toBe(safe.some((x) => holds(success, x)));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it("knows that the mocap body which drags a hand can move", async () => {
  const files = {
    "scene.xml": SCENE.replace("<actuator>", '<equality><weld body1="marker" body2="cart"/></equality><actuator>'),
    "cart.robot.yaml": { model: "scene.xml", arm_joints: ["rail"], tool: { site: "cart_centre" }, mocap: "marker" },
  };
  const spec = { robots: { cart: "cart.robot.yaml" }, default_robot: "cart", action: { type: "end_effector" } };
  expect(await findingsOf({ ...spec, success: { body_above_z: ["marker", 0.51] } }, "starts", files)).toEqual([]);
});

it.each([
  { variables: { x: { uniform: [0.5, 3] } }, success: { joint_above: ["rail", "$x"] } },
  { variables: { thing: { choice: ["post", "ball"] } }, success: { body_above_z: ["$thing", 0.5] } },
  { variables: { at: { choice: [[0, 0, 9]], moves: "marker" } }, success: near("post", "marker", 0.1) },
  { events: [{ at: 0.5, set: { body: "post", pos: [0, 2, 1] } }], success: { body_above_z: ["post", 0.5] } },
])("proves nothing that a draw or an event could undo: %j", async (spec) => {
  expect(await unreachable(spec)).toEqual([]);
});
