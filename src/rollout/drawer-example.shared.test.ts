import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { resolveConfig } from "../catalog/env-config.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import { layeredSource, memorySource, textFiles } from "../files/file-source.ts";
import { folderSource } from "../files/folder-source.node.ts";
import { play } from "./testing/invariants.ts";

test("the protocol's drawer-open example runs on the bundled scene, unchanged but for its path", async () => {
  const document = readFileSync("../shared/requirements/benchmark-protocol.txt", "utf8");
  const [example] = /^name: drawer-open\n(.+\n)+/m.exec(document) ?? [""];
  const spec = example.replace("/path/to/drawer_scene.xml", resolve("public/benchmarks/drawer-open/scene.xml"));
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
