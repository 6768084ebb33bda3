import { describe, expect, it, onTestFinished } from "vitest";
import { resolveConfig } from "../catalog/env-config.ts";
import { makeEnv } from "../catalog/make-env.ts";
import { openBenchmark, openBundle } from "../catalog/open.ts";
import { rendererFacts } from "../env/renderer-facts.ts";
import { memorySource } from "../files/file-source.ts";
import { useSharedPacks } from "../files/packs/testing/shared-packs.ts";
import { colourGap, PACK_ORIGINS, readFrames, theirPicture } from "../render/testing/reference.ts";
import { runInThisThread } from "../runs/practice.ts";
import { MT50 } from "./metaworld/names.ts";

useSharedPacks(PACK_ORIGINS);

const SOUP = "libero/libero_object/pick_up_the_alphabet_soup_and_place_it_in_the_basket";
const open = (name: string) => openBenchmark(name, memorySource(new Map()));

async function envOf(name: string, envConfig: object) {
  const benchmark = await open(name);
  const env = await benchmark
    .select(resolveConfig(benchmark, { envConfig: { ...envConfig } }))
    .scenarios[0].createEnv();
  onTestFinished(() => env.close());
  return env;
}

const flipped = (pixels, size: number) =>
  pixels.map((_, at) => pixels[(size - 1 - Math.floor(at / (3 * size))) * 3 * size + (at % (3 * size))]);

describe.each([SOUP, "robosuite/Lift"])("%s", (name) => {
  it("has the original's images, bottom up and in the old look, and only the robot's state", async () => {
    const env = await envOf(name, { obs_mode: "image", camera_size: 256 });
    const keys = env.observationSpaces.map((space) => space.name);
    expect(keys.filter((key) => !key.startsWith("robot0_"))).toEqual(["agentview_image"]);
    const frames = readFrames("mujoco-3.2.7/index.json").filter(
      ({ benchmark, camera }) => benchmark === name && keys.includes(`${camera}_image`),
    );
    expect(frames.length).toBeGreaterThan(0);
    for (const frame of frames) {
      env.reset({ seed: 0, options: frame.options });
      const image = env.scoreState(frame.state).observation[`${frame.camera}_image`];
      expect(colourGap(flipped(image, 256), theirPicture(frame)).error).toBeLessThan(2);
    }
  });

  it("plays the same episode as with states, and shows the poses of the moment at which it read its sensors", async () => {
    const [seen, plain] = [await envOf(name, { obs_mode: "image", camera_size: 64 }), await envOf(name, {})];
    const action = [1, -1, -1, 0, 0, 1, 1];
    for (const env of [seen, plain]) env.reset({ seed: 3 });
    for (let step = 0; step < 4; step++) {
      const { robot0_eye_in_hand_image: image, robot0_eef_pos } = seen.step(action).observation;
      expect(robot0_eef_pos).toEqual(plain.step(action).observation.robot0_eef_pos);
      const now = seen.render({ camera: "robot0_eye_in_hand", width: 64, height: 64 }).data;
      const { error } = colourGap(flipped(image, 64), now);
      expect(error).toBeGreaterThan(0);
      expect(error).toBeLessThan(3);
    }
    expect(seen.summary()).toEqual(plain.summary());
  });
});

describe("Meta-World", () => {
  it("gives a picture, the hand and the task's id, which are the caller's to keep", async () => {
    const envConfig = { task: "push-v3", use_one_hot: true, obs_mode: "image", camera_size: 48 };
    const env = await makeEnv("metaworld", { envConfig });
    const { observation } = env.reset({ seed: 0 });
    const picture = env.render({ camera: "corner2", width: 48, height: 48 });
    const next = env.step([1, 0, 0, 0]).observation;
    env.close();
    expect(Object.entries(observation).map(([key, { length }]) => [key, length])).toEqual([
      ["corner2_image", 48 * 48 * 3],
      ["proprio", 4],
      ["task_id", 10],
    ]);
    expect(observation.corner2_image).toEqual(picture.data);
    expect(next.proprio[0]).toBeGreaterThan(observation.proprio[0]);
  });

  it("shows a goal's marker only where the goal is visible", async () => {
    for (const goal_visibility of ["visible", "hidden"]) {
      const env = await envOf("metaworld/pick-place-v3", { obs_mode: "image", camera_size: 96, goal_visibility });
      const [a, b] = [-0.1, 0.1].map(
        (x) => env.reset({ seed: 0, options: { rand_vec: [0, 0.6, 0.02, x, 0.85, 0.2] } }).observation.corner2_image,
      );
      expect(colourGap(a, b).error > 0).toBe(goal_visibility === "visible");
    }
  });

  it("hides each site that a task puts at its goal", async () => {
    const { TASKS } = await import("./metaworld/tasks/index.ts");
    const { withoutMarkers } = await import("./metaworld/images.ts");
    const start = { goal: [0, 0, 0], origin: [0, 0, 0] };
    const sites = MT50.flatMap((task) => Object.keys(TASKS[task].markers?.(start as never) ?? {})).map((name) => ({
      name,
    }));
    const { hides } = withoutMarkers({ sites } as never);
    expect(sites.filter((_, id) => !hides({ owner: "site", id }))).toEqual([]);
  });
});

describe("stand-in assets", () => {
  const envConfig = (benchmark, obs_mode = "image") => resolveConfig(benchmark, { envConfig: { obs_mode } });

  it("make a run with images another benchmark, which says so", async () => {
    const benchmark = await open("metaworld/hammer-v3");
    const run = async (mode) =>
      (await runInThisThread(benchmark, envConfig(benchmark, mode), { kind: "zero" }, { episodes: 1, seed: 0 })).result;
    const [seen, plain] = [await run("image"), await run("low_dim")];
    expect(seen.renderer.stand_ins).toEqual(["@metaworld/textures/wood1.png"]);
    expect(seen.warnings).toMatchObject([{ code: "stand-in-assets" }]);
    expect(seen.digest).not.toBe(plain.digest);
    expect(plain).toMatchObject({ digest: benchmark.digest, warnings: [] });
    expect(plain.renderer).toBeUndefined();
  });

  it("that a bundle carries are drawn and named, whatever is installed", async () => {
    const installed = await open("robosuite/Lift");
    const config = envConfig(installed);
    const bundle = await installed.wholeBundle(config);
    const [wood, other] = [...bundle.files.keys()].filter((path) => /red-wood|ceramic/.test(path));
    const carried = await openBundle({ ...bundle, files: new Map(bundle.files).set(wood, bundle.files.get(other)) });
    const [facts, images] = [[], []];
    for (const benchmark of [installed, carried]) {
      facts.push(await rendererFacts(benchmark, config));
      const env = await benchmark.select(config).scenarios[0].createEnv();
      images.push(env.reset({ seed: 0 }).observation.agentview_image);
      env.close();
    }
    expect(facts.map(({ stand_ins }) => stand_ins.includes(wood))).toEqual([false, true]);
    expect(facts[0].assets_digest).not.toBe(facts[1].assets_digest);
    expect(colourGap(images[0], images[1]).error).toBeGreaterThan(0);
  });
});
