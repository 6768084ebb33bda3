import { expect, test } from "vitest";
import { load, mjcf } from "../testing/scenes.ts";
import { loadEngine } from "./engine.ts";

/** A strip of 5,000 triangles. */
function strip(height: number) {
  const vertices = Array.from({ length: 5002 }, (_, at) => `v ${at >> 1} ${at % 2} ${height * ((at >> 1) % 2)}`);
  const faces = Array.from({ length: 5000 }, (_, at) => `f ${at + 1} ${at + 2 + (at % 2)} ${at + 3 - (at % 2)}`);
  return [...vertices, ...faces].join("\n");
}

test("the heap stops growing as scenes with new meshes come and go", async () => {
  const scene = mjcf("", `<size memory="1M"/><asset><mesh file="strip.obj" inertia="shell"/></asset>`);
  const engine = await loadEngine();
  const heaps = [];
  for (let height = 1; height <= 20; height++) {
    (await load({ "scene.xml": scene, "strip.obj": strip(height) }, { visuals: true })).close();
    heaps.push(engine.heapBytes());
  }
  // By then the cache of models is full.
  expect(heaps.at(-1)).toBe(heaps[9]);
});
