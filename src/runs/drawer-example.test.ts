import { resolve } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { resolveConfig } from "../catalog/env-config.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import { layeredSource, memorySource, textFiles } from "../files/file-source.ts";
import { folderSource } from "../files/folder-source.node.ts";
import { play } from "./testing/invariants.ts";

test("a drawer task in the benchmark protocol's own words, which name no robot, runs on the bundled scene", async () => {
  const spec = stringify({
    scene: resolve("public/benchmarks/drawer-open/scene.xml"),
    max_steps: 300,
    init_state: [{ randomize: { type: "uniform", joint: "drawer_slide", low: -0.05, high: 0 } }],
    success: { all: [{ joint_above: ["drawer_slide", 0.15] }] },
    failure: { any: [{ body_below_z: ["gripper", -0.1] }] },
    dense_reward: [
      { term: { type: "distance_neg", body_a: "gripper", body_b: "drawer_handle", weight: 1 } },
      { term: { type: "joint_progress", joint: "drawer_slide", weight: 5 } },
    ],
  });
  const files = layeredSource(memorySource(textFiles({ "example.yaml": spec })), folderSource("."));
  expect((await lintFile(files, "example.yaml")).diagnostics).toEqual([]);

  const benchmark = await openBenchmark("example.yaml", files);
  const [scenario] = benchmark.select(resolveConfig(benchmark)).scenarios;
  const env = await scenario.createEnv();
  for (let seed = 0; seed < 20; seed++) {
    env.reset({ seed });
    expect(env.physics.contacts.count).toBe(0);
  }
  const [still, flailing] = [await play(scenario, env, "zero", [0, 1]), await play(scenario, env, "random", [0, 1])];
  env.close();
  expect(still).toMatchObject([0, 1].map(() => ({ steps: 300, success: false, failure: false })));
  // Random joint targets may swing the gripper below the table's edge, which the example calls failure.
  expect(flailing.filter(({ success, fault }) => success || fault)).toEqual([]);
});
