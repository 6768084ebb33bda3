import { create, fromJson, toJson } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { DType, TensorSchema } from "./gen/ale/v1/ale_env_pb.ts";
import { actionSpaceOf, fromObservation, fromTensor, fromWireSpace, toTensor, toWireSpace } from "./tensor.ts";

test("a tensor keeps every bit through JSON", () => {
  const values = [-0, 5e-324, 0.1 + 0.2, -Infinity];
  const back = fromJson(TensorSchema, JSON.parse(JSON.stringify(toJson(TensorSchema, toTensor(values)))));
  expect([...fromTensor(back)]).toEqual(values);
});

test.each([
  ["float32", [0, 0, 0x80, 0x3f]],
  ["int32", [1, 0, 0, 0]],
  ["int64", [1, 0, 0, 0, 0, 0, 0, 0]],
  ["uint8", [1]],
  ["bool", [1]],
] as const)("%s is little-endian", (dtype, bytes) => {
  const tensor = toTensor([1], [1], dtype);
  expect([...tensor.data]).toEqual(bytes);
  expect([...fromTensor(tensor)]).toEqual([1]);
});

test("data is read from the middle of a message", () => {
  const data = Buffer.concat([Buffer.from([9]), toTensor([1.5, 2]).data]).subarray(1);
  expect([...fromTensor(create(TensorSchema, { data }))]).toEqual([1.5, 2]);
});

test.each([
  [{ shape: [3], values: [1, 2] }, "needs 3 float64 values, but has 2"],
  [{ data: new Uint8Array(7) }, "7 bytes"],
  [{ data: new Uint8Array(8), values: [1] }, "not both"],
  [{ dtype: 99 as DType, values: [1] }, "unknown"],
])("a malformed tensor is refused: %j", (tensor, message) => {
  expect(() => fromTensor(create(TensorSchema, tensor))).toThrow(message);
});

test("an unbounded space has no bounds on the wire", () => {
  const space = {
    name: "x",
    dtype: "float64" as const,
    shape: [1],
    low: [-Infinity],
    high: [Infinity],
    discrete: false,
  };
  expect(toWireSpace(space)).toMatchObject({ dtype: DType.FLOAT64, low: [], high: [] });
  expect(fromWireSpace(toWireSpace(space))).toEqual(space);
});

const IMAGE = { name: "image", dtype: "uint8", shape: [2, 1, 3], low: [0], high: [255], discrete: false };

test("an image keeps its dtype and shape, and carries no bound for each element", () => {
  const tensor = toTensor(Uint8Array.of(0, 1, 2, 253, 254, 255), IMAGE.shape, "uint8");
  const image = fromJson(TensorSchema, toJson(TensorSchema, tensor));
  expect(image).toMatchObject({ dtype: DType.UINT8, shape: [2, 1, 3] });
  expect(fromObservation({ image }, [IMAGE])).toStrictEqual({ image: Uint8Array.of(0, 1, 2, 253, 254, 255) });
  expect(toWireSpace(IMAGE)).toMatchObject({ low: [], high: [] });
  expect(fromWireSpace(toWireSpace(IMAGE))).toEqual(IMAGE);
});

test("other bounds are sent for each element, and an action has each even where none is sent", () => {
  expect(toWireSpace({ ...IMAGE, high: [9] })).toMatchObject({ low: Array(6).fill(0), high: Array(6).fill(9) });
  const action = toWireSpace({ name: "action", dtype: "float64", shape: [2], low: [-Infinity], high: [Infinity] });
  expect(actionSpaceOf({ action })).toMatchObject({ low: [-Infinity, -Infinity], high: [Infinity, Infinity] });
});
