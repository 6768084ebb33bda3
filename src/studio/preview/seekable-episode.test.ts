import { expect, it } from "vitest";
import { cameraEnv } from "../../env/testing/staged-env.ts";
import { SeekableEpisode } from "./seekable-episode.ts";

it("gives a policy the present picture after a seek backwards", async () => {
  const { env } = await cameraEnv();
  const seen = [];
  const episode = new SeekableEpisode(env, 0, [], async ({ image }) => {
    seen.push(image[0]);
    return Float64Array.of(1);
  });
  for (const step of [3, 1, 5]) await episode.goTo(step, {});
  expect(seen).toEqual([0, 1, 2, 3, 4]);
});
