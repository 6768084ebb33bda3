import { expect, onTestFinished, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { memorySource } from "../../files/file-source.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { Episode } from "../episode.ts";

useSharedPacks({ metaworld: "metaworld/assets", robosuite: "libero/robosuite.zip", libero: "libero/libero.zip" });

test.each([
  ["metaworld/reach-v3", "distance_less_than(fingertips, goal, 0.05) never held."],
  ["robosuite/Stack", "body_above_z(cubeA, 0.84) never held. touching(cubeA, cubeB) never held."],
  [
    "libero/libero_spatial/pick_up_the_black_bowl_on_the_ramekin_and_place_it_on_the_plate",
    "on(akita_black_bowl_1, plate_1) never held.",
  ],
])("%s names its own goal, and reading it changes nothing that a policy sees", async (name, summary) => {
  const benchmark = await openBenchmark(name, memorySource(new Map()));
  const env = await benchmark.select(resolveConfig(benchmark, {})).scenarios[0].createEnv();
  onTestFinished(() => env.close());
  async function play(hidden: boolean) {
    const seen = [];
    const policy = { act: (observation) => seen.push({ ...observation }) && env.actionSpace.low.map(() => -0.3) };
    const episode = new Episode(env, policy, { episode: 0, seed: 1, hidden, keep: hidden ? undefined : "states" });
    while (episode.steps < 12) await episode.step();
    const { outcome, cause } = episode.result();
    return { seen, outcome, cause };
  }
  const [{ cause, ...watched }, unwatched] = [await play(false), await play(true)];
  expect(watched).toEqual(unwatched);
  expect(cause.summary).toBe(summary);
});
