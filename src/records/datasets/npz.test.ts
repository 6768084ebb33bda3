import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { encodeNpz, stack } from "./npz.ts";

test("images are stored as uint8, with a row for each", () => {
  const images = stack([Uint8Array.of(0, 1, 2), Uint8Array.of(253, 254, 255)], [1, 3], "uint8", (image) => image);
  const file = Buffer.from(unzipSync(encodeNpz({ images }))["images.npy"]);
  expect(file.toString("latin1")).toContain("{'descr': '|u1', 'fortran_order': False, 'shape': (2,1,3,)}");
  expect([...file.subarray(10 + file.readUInt16LE(8))]).toEqual([0, 1, 2, 253, 254, 255]);
});
