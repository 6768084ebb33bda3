import { expect, test } from "vitest";
import { encodeFrame, frameReader } from "./frames.node.ts";

const MESSAGE = {
  text: "抽屉",
  seed: 2n ** 100n,
  bounds: [-Infinity, Number.NaN],
  arrays: [
    { dtype: "uint8", shape: [1, 5], data: Uint8Array.of(255, 65, 76, 69, 0) },
    { dtype: "float64", shape: [2], data: Float64Array.of(-0, 5e-324) },
    { dtype: "int64", shape: [], data: Float64Array.of(-(2 ** 53)) },
    { dtype: "float32", shape: [0], data: new Float32Array() },
  ],
};

test("messages arrive whole wherever the stream is cut, and whatever is printed between them", () => {
  const frame = encodeFrame(MESSAGE);
  const stream = Buffer.concat([Buffer.from("Activating the environment…\n"), frame, frame, Buffer.from("!"), frame]);
  for (let size = 1; size <= stream.length; size++) {
    const messages = [];
    const read = frameReader((message) => messages.push(message));
    for (let at = 0; at < stream.length; at += size) read(stream.subarray(at, at + size));
    expect(messages).toStrictEqual([MESSAGE, MESSAGE, MESSAGE]);
  }
});

test("an image costs one byte an element", () => {
  const data = new Uint8Array(256 * 256 * 3);
  expect(encodeFrame({ dtype: "uint8", shape: [256, 256, 3], data }).length - data.length).toBeLessThan(100);
});
