import { expect, it } from "vitest";
import { brief, findingsOf, HEALTHY } from "./testing/rig.ts";

const AT_BALL = { pos: [1, 1, 0.3], look_at: [0, 1, 0.05] };
const AWAY = { pos: [1, 1, 0.3], look_at: [2, 1, 0.05] };
/** The post stands between it and the ball. */
const BEHIND_POST = { pos: [1.2, 2.5, 0.1], look_at: [0, 1, 0.05] };

it.each([
  ["in the picture", { a: AT_BALL }, ["a"], false],
  ["behind the camera", { a: AWAY }, ["a"], true],
  ["hidden by something else", { a: BEHIND_POST }, ["a"], true],
  ["seen by one of two cameras", { a: AWAY, b: AT_BALL }, ["a", "b"], false],
  ["seen only by a camera that is not observed", { a: AWAY, b: AT_BALL }, ["a"], true],
  ["unseen, where the observation has no camera", { a: AWAY }, [], false],
])("a goal's object that is %s", async (_, cameras, observed, warns) => {
  const found = await findingsOf({
    cameras,
    observation: [
      "qvel",
      ...observed.map((camera) => ({ type: "camera", camera, name: camera, width: 48, height: 48 })),
    ],
    success: { all: [HEALTHY.success, { body_above_z: ["ball", 0.3] }] },
  });
  expect(brief(found)).toEqual(warns ? ["warning out-of-sight success.all.1.body_above_z"] : []);
});
