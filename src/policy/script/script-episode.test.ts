import { expect, test } from "vitest";
import { BenchwrightError } from "../../core/error.ts";
import { textFiles } from "../../files/file-source.ts";
import { drivePolicy } from "../policy-driver.ts";
import { box, image, spaces, withCamera } from "../testing/spaces.ts";
import { scriptPolicy } from "./script-policy.ts";

async function play(source, world, steps = 1) {
  const logs = [];
  const files = { entry: "policy.js", files: textFiles({ "policy.js": source }) };
  const next = drivePolicy(await scriptPolicy(files, world.spaces, (line) => logs.push(line)), world.spaces, 0);
  for (let step = 0; step < steps; step++) await next(world.observation);
  return logs;
}

const SHOW = `export function act(observation, { observationSpaces }) {
  for (const { name, shape } of observationSpaces) console.log(observation[name].constructor.name, shape, observation[name]);
  return [0, 0];
}`;

test("each term reaches a script in its own dtype, and the context has its shape", async () => {
  const observationSpaces = [image, box("goal", 1), { ...box("count", 1), dtype: "int32" }];
  const observation = { image: Uint8Array.of(0, 7, 255), goal: Float64Array.of(0.1), count: Int32Array.of(-1) };
  expect(await play(SHOW, { spaces: { ...spaces, observationSpaces }, observation })).toEqual([
    "Uint8Array [1,3,1] [0,7,255]",
    "Float64Array [1] [0.1]",
    "Int32Array [1] [-1]",
  ]);
});

test("a costly term is computed only where the script reads it, and once for a call", async () => {
  const [blind, seeing] = [withCamera(), withCamera()];
  await play("export const act = (observation) => observation.goal;", blind, 3);
  expect((await play(SHOW, seeing, 3))[0]).toBe("Uint8Array [1,3,1] [0,7,255]");
  expect([blind.reads, seeing.reads]).toEqual([0, 3]);
});

test("a kept observation never shows a later image", async () => {
  const source = "let kept; export function act(seen) { kept?.image; kept = seen; return [0, 0]; }";
  await expect(play(source, withCamera(), 2)).rejects.toMatchObject({
    code: "policy-error",
    message: expect.stringContaining('"image" must be read in the call of act that got it'),
  });
});

test("a term that cannot be computed is not the script's fault, and it cannot catch that", async () => {
  const failure = new BenchwrightError("internal", "No texture.");
  const broken = withCamera(() => {
    throw failure;
  });
  const source = "export function act(seen) { try { seen.image; } catch {} return [0, 0]; }";
  await expect(play(source, broken)).rejects.toBe(failure);
});
