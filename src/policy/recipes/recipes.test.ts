import { expect, it } from "vitest";
import { encodeText } from "../../files/file-source.ts";
import { resizeWithPadding } from "../pixels.ts";
import { parseSettings } from "../settings.ts";
import { box } from "../testing/spaces.ts";
import { BUNDLED_RECIPES } from "./bundled.ts";
import { bindRequest, bindWait } from "./request.ts";
import { recipeSchema } from "./schema.ts";

const picture = (name: string) => ({ name, dtype: "uint8" as const, shape: [2, 2, 3], low: [0], high: [255] });
const SPACES = [
  ...["agentview_image", "robot0_eye_in_hand_image"].map(picture),
  box("robot0_eef_pos", 3),
  box("robot0_eef_quat", 4),
  box("robot0_gripper_qpos", 2),
];
const recipeOf = (text: string) => parseSettings(recipeSchema, "r.yaml", BUNDLED_RECIPES.get(text) ?? encodeText(text));

it("lerobot-libero gives turned planes from 0 to 1, and an angle past π where w is negative", () => {
  const pixels = Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0);
  const observation = {
    agentview_image: pixels,
    robot0_eye_in_hand_image: pixels,
    robot0_eef_pos: [1, 2, 3],
    robot0_eef_quat: [Math.SQRT1_2, 0, 0, -Math.SQRT1_2],
    robot0_gripper_qpos: [4, 5],
  };
  const request = Object.fromEntries(bindRequest(recipeOf("lerobot-libero"), SPACES)(observation as never, "Go."));
  const image = { dtype: "float32", shape: [3, 2, 2], data: Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0) };
  expect(request).toMatchObject({
    "observation.images.image": image,
    "observation.images.image2": image,
    "observation.state": { dtype: "float32", shape: [8] },
    task: "Go.",
  });
  expect([...(request["observation.state"] as { data }).data]).toEqual([
    1,
    2,
    3,
    expect.closeTo(1.5 * Math.PI, 12),
    0,
    0,
    4,
    5,
  ]);
});

it("pads a wide picture above and below", () => {
  const resized = resizeWithPadding(new Uint8Array(4 * 8).fill(200), [4, 8, 1], 4);
  expect([...resized]).toEqual([0, 200, 200, 0].flatMap((value) => new Array(4).fill(value)));
});

it.each([
  ["keys: {a: {image: agentview}}", '"agentview"'],
  ["keys: {a: {image: robot0_eef_pos}}", "an image is uint8"],
  ["keys: {a: [{axis_angle: robot0_eef_pos}]}", "no quaternion"],
  ["wait: {steps: 2, action: [0]}", "the benchmark takes 7"],
])("refuses %s", (text, message) => {
  const recipe = recipeOf(text);
  const spaces = { observationSpaces: SPACES, actionSpace: box("action", 7) };
  expect(() => [bindRequest(recipe, SPACES), bindWait(recipe, spaces)]).toThrow(message);
});
