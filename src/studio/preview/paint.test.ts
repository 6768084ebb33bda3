import { expect, test } from "vitest";
import { paint } from "./paint.ts";

const VIEW = { term: "image", camera: "front", kind: "rgb", width: 2, height: 2 };
const reds = ({ pixels }) => [...pixels].filter((_, at) => at % 4 === 0);

test("turns a bottom-up picture upright, without mirroring it", () => {
  const bytes = Uint8Array.from([1, 2, 3, 4].flatMap((red) => [red, 0, 0]));
  expect(reds(paint(bytes, VIEW, []))).toEqual([1, 2, 3, 4]);
  expect(reds(paint(bytes, { ...VIEW, isBottomUp: true }, []))).toEqual([3, 4, 1, 2]);
});

test("spends the greys of a depth picture on what is before the background", () => {
  const painting = paint(Float32Array.of(1, 1.25, 1.5, 500), VIEW, []);
  expect(reds(painting)).toEqual([255, 131, 48, 0]);
  expect(painting.legend.map(({ label }) => label)).toEqual(["1.00 m", "1.50 m"]);
  expect(paint(new Float32Array(4).fill(500), VIEW, []).legend).toEqual([{ color: [0, 0, 0], label: "500 m" }]);
});

test("names each body in sight by its colour", () => {
  const bodies = ["world", "hidden", "puck", ""].map((name) => ({ name }));
  const { pixels, legend } = paint(Int32Array.of(0, 2, 3, -1), VIEW, bodies);
  expect(legend.map(({ label }) => label)).toEqual(["world", "puck", "body 3"]);
  expect([...pixels]).toEqual([...legend.flatMap(({ color }) => [...color, 255]), 0, 0, 0, 255]);
  expect(new Set(legend.map(({ color }) => String(color))).size).toBe(3);
});
