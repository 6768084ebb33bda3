import { expect, test } from "vitest";
import type { Benchmark, BenchmarkBundle } from "../env/benchmark.ts";
import { runInThisThread } from "../runs/practice.ts";
import { sourceOf } from "../studies/testing/lab.ts";
import { resolveConfig } from "./env-config.ts";
import { lintFile } from "./lint.ts";
import { openBenchmark, openBundle } from "./open.ts";

const suiteOf = (members: string) =>
  sourceOf({ "paper.yaml": `benchmarks: { ${members} }\ndefaults: { failure: { joint_above: [rail, 9] } }` });

const policy = { kind: "object", policy: { act: (_, { actionSpace }) => actionSpace.low.map(() => 3) } } as const;

async function hashes(benchmark: Benchmark, envConfig = {}) {
  const options = { episodes: 1, seed: 0 };
  const { result } = await runInThisThread(benchmark, resolveConfig(benchmark, { envConfig }), policy, options);
  return result.episodes.map(({ state_hash, success }) => `${state_hash} ${success}`);
}

test("a member may be built in, or have an env_config that no task changes", async () => {
  const files = suiteOf("a: reach, b: { benchmark: goal.yaml, env_config: { goal: 0 } }, c: goal.yaml");
  const suite = await openBenchmark("paper.yaml", files);
  const [reach, goal] = [await openBenchmark("reach", files), await openBenchmark("goal.yaml", files)];
  const alone = [await hashes(reach), await hashes(goal, { goal: 0 }), await hashes(goal, { goal: 1 })].flat();
  const reopened = await openBundle(suite.bundle as BenchmarkBundle);
  expect([reopened.digest, await hashes(reopened, { goal: 1 })]).toEqual([suite.digest, alone]);

  const member = await openBenchmark("paper.yaml/b", files);
  expect([member.manifest.env_config_schema, await hashes(member)]).toEqual([{}, [alone[1]]]);
  await expect(hashes(member, { goal: 1 })).rejects.toThrow('fixes "goal"');
});

test.each([
  ["a: raech", "unknown-benchmark benchmarks.a"],
  ["a: { benchmark: goal.yaml, env_config: { goal: 2 } }", "illegal-value benchmarks.a.env_config.goal"],
  ["a: { benchmark: slider.yaml, env_config: { goal: 1 } }", "no-effect benchmarks.a.env_config.goal"],
  ["a: { benchmark: goal.yaml, env_config: { metric: success_rate } }", "unknown-key benchmarks.a.env_config.metric"],
  ["a: { benchmark: goal.yaml, env_config: 0 }", "not-an-object benchmarks.a.env_config"],
])("lint of the member %s", async (member, expected) => {
  const { diagnostics } = await lintFile(suiteOf(member), "paper.yaml");
  expect(diagnostics.map(({ code, path }) => `${code} ${path.join(".")}`)).toEqual([expected]);
});
