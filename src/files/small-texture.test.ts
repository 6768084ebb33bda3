import { decode, encode } from "fast-png";
import { expect, test } from "vitest";
import { load, mjcf } from "../physics/testing/scenes.ts";
import { describeScene } from "../physics/visuals/scene.ts";
import { smallTexture } from "./small-texture.ts";

/** The whole chunk, with its checksum. */
const SRGB_MARK = Buffer.from("000000017352474200aece1ce9", "hex");

/** Columns of 10 and of 30 in turn. */
function stripes(width: number, height: number, channels = 3) {
  const data = Uint8Array.from({ length: width * height * channels }, (_, at) =>
    (Math.floor(at / channels) % width) % 2 ? 30 : 10,
  );
  return encode({ width, height, channels, data });
}

test.each([
  [2048, 4, 3, [1024, 2]],
  [4096, 8, 4, [1024, 2]],
  [2051, 5, 1, [1025, 2]],
])("%i by %i pixels of %i channels are averaged down", async (width, height, channels, size) => {
  const small = decode(await smallTexture(stripes(width, height, channels)));
  expect([small.width, small.height, small.channels, ...new Set(small.data)]).toEqual([...size, channels, 20]);
});

test("a small picture, and what is no picture, stay as they are", async () => {
  for (const bytes of [stripes(2047, 2), stripes(2048, 2).slice(0, 60), new Uint8Array(3)])
    expect(await smallTexture(bytes)).toBe(bytes);
});

test("the engine finds the colour space that the picture had", async () => {
  const plain = stripes(2048, 2);
  const marked = Buffer.concat([plain.subarray(0, 33), SRGB_MARK, plain.subarray(33)]);
  const assets = '<asset><texture name="t" type="2d" file="t.png"/><material name="m" texture="t"/></asset>';
  const decoded = [];
  for (const png of [plain, marked]) {
    const files = { "scene.xml": mjcf('<geom size="1" material="m"/>', assets), "t.png": await smallTexture(png) };
    const [{ width, isDecoded }] = describeScene(await load(files, { visuals: true })).textures;
    decoded.push([width, isDecoded]);
  }
  expect(decoded).toEqual([
    [1024, false],
    [1024, true],
  ]);
});
