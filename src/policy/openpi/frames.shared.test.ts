import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { decodeFrame, encodeFrame } from "./frames.ts";

const frames = JSON.parse(readFileSync(new URL("../../../../shared/openpi/frames.json", import.meta.url), "utf8"));
const decoded = frames.map(({ hex }) => decodeFrame(Buffer.from(hex, "hex")));
const plain = (array) => ({ dtype: array.dtype, shape: array.shape, values: [...array.data] });

it("decodes every frame of openpi's own encoder", () => {
  expect(decoded).toHaveLength(4);
  const [metadata, observation, single, double] = decoded;
  expect(metadata).toEqual({});
  expect(observation.prompt).toBe("open the drawer");
  expect(plain(observation["observation/state"])).toEqual({ dtype: "float64", shape: [3], values: [0.1, -0.2, 0.3] });
  expect(plain(observation["observation/image"])).toEqual({
    dtype: "uint8",
    shape: [2, 2, 3],
    values: [...Array(12).keys()],
  });
  expect(plain(single.actions)).toEqual({ dtype: "float32", shape: [2, 3], values: frames[2].means.actions.flat() });
  expect(plain(double.actions)).toEqual({ dtype: "float64", shape: [2, 3], values: frames[3].means.actions.flat() });
  expect(single.server_timing).toEqual({ infer_ms: 12.5 });
  expect(double.policy_timing).toEqual({ infer_ms: 3.5 });
});

it("encodes the observation to the same bytes", () => {
  const frame = encodeFrame({
    "observation/state": { dtype: "float64", shape: [3], data: Float64Array.of(0.1, -0.2, 0.3) },
    "observation/image": { dtype: "uint8", shape: [2, 2, 3], data: Uint8Array.from(Array(12).keys()) },
    prompt: "open the drawer",
  });
  expect(Buffer.from(frame).toString("hex")).toBe(frames[1].hex);
});
