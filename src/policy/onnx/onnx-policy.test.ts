import { describe, expect, it } from "vitest";
import { encodeText } from "../../files/file-source.ts";
import { faultOf } from "../policy-fault.ts";
import { load } from "../testing/load-model.ts";
import { linearModel, onnxModel } from "../testing/onnx-model.ts";
import { box, spaces } from "../testing/spaces.ts";

const PICK_ROWS = [
  [1, 0],
  [0, 0],
  [0, 0],
  [0, 0],
  [0, 1],
];
/** Gives the first and the last of five numbers. */
const pickEnds = linearModel(PICK_ROWS);

/** A running sum of its input. */
const recurrent = onnxModel({
  inputs: { h: [1, 2], obs: [1, 2] },
  outputs: { h_next: [1, 2], actions: [1, 2] },
  nodes: [
    ["Add", ["h", "obs"], "h_next"],
    ["Neg", ["h_next"], "actions"],
  ],
});

describe("an ONNX policy", () => {
  it.each([
    [undefined, [1, 5]],
    ["", [1, 5]],
    ["observation: [goal, position]", [4, 3]],
    ["normalize: {mean: [3, 0, 0, 0, 1], std: 0.5, clip: 6}", [-4, 6]],
    ["action_scale: [2, -1]\naction_offset: 0.5", [2.5, -4.5]],
  ])("acts under the sidecar %j", async (sidecar, action) => {
    expect(await (await load(pickEnds, sidecar))()).toEqual([action]);
  });

  it("takes its settings from a named file, even JSON", async () => {
    const play = await load(pickEnds, '{"action_scale": 2}', { config: "tuned.json" });
    expect(await play()).toEqual([[2, 10]]);
  });

  it("rescales from [-1, 1] to the action space", async () => {
    const play = await load(pickEnds, "rescale: true", { env: { ...spaces, actionSpace: box("action", 2, 10, 14) } });
    expect(await play()).toEqual([[14, 22]]);
  });

  it("reads weights that lie beside it", async () => {
    const weights = new Uint8Array(Float32Array.from(PICK_ROWS.flat()).buffer);
    const play = await load(linearModel(PICK_ROWS, "m.onnx.data"), undefined, { others: [["a/m.onnx.data", weights]] });
    expect(await play()).toEqual([[1, 5]]);
  });

  it("carries recurrent state through an episode, and no further", async () => {
    const play = await load(recurrent, "state: {h: h_next}\nobservation: goal");
    expect(await play(2)).toEqual([
      [-4, -5],
      [-8, -10],
    ]);
    expect(await play(1)).toEqual([[-4, -5]]);
  });

  it("plays the rows of an output as a chunk, and feeds inputs by name", async () => {
    const model = onnxModel({
      inputs: { goal: [1, 2], other: [1, 2] },
      outputs: { chunk: [1, 2, 2] },
      nodes: [
        ["Add", ["goal", "other"], "sum"],
        ["Mul", ["sum", "gains"], "chunk"],
      ],
      weights: { gains: { dims: [1, 2, 1], values: [1, -1] } },
    });
    expect(await (await load(model, "observation: {other: [goal]}"))(3)).toEqual([
      [8, 10],
      [-8, -10],
      [8, 10],
    ]);
  });

  it("cannot take more than its share of memory, or harm the next model", async () => {
    const scalar = (value) => ({ dims: [], values: [value] });
    const greedy = onnxModel({
      inputs: { obs: [1, 5] },
      outputs: { y: ["n"] },
      nodes: [["Range", ["from", "to", "by"], "y"]],
      weights: { from: scalar(0), to: scalar(3e8), by: scalar(1) },
    });
    await expect(load(greedy)).rejects.toThrow("m.onnx: It needs over 1024 MiB of memory.");
    expect(await (await load(pickEnds))()).toEqual([[1, 5]]);
  });

  it("faults only the episode where its output's shape goes wrong after loading", async () => {
    const shifty = onnxModel({
      inputs: { obs: [1, 5] },
      outputs: { y: ["n"] },
      nodes: [
        ["ReduceMax", ["obs"], "most"],
        ["Squeeze", ["most"], "to"],
        ["Range", ["from", "to", "by"], "y"],
      ],
      weights: { from: { dims: [], values: [-2] }, by: { dims: [], values: [1] } },
    });
    expect(await (await load(shifty))().catch(faultOf)).toMatchObject({ code: "bad-action" });
  });

  const noisy = onnxModel({
    inputs: { obs: [1, 2] },
    outputs: { y: [1, 2] },
    nodes: [["RandomNormalLike", ["obs"], "y"]],
  });

  it.each([
    [
      linearModel([
        [1, 1],
        [1, 1],
        [1, 1],
        [1, 1],
      ]),
      undefined,
      /takes 4 numbers, but the observation has 5: position \(3\), goal \(2\)/,
    ],
    [linearModel(Array(5).fill([1, 1, 1])), undefined, /shape \[1, 3\], but an action has 2/],
    [recurrent, undefined, /inputs h, obs. In m.onnx.yaml, list the recurrent ones/],
    [recurrent, "state: {h: h_nxt}", /Unknown output "h_nxt". Did you mean "h_next"/],
    [pickEnds, "observation: [postion, goal]", /Did you mean "position"/],
    [pickEnds, "rescale: false\naction_scal: 2", /^m.onnx.yaml:2:1: .*Did you mean "action_scale"/],
    [pickEnds, 'action_scale: "2"', /^m.onnx.yaml:1:15: .*Expected a number/],
    [pickEnds, "action_scale: [1, 2, 3]", /action_scale has 3 numbers, but 2/],
    [pickEnds, "format: 2", /Update Benchwright/],
    [pickEnds, "rescale: true", /no bounds/],
    [noisy, "observation: goal", /random numbers/],
    [pickEnds.subarray(0, 40), undefined, /^m.onnx: It cannot be read as an ONNX model/],
    [new Uint8Array(), undefined, /^m.onnx: It cannot be read as an ONNX model/],
    [encodeText("version https://git-lfs.github.com/spec/v1\n"), undefined, /Git LFS pointer/],
  ])("fails to load, case %#", async (model, sidecar, message) => {
    await expect(load(model, sidecar)).rejects.toMatchObject({
      code: expect.stringMatching(/^bad-policy/),
      message: expect.stringMatching(message),
    });
  });
});
