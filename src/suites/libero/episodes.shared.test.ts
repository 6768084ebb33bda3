import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { lintFile } from "../../catalog/lint.ts";
import { openBenchmark, openBundle } from "../../catalog/open.ts";
import { checkBenchmark } from "../../doctor/check.ts";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { play } from "../../runs/testing/invariants.ts";
import { hiddenSeed } from "../../scoring/seeds.ts";
import { largestGap, observationGap, open, RECORDINGS, recorded } from "../robosuite/testing/recordings.ts";
import { STARTER_PROBLEM } from "./bddl/starter.ts";

useSharedPacks({ libero: "libero/libero.zip", robosuite: "libero/robosuite.zip" });

const CREAM_CHEESE = "libero/libero_90/LIVING_ROOM_SCENE1_pick_up_the_cream_cheese_box_and_put_it_in_the_basket";
const RAMEKIN = "libero/libero_spatial/pick_up_the_black_bowl_on_the_ramekin_and_place_it_on_the_plate";
const NO_FILES = memorySource(new Map());
const ROLLOUTS = readdirSync(join(RECORDINGS, "libero/rollouts"), { recursive: true, encoding: "utf8" }).flatMap(
  (path) => /^(.+)\.json\.gz$/.exec(path)?.[1] ?? [],
);

test.each(ROLLOUTS)("%s follows its recording until the robot touches something", async (task) => {
  const { body_poses, init_index, obs0, steps } = recorded(`libero/rollouts/${task}`);
  const { env } = await open(`libero/${task}`);
  const { observation } = env.reset({ options: { init_index, body_poses, settle: false } });
  expect(Object.keys(observation)).toEqual([...Object.keys(obs0), "robot0_proprio-state", "object-state"]);
  expect(observationGap(observation, obs0).gap).toBeLessThan(1e-5);
  const untouched = steps.findIndex(({ robot_contact }: { robot_contact: boolean }) => robot_contact);
  expect(untouched).toBeGreaterThan(10);
  for (const [step, { action, qpos, obs }] of steps.slice(0, untouched).entries()) {
    const { key, gap } = observationGap(env.step(action).observation, obs);
    expect(largestGap(env.physics.data.qpos, qpos), `qpos at step ${step}`).toBeLessThan(1e-6);
    expect(gap, `${key} at step ${step}`).toBeLessThan(1e-5);
  }
  // A reset that settles takes the first five steps by itself. Objects take them otherwise than on the recordings' engine.
  const ofRobot = Object.fromEntries(Object.entries(steps[4].obs).filter(([key]) => key.startsWith("robot0_")));
  expect(observationGap(env.reset({ options: { init_index, body_poses } }).observation, ofRobot).gap).toBeLessThan(
    1e-5,
  );
});

test("practice seeds go through the official starts, and hidden seeds never meet one", async () => {
  const { env } = await open(CREAM_CHEESE, { envConfig: { settle_steps: 0 } });
  const startOf = (choice: object) => env.reset(choice).observation["object-state"].join();
  const official = Array.from({ length: 50 }, (_, init_index) => startOf({ options: { init_index } }));
  expect([0, 7, 57].map((seed) => startOf({ seed }))).toEqual([official[0], official[7], official[7]]);
  const hidden = [0, 1, 2, 0].map((episode) => startOf({ seed: hiddenSeed("key", 0, episode) }));
  expect(new Set([...official, ...hidden]).size).toBe(53);
  expect(hidden[3]).toBe(hidden[0]);
  expect(() => env.reset({ options: { init_index: 50 } })).toThrow("init_index must be a whole number from 0 to 49");
});

test("the manifest selects a task, or a whole suite", async () => {
  const benchmark = await openBenchmark("libero", NO_FILES);
  const select = (task_id: unknown) =>
    benchmark.select(resolveConfig(benchmark, { envConfig: { suite: "libero_90", task_id } }));
  expect(select(47).scenarios.map(({ name }) => name)).toEqual([CREAM_CHEESE]);
  expect(select("all").scenarios).toHaveLength(90);
  expect(() => select(90)).toThrow("task_id");
  expect(resolveConfig(benchmark)).toMatchObject({ settle_steps: 5, max_steps: 600 });
});

test("the reference puts the cream cheese in the basket on at least 18 of 20 seeds", async () => {
  const { scenario, env } = await open(CREAM_CHEESE, { envConfig: { max_steps: 150 } });
  const outcomes = await play(scenario, env, "reference", [...Array(20).keys()]);
  expect(outcomes.filter(({ success }) => success).length).toBeGreaterThanOrEqual(18);
});

test("a seed gives one episode: again, from a checkpoint and with visuals", async () => {
  const { scenario, env } = await open("libero/libero_goal/turn_on_the_stove");
  const [first, other, again] = await play(scenario, env, "random", [3, 4, 3], { steps: 15 });
  const seen = await scenario.createEnv({ visuals: true });
  const [withVisuals] = await play(scenario, seen, "random", [3], { steps: 15 });
  seen.close();
  expect([again, withVisuals]).toEqual([first, first]);
  expect(other.state_hash).not.toBe(first.state_hash);

  const action = [0.5, 0, -1, 0, 0.2, 0, 1];
  const goBack = env.checkpoint();
  const next = env.step(action);
  goBack();
  env.checkStart?.();
  expect(env.step(action)).toEqual(next);
});

describe("init-not-held", () => {
  test("is silent where the bowl stands on the ramekin", async () => {
    const { files } = await checkBenchmark(RAMEKIN, NO_FILES, { depth: "starts" });
    expect(files[0].diagnostics.filter(({ code }) => code === "init-not-held")).toEqual([]);
  });

  test("names the bowl, and nothing else, where it slides off from a raw start", async () => {
    const { env } = await open(RAMEKIN);
    env.reset({ seed: 0, options: { settle: false } });
    expect(env.checkStart?.().map(({ message }) => message)).toEqual([
      expect.stringContaining("on(akita_black_bowl_1, glazed_rim_porcelain_ramekin_1)"),
    ]);
  });
});

describe("a user's own task", () => {
  const text = STARTER_PROBLEM;
  const filesOf = (bddl: string) => memorySource(textFiles({ "tasks/own.bddl": bddl }));

  test("lints clean, runs, and opens again from its bundle", async () => {
    expect(await lintFile(filesOf(text), "tasks/own.bddl")).toMatchObject({ kind: "bddl", diagnostics: [] });
    const { scenario, env } = await open("own.bddl", { envConfig: { max_steps: 5 } }, { "own.bddl": text });
    expect(await play(scenario, env, "zero", [0])).toMatchObject([{ steps: 5, success: false }]);
    expect(env.instruction).toBe("put the bowl on the plate");
    const { bundle, digest } = await openBenchmark("tasks/own.bddl", filesOf(text));
    expect(bundle && (await openBundle(bundle)).digest).toBe(digest);
    const digestOf = async (bddl: string) => (await openBenchmark("tasks/own.bddl", filesOf(bddl))).digest;
    expect(await digestOf(`\uFEFF; a remark\r\n${text.replaceAll("\n", "\r\n")}`)).toBe(digest);
    expect(await digestOf(text.replace("0.25", "0.26"))).not.toBe(digest);
  });

  test("may call a thing after a part of its own model", async () => {
    const withCabinet = text
      .replace("kitchen_table - kitchen_table", "$& top - wooden_cabinet")
      .replace(
        "(:regions",
        "$& (top_region (:target top)) (corner (:target kitchen_table) (:ranges ((0 -0.4 0 -0.4))))",
      )
      .replace("(:init", "$& (On top kitchen_table_corner) (Open top_top_region)");
    const { env } = await open("own.bddl", {}, { "own.bddl": withCabinet });
    env.reset({ options: { settle: false } });
    expect([...env.physics.data.qpos.slice(-3)].map((position) => position <= -0.14)).toEqual([true, false, false]);
  });

  test("may have as many objects as the limit allows", async () => {
    const bowls = Array.from({ length: 64 - 1 }, (_, at) => ({
      name: `bowl_${at}`,
      spot: `${-0.32 + 0.125 * Math.floor(at / 9)} ${-0.5 + 0.125 * (at % 9)}`,
    }));
    const each = (line: (bowl: (typeof bowls)[number]) => string) => bowls.map(line).join(" ");
    const crowd = `(define (problem LIBERO_Kitchen_Tabletop_Manipulation)
      (:regions ${each(({ name, spot }) => `(${name} (:target kitchen_table) (:ranges ((${spot} ${spot}))))`)})
      (:fixtures kitchen_table - kitchen_table)
      (:objects ${each(({ name }) => name)} - akita_black_bowl)
      (:init ${each(({ name }) => `(On ${name} kitchen_table_${name})`)})
      (:goal (On bowl_0 bowl_1)))`;
    const { env } = await open("own.bddl", {}, { "own.bddl": crowd });
    const { observation } = env.reset();
    for (const { name } of bowls) expect(observation[`${name}_pos`][2]).toBeCloseTo(0.9, 1);
  });

  test("lint finds two objects that cannot both be placed", async () => {
    const crowded = text.replace(/\(:ranges \(\(.*?\)\)\)/g, "(:ranges ((0 0 0 0)))");
    const { diagnostics } = await lintFile(filesOf(crowded), "tasks/own.bddl");
    expect(diagnostics).toMatchObject([{ severity: "error", code: "no-start", path: ["init_state", 1] }]);
  });

  test("check blames the atom that puts the bowl beside the table", async () => {
    const beside = text.replace("(-0.1 -0.15 0 -0.05)", "(0.7 -0.15 0.8 -0.05)");
    const { files } = await checkBenchmark("tasks/own.bddl", filesOf(beside), { depth: "starts" });
    const line = 1 + beside.split("\n").findIndex((each) => each.includes("(On bowl_1 kitchen"));
    expect(files).toMatchObject([
      { file: "tasks/own.bddl", kind: "bddl", diagnostics: [{ code: "init-not-held", line }] },
    ]);
  });
});

// Last, because later tests would mix the modules that this loads afresh with those imported above.
test.each([
  [CREAM_CHEESE, {}],
  ["robosuite", { task: "Door", robot: "IIWA" }],
  ["own.bddl", {}],
])("a recording's bundle of %s plays without the packs, and only with their own files", async (name, choices) => {
  const benchmark = await openBenchmark(name, memorySource(textFiles({ "own.bddl": STARTER_PROBLEM })));
  const envConfig = resolveConfig(benchmark, { envConfig: { ...choices, max_steps: 3 } });
  async function outcomeOf(opened, visuals = false) {
    const [scenario] = opened.select(envConfig).scenarios;
    const env = await scenario.createEnv({ visuals });
    return [opened.digest, await play(scenario, env, "random", [1]).finally(() => env.close())];
  }
  const expected = await outcomeOf(benchmark);
  const whole = await benchmark.wholeBundle(envConfig);

  const home = process.env.BENCHWRIGHT_HOME;
  onTestFinished(() => void vi.stubEnv("BENCHWRIGHT_HOME", home));
  vi.stubEnv("BENCHWRIGHT_HOME", `${home}/empty`);
  // Fresh modules, which have kept no file of the last scene.
  vi.resetModules();
  const elsewhere = await import("../../catalog/open.ts");
  await expect(elsewhere.openBundle(benchmark.bundle)).rejects.toMatchObject({ code: "missing-pack" });
  const base = [...whole.files.keys()].find((path) => path.endsWith("/base.xml"));
  const changed = new Map(whole.files).set(base, Uint8Array.of(...whole.files.get(base), 10));
  await expect(outcomeOf(await elsewhere.openBundle({ ...whole, files: changed }))).rejects.toMatchObject({
    code: "bad-pack",
  });
  expect(await outcomeOf(await elsewhere.openBundle(whole), name === "own.bddl")).toEqual(expected);
});
