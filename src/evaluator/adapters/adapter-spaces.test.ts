import { expect, test } from "vitest";
import { toObservation } from "./adapter-spaces.ts";

const read = (value, shape, dtype) => Array.from(toObservation({ x: value }, [{ name: "x", shape, dtype }]).x);

test.each([
  [0.5, [], "float64", [0.5]],
  [true, [1], "bool", [1]],
  [[[1], new Uint8Array([255])], [2, 1], "uint8", [1, 255]],
  [new Float32Array([1, 2]), [2, 1], "int32", [1, 2]],
  [new BigInt64Array([-3n]), [1], "int64", [-3]],
  [[], [0], "float64", []],
])("%o is an observation of shape %j and type %s", (value, shape, dtype, flat) => {
  expect(read(value, shape, dtype)).toEqual(flat);
});

test.each([
  [undefined, [1], "float64"],
  [["1"], [1], "float64"],
  [[1, 2], [1], "float64"],
  [[[1, 2]], [2, 1], "float64"],
  [[[1], [2, 3, 4]], [2, 2], "float64"],
  [[256], [1], "uint8"],
  [new Float64Array([0.5]), [1], "uint8"],
  [[Number.NaN], [1], "int64"],
  [[2], [1], "bool"],
])("%o is no observation of shape %j and type %s", (value, shape, dtype) => {
  expect(() => read(value, shape, dtype)).toThrow(`as ${dtype} values of shape`);
});
