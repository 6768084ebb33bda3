import { expect, onTestFinished, test } from "vitest";
import { makeEnv, makeVectorEnv } from "../catalog/make-env.ts";
import { envOf } from "../catalog/testing/lab.ts";
import { stagedEnv } from "./testing/staged-env.ts";
import { VectorEnv } from "./vector-env.ts";

test("each row is the episode that a single env plays, and all rows share one buffer", async () => {
  const [vector, single] = [await makeVectorEnv("reach", 3), await makeEnv("reach")];
  onTestFinished(() => [vector, single].forEach((env) => void env.close()));
  vector.reset({ seed: 10 });
  vector.step([0, 0, 0, 0, 0, 0, 0, 0, 1, -1, 0.5, 1]);
  single.reset({ seed: 12 });
  const { observation, reward } = single.step([1, -1, 0.5, 1]);
  for (const [name, values] of Object.entries(observation)) {
    expect(vector.observations[name].slice(2 * values.length)).toEqual(values);
    expect(vector.observations[name].buffer).toBe(vector.buffer);
  }
  expect(vector.rewards[2]).toBe(reward);
  expect(() => vector.step([0, 0, 0, 0])).toThrow("it needs 12");
  expect(() => vector.reset({ seed: 0.5 })).toThrow("A seed is a whole number");
  await expect(makeVectorEnv("reach", 0)).rejects.toThrow("from 1 to 1024");
});

test("an episode that ended starts again at the next step, on a seed that no other env plays", async () => {
  const make = () =>
    stagedEnv((stage) => ({
      maxSteps: 2,
      observation: [
        {
          space: { name: "seed", dtype: "uint8", shape: [1, 3], low: [0], high: [255] },
          compute: () => new Uint8Array(3).fill(Number(stage.episode.seed)),
        },
      ],
    }));
  const vector = new VectorEnv([await make(), await make()]);
  vector.reset({ seed: 5 });
  const seen = [0, 1, 2].map(() => {
    vector.step([0, 0]);
    return [[...vector.truncated], vector.observations.seed.slice()];
  });
  expect(seen).toEqual([
    [[0, 0], Uint8Array.of(5, 5, 5, 6, 6, 6)],
    [[1, 1], Uint8Array.of(5, 5, 5, 6, 6, 6)],
    [[0, 0], Uint8Array.of(7, 7, 7, 8, 8, 8)],
  ]);
});

test("refuses more than 1 GiB of pictures in a step", async () => {
  const env = await envOf({
    cameras: { top: { pos: [0, 0, 1], look_at: [0, 0, 0] } },
    observation: [{ type: "camera", camera: "top", width: 2048, height: 2048 }],
  });
  expect(() => new VectorEnv(Array(100).fill(env))).toThrow("takes 1201 MiB, and the limit is 1024");
});
