import { expect, test } from "vitest";
import { cameraEnv } from "../env/testing/staged-env.ts";
import { textFiles } from "../files/file-source.ts";
import { Episode } from "../runs/episode.ts";
import { createPolicy } from "./create-policy.ts";

const script = (act) => ({ kind: "script", entry: "p.js", files: textFiles({ "p.js": `export const act = ${act};` }) });

test.each([
  ["zero", { kind: "zero" }, 0],
  ["random", { kind: "random" }, 0],
  ["the planner", { kind: "planner" }, 0],
  ["a script that reads another term", script("({ qpos }) => qpos"), 0],
  ["a script that reads it for each chunk of three", script("({ image }) => [[image[0]], [1], [1]]"), 2],
])("over six steps, %s computes an image as often as it reads one", async (_, choice, count) => {
  const { env, compute } = await cameraEnv();
  const options = { episode: 0, seed: 0, hidden: false, keep: "states" };
  const episode = new Episode(env, await createPolicy(choice, { env }), options);
  for (let step = 0; step < 6; step++) await episode.step();
  expect(episode.result().outcome).toMatchObject({ steps: 6 });
  expect(compute).toHaveBeenCalledTimes(count);
});
