import { describe, expect, test, vi } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark, openBundle } from "../../catalog/open.ts";
import { encodeText, memorySource } from "../../files/file-source.ts";
import { packNamed, readPackIndex } from "../../files/packs/packs.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { describeInvariants, play } from "../../runs/testing/invariants.ts";
import { benchmarkName, MT10, MT50 } from "./names.ts";
import { envOf, scenarioOf } from "./testing/recordings.ts";

useSharedPacks({ metaworld: "metaworld/assets" });

const open = (name: string) => openBenchmark(name, memorySource(new Map()));

/** Where `random` stumbles into success on the seed that is tried. No task is known to let `zero` succeed. */
const STUMBLED_INTO = ["coffee-button"];
/** The original starts these with a loose object sunk into what it lies on, or a fixture against the hand or itself. */
const OVERLAPPING = [
  ...["bin-picking", "box-close", "disassemble", "hammer", "hand-insert", "peg-unplug-side", "pick-place-wall"],
  ...["door-close", "door-lock", "door-unlock", "handle-press"],
];

for (const task of MT50) {
  describeInvariants(task, () => open(benchmarkName(task)), {
    referenceEpisodes: 1,
    idleEpisodes: 1,
    idleMayEnd: STUMBLED_INTO.includes(task),
    // Objects that were placed at their settled height keep the slight depth at which they rested.
    deepestOverlap: OVERLAPPING.includes(task) ? 0.03 : 1e-4,
  });
}

test.each(MT10)("the reference solves %s on at least 18 of 20 seeds", async (task) => {
  const scenario = await scenarioOf(task);
  const env = await scenario.createEnv();
  const outcomes = await play(scenario, env, "reference", [...Array(20).keys()], { untilSuccess: true });
  env.close();
  expect(outcomes.filter(({ success }) => success).length).toBeGreaterThanOrEqual(18);
});

test.each(STUMBLED_INTO)("random solves %s, and zero does not", async (task) => {
  const scenario = await scenarioOf(task);
  const env = await scenario.createEnv();
  expect(await play(scenario, env, "random", [0])).toMatchObject([{ success: true }]);
  expect(await play(scenario, env, "zero", [0, 1])).toMatchObject([{ success: false }, { success: false }]);
  env.close();
});

test("exactly the MT10 tasks have a reference policy", async () => {
  const benchmark = await open("metaworld");
  const { scenarios } = benchmark.select(resolveConfig(benchmark, { envConfig: { suite: "MT50" } }));
  const solved = scenarios.filter(({ referencePolicy }) => referencePolicy).map(({ name }) => name);
  expect([scenarios.length, solved]).toEqual([50, MT10.map(benchmarkName).sort()]);
});

test("an episode runs on after success, which counts although it lapses", async () => {
  const env = await envOf("reach");
  const { act } = await import("./policies/reach.ts");
  let result = env.reset({ seed: 0 });
  const steps = [];
  for (let step = 0; step < 500; step++) {
    result = env.step(step < 100 ? act(result.observation) : [0, -1, 0, 0]);
    steps.push(result);
  }
  expect(steps.filter(({ terminated, truncated }) => terminated || truncated)).toEqual([result]);
  expect(result).toMatchObject({ terminated: false, truncated: true, info: { success: false } });
  expect(env.summary()).toMatchObject({ success: true, steps: 500 });
  env.close();
});

test("use_one_hot appends the task's place in the original's suite, and changes nothing else", async () => {
  const benchmark = await open("metaworld");
  async function secondState(envConfig: object) {
    const env = await benchmark.select(resolveConfig(benchmark, { envConfig })).scenarios[0].createEnv();
    env.reset({ seed: 1 });
    const state = [...env.step([1, 0, 0, 1]).observation.state];
    expect(env.observationSpaces).toMatchObject([{ shape: [state.length], high: { length: state.length } }]);
    env.close();
    return state;
  }
  for (const [suite, task, place, count] of [
    ["MT10", "push-v3", 1, 10],
    ["MT50", "push-v3", 40, 50],
    ["MT50", "hand-insert-v3", 17, 50],
  ] as const) {
    const plain = await secondState({ suite, task });
    expect(plain).toHaveLength(39);
    const id = new Array(count).fill(0).with(place, 1);
    expect(await secondState({ suite, task, use_one_hot: true })).toEqual([...plain, ...id]);
  }
});

test("a hidden goal is zeros, and changes nothing else", async () => {
  const runs = [];
  for (const goal_visibility of ["visible", "hidden"]) {
    const env = await envOf("push", { goal_visibility });
    const first = env.reset({ seed: 1 }).observation.state;
    const { observation, reward } = env.step([1, 1, 0, 0]);
    runs.push({ first: [...first], second: [...observation.state], reward });
    env.close();
  }
  const [{ first, second, reward }, hidden] = runs;
  expect(first[37]).toBeGreaterThan(0.8);
  expect(hidden).toEqual({ first: first.fill(0, 36), second: second.fill(0, 36), reward });
  expect((await scenarioOf("push", { goal_visibility: "hidden" })).referencePolicy).toBeUndefined();
});

test.each(["bin-picking", "stick-pull"])(
  "%s resumes from a checkpoint, and its clauses agree with it",
  async (task) => {
    const env = await envOf(task);
    env.reset({ seed: 2 });
    const resume = env.checkpoint();
    const play = (sign: number) => [1, 2, 3].map(() => env.step([sign, 1, -1, 1]));
    const first = play(1);
    resume();
    play(-1);
    resume();
    expect(play(1)).toEqual(first);
    const [success] = env.clauses;
    expect([success.path, success.holds(), success.margin() < 0]).toEqual([["success"], false, true]);
    expect(env.clauses.at(-1).value()).toBe(first[2].reward);
    for (const leaf of env.clauses.filter(({ isLeaf }) => isLeaf)) expect(leaf.shapes()).not.toEqual([]);
    env.close();
  },
);

describe("a bundle", () => {
  test("holds just the files of its scenes, and opens where the pack is not installed", async () => {
    const [all, one] = [await open("metaworld"), await open("metaworld/reach-v3")];
    const index = await readPackIndex(packNamed("metaworld"));
    expect([...all.bundle.files.keys()].sort()).toEqual([...index.keys()].map((path) => `@metaworld/${path}`).sort());
    expect([...one.bundle.files.keys()].filter((path) => /sawyer_xyz|drawer/.test(path))).toHaveLength(1);

    const home = process.env.BENCHWRIGHT_HOME;
    vi.stubEnv("BENCHWRIGHT_HOME", `${home}/empty`);
    try {
      await expect(open("metaworld/reach-v3")).rejects.toMatchObject({ code: "missing-pack" });
      (await (await openBundle(one.bundle)).select({}).scenarios[0].createEnv()).close();
    } finally {
      vi.stubEnv("BENCHWRIGHT_HOME", home);
    }
  });

  test("has a digest that covers the task and the meshes, but no texture", async () => {
    const { bundle, digest } = await open("metaworld/door-open-v3");
    const changing = async (ending: string) => {
      const path = [...bundle.files.keys()].find((each) => each.endsWith(ending));
      return (await openBundle({ ...bundle, files: new Map(bundle.files).set(path, encodeText("other")) })).digest;
    };
    expect(await changing(".png")).toBe(digest);
    expect([await changing(".stl"), (await open("metaworld/door-close-v3")).digest]).not.toContain(digest);
  });
});
