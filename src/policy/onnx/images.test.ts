import { expect, it } from "vitest";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { createPolicy } from "../create-policy.ts";
import { drivePolicy } from "../policy-driver.ts";
import { readPolicy } from "../read-policy.ts";
import { onnxModel, TYPES } from "../testing/onnx-model.ts";
import { box } from "../testing/spaces.ts";

/** One row of two pixels. */
const IMAGE = { name: "image", dtype: "uint8", shape: [1, 2, 3], low: [0], high: [255] };
const observation = { image: Uint8Array.of(10, 20, 30, 40, 50, 250), goal: Float64Array.of(7) };
const LAST = [10, 20, 30, 40, 50, 250];
const FIRST = [10, 40, 20, 50, 30, 250];

/** What a model that answers with its input was given. */
async function echo(dims, type = "float32", sidecar = "", otherInputs = {}) {
  const model = onnxModel({
    inputs: { image: { dims, type }, ...otherInputs } as never,
    outputs: { action: [1, 6] },
    nodes: [
      ["Cast", ["image"], "reals", { to: TYPES.float32 }],
      ["Flatten", ["reals"], "action", { axis: 0 }],
    ],
  });
  const env = { observationSpaces: [IMAGE, box("goal", 1)], actionSpace: box("action", 6), instruction: "" } as never;
  const files = memorySource(new Map([["m.onnx", model], ...textFiles({ "m.onnx.yaml": sidecar })]));
  const policy = await createPolicy(await readPolicy("m.onnx", files), { env });
  return [...(await drivePolicy(policy, env, 0)(observation as never))];
}

it.each([
  [[1, 1, 2, 3], "uint8", LAST],
  [[1, 3, 1, 2], "uint8", FIRST],
  [[1, 1, 2, 3], "float32", LAST],
  [["batch", 3, 1, 2], "float32", FIRST],
  [[3, "height", "width"], "float16", FIRST],
])("an input of %j %s gets the image in its own order", async (dims, type, expected) => {
  expect(await echo(dims, type)).toEqual(expected);
});

it("normalises by one number or by one for each channel, beside other inputs", async () => {
  expect(await echo([1, 3, 1, 2], "float32", "normalize: {mean: 0, std: 10}")).toEqual(
    FIRST.map((value) => value / 10),
  );
  const own = "normalize: {image: {mean: [10, 20, 30], std: [1, 2, 10]}}";
  expect(await echo([1, 3, 1, 2], "float32", own, { goal: [1, 1] })).toEqual([0, 30, 0, 15, 0, 22]);
  expect(await echo([1, 1, 2, 3], "float32", own, { goal: [1, 1] })).toEqual([0, 0, 0, 30, 15, 22]);
});

it.each([
  [[[1, 2, 1, 3]], "Give the camera the model's size"],
  [[[1, "a", "b", "c"]], "first or last"],
  [[[1, 1, 2, 3], "uint8", "normalize: {mean: 0, std: 255}"], "uint8"],
  [[[1, 1, 2, 3], "float32", "normalize: {mean: 0, std: 255}", { goal: [1, 1] }], "Give each input its own"],
])("refuses %j", async (given, message) => {
  await expect(echo(...(given as [never]))).rejects.toThrow(message);
});
