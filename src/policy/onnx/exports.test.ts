// Models as people export them. Those in `fixtures` were written by the onnx package and by PyTorch.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { makeEnv } from "../../catalog/make-env.ts";
import { encodeText } from "../../files/file-source.ts";
import { folderSource } from "../../files/folder-source.node.ts";
import { createPolicy } from "../create-policy.ts";
import { drivePolicy } from "../policy-driver.ts";
import { readPolicy } from "../read-policy.ts";
import { load } from "../testing/load-model.ts";
import { linearModel, onnxModel, TYPES } from "../testing/onnx-model.ts";
import { box, spaces } from "../testing/spaces.ts";

const FIXTURES = fileURLToPath(new URL("fixtures/", import.meta.url));
const rail = { ...spaces, observationSpaces: [box("goal", 2)], actionSpace: box("action", 1) };
const GOAL = "observation: goal";

async function actOn(path, env = rail, observation: object = { goal: Float64Array.of(4, 5) }, config = undefined) {
  const policy = await createPolicy(await readPolicy(path, folderSource(FIXTURES), config), { env });
  return [...(await drivePolicy(policy, env, 0)(observation as never))];
}
const act = async (...given: Parameters<typeof load>) => (await (await load(...given))())[0];
/** Of `obs`, two numbers, with each output two numbers too unless it says otherwise. */
const modelOf = (nodes, outputs: object = { y: [1, 2] }, rest = {}) =>
  onnxModel({ inputs: { obs: [1, 2] }, outputs: outputs as never, nodes, ...rest });

describe("the action's output", () => {
  it("is `actions`, though `values` comes first", async () => {
    expect(await actOn("value-first/m.onnx")).toEqual([1]);
  });

  const withOutputs = (names: string[], action: string, sampled = "") =>
    modelOf(
      names.map((name) => [name === action ? "Neg" : name === sampled ? "RandomNormalLike" : "Abs", ["obs"], name]),
      Object.fromEntries(names.map((name) => [name, [1, 2]])),
    );

  it.each([
    [["t63", "t34", "t61"], "t63"],
    [["q_des", "t34"], "q_des"],
    [["pi", "obs_mean"], "pi"],
    [["value", "y"], "y"],
    [["value", "log_std", "h", "mu"], "mu"],
    [["action_log_probs", "h", "policy/Action:0"], "policy/Action:0"],
    [["raw_action", "action"], "action"],
    [
      ["version_number", "continuous_actions", "deterministic_continuous_actions"],
      "deterministic_continuous_actions",
      "continuous_actions",
    ],
    [["actions", "value", "mu"], "mu", "actions"],
  ])("among %j is %s", async (names, action, sampled = undefined) => {
    expect(await act(withOutputs(names, action, sampled), GOAL)).toEqual([-4, -5]);
  });

  it("is never a value in place of an action that samples, nor a guess between two", async () => {
    await expect(load(withOutputs(["y", "actions"], "y", "actions"), GOAL)).rejects.toThrow('numbers for "actions"');
    const twoArms = withOutputs(["value", "left_action", "right_action"], "right_action");
    await expect(load(twoArms, GOAL)).rejects.toThrow('one of "left_action", "right_action", under "output"');
    expect(await act(twoArms, `${GOAL}\noutput: right_action`)).toEqual([-4, -5]);
  });
});

describe("types", () => {
  it("float16 acts as float32", async () => {
    expect([await actOn("files/f16.onnx"), await actOn("files/f32.onnx")]).toEqual([[-0.25], [-0.25]]);
  });

  const half = { dims: [1, 2], type: "float16" } as const;
  it("float16 also serves for inputs and state, whose two ends must agree", async () => {
    const nodes: never = [
      ["Add", ["h", "obs"], "sum"],
      ["Neg", ["sum"], "y"],
      ["Cast", ["sum"], "wide", { to: TYPES.float32 }],
    ] as never;
    const model = onnxModel({ inputs: { obs: half, h: half }, outputs: { y: half, sum: half, wide: [1, 2] }, nodes });
    expect(await (await load(model, `${GOAL}\nstate: {h: sum}`))(2)).toEqual([
      [-4, -5],
      [-8, -10],
    ]);
    await expect(load(model, `${GOAL}\nstate: {h: wide}`)).rejects.toThrow(
      '"h" is float16, but its output "wide" is float32',
    );
  });

  const argMax = ["ArgMax", ["obs"], "i", { axis: 1 }];
  it.each([
    ["int64", modelOf([argMax], { i: { dims: [1, 1], type: "int64" } })],
    ["float32", modelOf([argMax, ["Cast", ["i"], "y", { to: TYPES.float32 }]], { y: [1, 1] })],
  ])("an index in %s is a choice, and a control only where it is mapped to one", async (_, model) => {
    await expect(load(model, "", { env: rail })).rejects.toThrow(/is an index .* is continuous/);
    expect(await act(model, "{action_scale: 4, action_offset: -2}", { env: rail })).toEqual([2]);
    const actionSpace = { ...box("action", 1, 0, 1), discrete: true };
    expect(await act(model, "", { env: { ...rail, actionSpace } })).toEqual([1]);
  });

  it("an output that is not used may be a sequence", async () => {
    const model = modelOf(
      [
        ["Neg", ["obs"], "y"],
        ["SequenceConstruct", ["obs"], "s"],
      ],
      { y: [1, 2], s: "sequence" },
    );
    expect(await act(model, GOAL)).toEqual([-4, -5]);
    await expect(load(model, `${GOAL}\noutput: s`)).rejects.toThrow("Export it as a tensor");
  });
});

describe("sampling", () => {
  const flag = (value) => ({ dims: [], values: [value], isBool: true });
  const branch = (nodes) => ({ inputs: {}, outputs: { out: [1, 2] }, nodes });
  const choose = (nodes) => [
    "If",
    ["no"],
    "y",
    { then_branch: branch(nodes), else_branch: branch([["Neg", ["obs"], "out"]]) },
  ];
  const weights = { no: flag(0), yes: flag(1), rare: { dims: [], values: [1e-9] } };
  const functions = {
    Head: {
      inputs: ["x"],
      outputs: ["a", "b"],
      nodes: [
        ["Neg", ["x"], "a"],
        ["local.Draw", ["x"], "b"],
      ],
    },
    Draw: { inputs: ["x"], outputs: ["a"], nodes: [["RandomUniformLike", ["x"], "a"]] },
  };

  it("is refused from the graph, not by luck", async () => {
    await expect(actOn("files/coin.onnx")).rejects.toThrow('It draws random numbers for "a" in a Multinomial node');
  });

  it.each([
    ["RandomNormalLike", [choose([["RandomNormalLike", ["obs"], "out"]])]],
    ["Bernoulli", [["Bernoulli", ["obs"], "outer"], choose([["Neg", ["outer"], "out"]])]],
    ["RandomUniformLike", [["local.Head", ["obs"], ["unused", "y"]]]],
    ["Dropout", [["Dropout", ["obs", "rare", "yes"], "y"]]],
    [
      "Dropout",
      [
        ["Constant", [], "on", { value: flag(1) }],
        ["Dropout", ["obs", "rare", "on"], "y"],
      ],
    ],
  ])("is found in a subgraph, a function or a dropout: %s", async (operator, nodes) => {
    await expect(load(modelOf(nodes, undefined, { weights, functions }), GOAL)).rejects.toThrow(
      `in a ${operator} node`,
    );
  });

  it.each([
    [[["local.Head", ["obs"], ["y", "unused"]]]],
    [
      [
        ["Dropout", ["obs", "rare", "no"], "kept"],
        ["Neg", ["kept"], "y"],
      ],
    ],
  ])("that never reaches the action does no harm, case %#", async (nodes) => {
    expect(await act(modelOf(nodes, undefined, { weights, functions }), GOAL)).toEqual([-4, -5]);
  });
});

describe("external weights", () => {
  const bytesOf = (...values) => new Uint8Array(Float32Array.from(values).buffer);
  const rows = [
    [1, 0],
    [0, 2],
  ];
  const right = bytesOf(...rows.flat());
  const beside = (location, files) =>
    act(linearModel(rows, location), GOAL, {
      others: Object.entries(files).map(([name, bytes]) => [`a/${name}`, bytes]),
    });

  it.each(["best", "hf"])("are found for %s.onnx", async (name) => {
    expect(await actOn(`files/${name}.onnx`)).toEqual([-0.25]);
  });

  it.each([
    ["weights.pb", { "weights.pb": right }],
    ["./tensors/W", { "tensors/W": right }],
    ["old.onnx_data", { "m.onnx_data": right }],
    ["old.onnx.data", { "old.onnx.data": right, "m.onnx.data": right.slice() }],
  ])("are found as %s", async (location, files) => {
    expect(await beside(location, files)).toEqual([4, 10]);
  });

  it("are found in several files, and from a subgraph", async () => {
    const inFile = (file) => ({ dims: [1, 2], values: [0, 0], file });
    const body = {
      inputs: {},
      outputs: { out: [1, 2] },
      nodes: [["Mul", ["obs", "gain"], "out"]],
      weights: { gain: inFile("gain") },
    };
    const nodes = [
      ["If", ["yes"], "z", { then_branch: body, else_branch: body }],
      ["Add", ["z", "bias"], "y"],
    ];
    const weights = { bias: inFile("fc.bias"), yes: { dims: [], values: [1], isBool: true } };
    const others = [
      ["a/gain", bytesOf(2, 3)],
      ["a/fc.bias", bytesOf(1, 1)],
    ];
    expect(await act(modelOf(nodes, undefined, { weights }), GOAL, { others })).toEqual([9, 16]);
  });

  it.each([
    ["w.bin", {}, "It keeps weights in w.bin, which is missing."],
    ["w.bin", { "w.bin": right.subarray(4) }, "It needs 16 bytes of w.bin, which has 12."],
    ["w.bin", { "w.bin": encodeText("version https://git-lfs.github.com/spec/v1\n") }, "w.bin is a Git LFS pointer"],
    ["old.data", { "old.data": bytesOf(1, 1, 1, 1), "m.onnx.data": right }, "could be old.data or m.onnx.data"],
    ["../a/w.bin", { "w.bin": right }, "outside its folder"],
    ["/a/w.bin", {}, "outside its folder"],
  ])("name the file that is wrong, case %#", async (location, files, message) => {
    await expect(beside(location, files)).rejects.toThrow(message);
  });
});

describe("several inputs", () => {
  it("are each normalised, from one list or by name", async () => {
    const env = await makeEnv("reach");
    const { observation } = await env.reset({ seed: 0 });
    const { normalize } = JSON.parse(readFileSync(`${FIXTURES}several-inputs/perkey.json`, "utf8"));
    const standard = (clip) =>
      Object.fromEntries(
        Object.entries<{ mean: number[]; std: number[] }>(normalize).map(([name, { mean, std }]) => [
          name,
          observation[name].map((value, i) => Math.max(-clip, Math.min(clip, (value - mean[i]) / std[i]))),
        ]),
      );
    const bare = (given) => actOn("several-inputs/ppo.onnx", env, given, "several-inputs/none.yaml");
    expect(await actOn("several-inputs/ppo.onnx", env, observation)).toEqual(await bare(standard(10)));
    const byName = await actOn("several-inputs/ppo.onnx", env, observation, "several-inputs/perkey.json");
    expect(byName).toEqual(await bare(standard(Infinity)));
    expect(byName).not.toEqual(await bare(observation));
    env.close();
  });

  const joined = (inputs) =>
    onnxModel({ inputs, outputs: { y: [1, 5] }, nodes: [["Concat", ["position", "goal"], "y", { axis: 1 }]] });
  const inOrder = joined({ position: [1, 3], goal: [1, 2] });
  const env = { ...spaces, actionSpace: box("action", 5) };

  it.each([
    ["{mean: [1, 1, 1, 2, 2], std: 2}", [0, 0.5, 1, 1, 1.5]],
    ["{goal: {mean: [4, 0], std: 1, clip: 2}}", [1, 2, 3, 0, 2]],
  ])("take %s", async (normalize, action) => {
    expect(await act(inOrder, `normalize: ${normalize}`, { env })).toEqual(action);
  });

  it.each([
    [joined({ goal: [1, 2], position: [1, 3] }), "{mean: [1, 1, 1, 2, 2], std: 2}", /model's order \(goal, position\)/],
    [inOrder, "{mean: [1, 1, 1], std: 2}", /has 3 numbers, but its inputs take 5/],
    [inOrder, "{gaol: {mean: 0, std: 1}}", /Did you mean "goal"/],
    [inOrder, "{goal: {mean: 0, std: 0}}", /^m.onnx.yaml:1:34: .*normalize:goal:std/],
    [inOrder, "{mean: 0, var: 1}", /Unknown key "var"/],
  ])("refuse statistics that do not fit, case %#", async (model, normalize, message) => {
    await expect(load(model, `normalize: ${normalize}`, { env })).rejects.toThrow(message);
  });
});

describe("the runtime's errors", () => {
  const negate = [["Neg", ["obs"], "y"]];
  const open = { inputs: { obs: [1, "n"] } };
  const tall = { weights: { W: { dims: [3, 2], values: Array(6).fill(0) } } };
  const cast = (type) => modelOf([["Cast", ["obs"], "y", { to: TYPES[type] }]], { y: { dims: [1, 2], type } });
  const reshape = [
    ["Cast", ["s"], "shape", { to: TYPES.int64 }],
    ["Reshape", ["obs", "shape"], "y"],
  ];

  it("state the newest versions that do run", async () => {
    expect(await act(modelOf(negate, undefined, { irVersion: 13, opset: 26 }), GOAL)).toEqual([-4, -5]);
  });

  it.each([
    [
      readFileSync(`${FIXTURES}newest-ir/m.onnx`),
      /IR version, 14, is too new. Export it with opset 26 .* IR version 13/,
    ],
    [modelOf(negate, undefined, { opset: 27 }), /Its opset, 27, is too new/],
    [modelOf([["local.Fused", ["obs"], "y"]]), /operator local:Fused, .* standard ONNX operators/],
    [modelOf([["Fused", ["obs"], "y"]]), /operator Fused, .* standard ONNX operators/],
    [modelOf([["Add", ["obs", "obs"], "y"]], undefined, { opset: 5 }), /Its Add node cannot run .* an opset from 11/],
    [cast("bfloat16"), /Cast it to float32/],
    [cast("string"), /"y" is string/],
    [modelOf([["MatMul", ["obs", "W"], "y"]], undefined, tall), /not a valid ONNX model \(Incompatible dimensions/],
    [
      modelOf([["MatMul", ["obs", "W"], "y"]], undefined, { ...tall, ...open }),
      /MatMul node does not run \(MatMul dim/,
    ],
    [
      modelOf(reshape, { y: ["a", "b"] }, { ...open, weights: { s: { dims: [2], values: [3, 3] } } }),
      /run \(The input tensor cannot/,
    ],
    [encodeText("PK\x03\x04archive/data.pkl"), /It is a zip.*torch.onnx.export/],
  ])("say what to do, in no words of C++, case %#", async (model, expected) => {
    const { message } = await load(model, GOAL).catch((error) => error);
    expect(message).toMatch(expected);
    expect(message).not.toMatch(/::|\.(cc|h)\b|ERROR_|onnxruntime/);
  });
});
