import { describe, expect, onTestFinished, test } from "vitest";
import { BUNDLED_SPECS } from "../catalog/built-in.ts";
import { type Choices, resolveConfig } from "../catalog/env-config.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import { listBenchmarks } from "../catalog/registry.ts";
import { bundledFiles } from "../files/bundled.ts";
import { memorySource } from "../files/file-source.ts";
import { describeInvariants, play } from "./testing/invariants.ts";

const files = memorySource(bundledFiles);
/** The other entries need an asset pack, and their suites run the same invariants. */
const catalogue = listBenchmarks().filter(({ name }) => BUNDLED_SPECS.has(name));
const FIFTY_SEEDS = Array.from({ length: 50 }, (_, seed) => seed);

async function open(name: string, choices: Choices = {}) {
  const benchmark = await openBenchmark(name, files);
  const [scenario] = benchmark.select(resolveConfig(benchmark, choices)).scenarios;
  const env = await scenario.createEnv();
  onTestFinished(() => env.close());
  return { scenario, env };
}

for (const { name, supported_robots } of catalogue)
  for (const robot of supported_robots.length > 0 ? supported_robots : [undefined])
    describeInvariants(`${name} with ${robot ?? "its own robot"}`, () => openBenchmark(name, files), { robot });

test("the catalogue has the bundled benchmarks, each with a reference policy", async () => {
  const names =
    "cartpole-swingup door-open drawer-open handover lift lift-named pick-and-place point-goal reach stack".split(" ");
  expect(catalogue.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
  for (const name of names) expect((await open(name)).scenario.referencePolicy).toBeDefined();
});

test.each([...bundledFiles.keys()].filter((path) => path.endsWith(".yaml")))("%s lints clean", async (path) => {
  const { diagnostics } = await lintFile(files, path);
  // A file that needs an asset pack is checked against it by its suite's tests.
  expect(diagnostics.filter(({ code }) => code !== "missing-pack")).toEqual([]);
});

describe("drawer-open", () => {
  test("on 50 seeds, reference succeeds on at least 90% and zero on none", async () => {
    const { scenario, env } = await open("drawer-open");
    const successes = async (policy: "reference" | "zero") =>
      (await play(scenario, env, policy, FIFTY_SEEDS)).filter(({ success }) => success).length;
    expect(await successes("reference")).toBeGreaterThanOrEqual(45);
    expect(await successes("zero")).toBe(0);
  });

  test.each(["arm7", "arm6"])("%s pulls the drawer by its handle, and touches nothing else", async (robot) => {
    const { scenario, env } = await open("drawer-open", { robot });
    const { index, contacts } = env.physics;
    const touches = new Set<string>();
    function watch() {
      for (let contact = 0; contact < contacts.count; contact++) {
        const bodies = ([0, 1] as const).map(
          (side) => index.bodies[index.geoms[contacts.geom(contact, side)].body].name,
        );
        touches.add(bodies.sort().join(" + "));
      }
    }
    await play(scenario, env, "reference", [0, 1, 2], { watch });
    expect([...touches].sort()).toEqual(["drawer_handle + robot/left_finger", "drawer_handle + robot/right_finger"]);
  });
});

test("in lift-named only the instruction says which cube is meant, and lifting another fails", async () => {
  const { scenario, env } = await open("lift-named");
  const sentences = FIFTY_SEEDS.map((seed) => env.reset({ seed }).info.instruction);
  expect(new Set(sentences).size).toBe(3);
  const misled = new Proxy(env, {
    get: (_, key) => (key === "instruction" ? sentences[0] : (env[key]?.bind?.(env) ?? env[key])),
  });
  const seeds = [0, sentences.findIndex((sentence) => sentence !== sentences[0])];
  const outcomes = await play(scenario, misled, "reference", seeds);
  expect(outcomes.map(({ success, failure }) => [success, failure])).toEqual([
    [true, false],
    [false, true],
  ]);
});

test.each(["reach", "point-goal"])("in %s the reference avoids what a straight line would hit", async (name) => {
  const { scenario, env } = await open(name);
  const tenSeeds = FIFTY_SEEDS.slice(0, 10);
  const careful = await play(scenario, env, "reference", tenSeeds);
  expect(careful.filter(({ metrics }) => metrics.collision_rate > 0)).toEqual([]);

  const crashes = tenSeeds.filter((seed) => {
    let { observation } = env.reset({ seed });
    for (let done = false; !done && env.summary().metrics.collision_rate === 0; ) {
      const { goal, tool } = observation;
      const action = tool
        ? [...goal.map((at, axis) => 3 * (at - tool[axis])), 1]
        : [1, 3 * Math.atan2(goal[1], goal[0])];
      const result = env.step(action);
      [observation, done] = [result.observation, result.terminated || result.truncated];
    }
    return env.summary().metrics.collision_rate === 1;
  });
  expect(crashes.length).toBeGreaterThanOrEqual(5);
});
