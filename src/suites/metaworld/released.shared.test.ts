// Version 0.1.0 wrote the fixtures, of reach in MT10. They lack use_one_hot, reward_until_success and success_rule.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { scopeOf } from "../../evaluator/store/seed-sets.ts";
import { memorySource } from "../../files/file-source.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { decodeResult } from "../../records/result.ts";
import { verifyOfficialFile } from "../../records/verify.ts";
import { runInThisThread } from "../../runs/practice.ts";
import { compareResults } from "../../scoring/compare.ts";

useSharedPacks({ metaworld: "metaworld/assets" });

const fixture = (name: string) => readFileSync(new URL(`fixtures/released-${name}.json`, import.meta.url));
const open = () => openBenchmark("metaworld", memorySource(new Map()));

/** The fixture is stored without the pack's files. */
async function releasedAudit() {
  const audit = JSON.parse(fixture("audit").toString());
  for (const [path, bytes] of (await open()).bundle.files)
    audit.benchmark.files[path] = Buffer.from(bytes).toString("base64");
  return audit;
}

test("an audit bundle verifies, and the later figures are checked in one that states them", async () => {
  const audit = await releasedAudit();
  const verify = (receipt) =>
    verifyOfficialFile({ receipt, audit: { ...audit, receipt } }, { key: receipt.public_key });
  expect(await verify(audit.receipt)).toMatchObject({ status: "verified" });

  const metrics = { ...audit.receipt.metrics, reward_until_success: 1 };
  const { checks } = await verify({ ...audit.receipt, metrics, success_rule: "ends_episode" });
  expect(checks.find(({ name }) => name === "metrics").problems).toEqual([
    expect.stringMatching(/^success_rule .* "any_step"/),
    expect.stringMatching(/^metrics.reward_until_success is 1 /),
  ]);
});

test("a result pairs with today's of the same run, unless that has task ids", async () => {
  const then = decodeResult(fixture("result"), "result");
  const { result } = await runInThisThread(
    await open(),
    then.env_config,
    { kind: "reference" },
    { episodes: 2, seed: 0 },
  );
  expect(result).toMatchObject({ episodes: then.episodes, success_rule: "any_step" });
  expect(result.metrics.reward_until_success).toBeLessThan(result.metrics.episode_reward / 10);
  const now = { ...result, env_config: { ...result.env_config, use_one_hot: false } };
  expect(compareResults(then, now)).toMatchObject({ n_pairs: 2, reward: { difference: 0 } });
  now.env_config.use_one_hot = true;
  expect(() => compareResults(then, now)).toThrow("use_one_hot");
});

test("the defaults of later fields give a task no seed set of its own", async () => {
  const { task, benchmark_digest: digest } = JSON.parse(fixture("audit").toString()).receipt;
  const benchmark = await open();
  const scope = (env_config) => scopeOf({ pinned: { digest, revision: 1, task: { ...task, env_config } } });
  const scopeWith = (more) => scope(resolveConfig(benchmark, { envConfig: { ...task.env_config, ...more } }));
  expect(scopeWith({})).toBe(scope(task.env_config));
  expect(scopeWith({ use_one_hot: true })).not.toBe(scopeWith({}));
});
