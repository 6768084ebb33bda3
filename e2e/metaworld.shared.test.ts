import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { benchwright, CLI, scratchFolder } from "./support/cli.ts";
import { serveAssets, windowsCheckoutZip } from "./support/metaworld.ts";

const env = { BENCHWRIGHT_HOME: scratchFolder() };
let download: Awaited<ReturnType<typeof benchwright>>;

beforeAll(async () => {
  const server = await serveAssets();
  download = await benchwright(["assets", "add", "metaworld", "--json"], {
    env: { ...env, BENCHWRIGHT_ASSETS_URL: server.url },
  });
  server.close();
});

test("the download shows progress and installs every file", async () => {
  expect(download.stderr).toMatch(/110\/218 files[\s\S]*218\/218 files/);
  const { packs } = (await benchwright(["assets", "list", "--json"], { env })).json();
  expect(packs[0]).toMatchObject({ name: "metaworld", installed: true, path: download.json().path });
});

test.each(["SIGINT", "SIGKILL"])("a download that %s ends installs nothing, and resumes", async (signal) => {
  const home = scratchFolder();
  const server = await serveAssets((path) => path.endsWith("wood2.png") && child.kill(signal));
  onTestFinished(server.close);
  const child = spawn(process.execPath, [CLI, "assets", "add", "metaworld"], {
    env: { ...process.env, BENCHWRIGHT_HOME: home, BENCHWRIGHT_ASSETS_URL: server.url },
  });
  expect(await once(child, "exit")).toEqual(signal === "SIGINT" ? [1, null] : [null, signal]);
  expect(readdirSync(join(home, "assets/metaworld"))).toEqual(["3.1.1.download"]);

  let asked = 0;
  const again = await serveAssets(() => ++asked < 0);
  onTestFinished(again.close);
  const resumed = await benchwright(["assets", "add", "metaworld", "--json"], {
    env: { BENCHWRIGHT_HOME: home, BENCHWRIGHT_ASSETS_URL: again.url },
  });
  expect(resumed.json().files).toBe(218);
  expect(asked).toBeLessThan(100);
});

test("without the pack, a task and a spec on its scenes both give the command", async () => {
  for (const args of [
    ["run", "metaworld/reach-v3"],
    ["lint", "public/examples/sawyer-lift/sawyer-lift.yaml"],
  ]) {
    const { status, stdout, stderr } = await benchwright(args);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("`benchwright assets add metaworld`")]);
  }
});

test("a suite run reports each task and the mean, and a task's episodes are the same however it is named or installed", async () => {
  const flags = ["--policy", "reference", "--episodes", "1", "--json"];
  const suite = (await benchwright(["run", "metaworld", ...flags], { env })).json();
  expect(suite).toMatchObject({ env_config: { suite: "MT10", task: "all" }, n_episodes: 10, success_rate: 1 });
  expect(suite.benchmarks).toHaveLength(10);
  const rewards = suite.benchmarks.map(({ avg_reward }) => avg_reward);
  expect(suite.avg_reward).toBeCloseTo(rewards.reduce((total, reward) => total + reward) / 10, 6);

  const other = { BENCHWRIGHT_HOME: scratchFolder() };
  await benchwright(["assets", "add", "metaworld", "--from", windowsCheckoutZip()], { env: other });
  const config = JSON.stringify({ suite: "MT1", task: "push-v3" });
  const chosen = (await benchwright(["run", "metaworld", "--env-config", config, ...flags], { env: other })).json();
  const named = (await benchwright(["run", "metaworld/push-v3", ...flags], { env })).json();
  expect(chosen.digest).toMatch(/^[\da-f]{64}$/);
  expect(chosen.digest).toBe(suite.digest);
  expect(chosen.episodes[0].state_hash).toBe(named.episodes[0].state_hash);
  expect([chosen.avg_reward, chosen.avg_steps]).toEqual([rewards[1], 500]);
});
