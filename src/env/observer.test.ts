import { expect, test } from "vitest";
import { cameraEnv } from "./testing/staged-env.ts";

test("a lazy term is computed once where it is read, and never elsewhere", async () => {
  const { env, compute } = await cameraEnv();
  expect(Object.keys(env.reset().observation)).toEqual(["image", "qpos"]);
  expect(env.step([1]).observation.qpos).toHaveLength(1);
  const { observation } = env.step([1]);
  expect(compute).not.toHaveBeenCalled();
  expect(observation.image).toEqual(new Uint8Array(12).fill(2));
  env.step([1]);
  expect(observation.image[0]).toBe(2);
  expect(compute).toHaveBeenCalledOnce();
  expect(env.observationSpaces[0]).toMatchObject({ dtype: "uint8", shape: [2, 2, 3] });
});

test.each(["step", "reset", "close"] as const)(
  "after %s, an unread term is an error, not a later state",
  async (call) => {
    const { env } = await cameraEnv();
    const { observation } = env.reset();
    if (call === "step") env.step([1]);
    else env[call]();
    expect(() => observation.image).toThrow('"image" is computed when it is first read');
  },
);

test("a checkpoint makes its observation readable again", async () => {
  const { env } = await cameraEnv();
  env.reset();
  const { observation } = env.step([3]);
  const restore = env.checkpoint();
  const later = env.step([3]).observation;
  restore();
  expect(observation.image[0]).toBe(3);
  expect(() => later.image).toThrow();
});
