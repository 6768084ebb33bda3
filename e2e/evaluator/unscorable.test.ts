// Tasks whose score would mislead are refused before they cost an attempt.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { AIMLESS_FILES } from "../../src/runs/testing/slider.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { FILES, PUSH, runBatch, type Served, script, serve, task } from "../support/evaluator.ts";

let evaluator: Served;
beforeAll(async () => {
  const folder = scratchFolder({ ...FILES, ...AIMLESS_FILES, "push.js": PUSH });
  evaluator = await serve(["slider.yaml", "aimless.yaml", "mixed.yaml", "--workers", "1"], { folder });
});
afterAll(() => evaluator.stop());

function submit(text: string, ...flags: string[]) {
  writeFileSync(join(evaluator.folder, "task.yaml"), `{ n_episodes: 1, ${text} }`);
  return evaluator.cli(["submit", "task.yaml", "--policy", "push.js", ...flags]);
}

test.each([
  ["slider", 50, "success_rate is at most 1, so no policy can reach 50. Write a rate as a fraction"],
  ["aimless", 1, "aimless defines no success"],
  ["mixed", 1, "mixed/aimless defines no success"],
])("%s takes no target of %d, in a task or a proposal", async (benchmark, target, message) => {
  const subject = task({ benchmark, target });
  const { harness } = evaluator;
  await expect(harness.submit({ subject, policy: script(PUSH) })).rejects.toThrow(message);
  const content = { case: "task", value: { name: "cup", task: subject.value } } as const;
  await expect(harness.propose({ content, description: "A cup.", checklistConfirmed: true })).rejects.toThrow(message);
  expect((await harness.listAttempts({})).attempts).toEqual([]);
});

test("without a success there is no ranking by its rate, and no rate on show, but other metrics are scored", async () => {
  const challenge = { name: "cup", task: task({ benchmark: "aimless" }).value };
  await expect(evaluator.harness.createChallenge({ challenge })).rejects.toThrow("defines no success");
  const { stdout } = await submit("benchmark: mixed");
  expect(stdout).toMatch(/^success_rate +- +no success is defined\n +mixed\/slider +1 .*\n +mixed\/aimless +- /m);
  const byReward = task({ benchmark: "aimless", envConfig: { metric: "episode_reward" }, target: 0.1 });
  expect((await runBatch(evaluator.harness, byReward, script(PUSH))).result.score).toBe(1);
});

test("run and compare show no rate for it either", async () => {
  const command = async (line: string) => (await benchwright(line.split(" "), { cwd: evaluator.folder })).stdout;
  const run = await command("run mixed.yaml --policy push.js --episodes 2 --workers 1 --output mixed.json");
  expect(run).toMatch(/^mixed\/slider +2\/2 +100.0%.*\nmixed\/aimless +- /m);
  const compared = await command("compare mixed.json mixed.json");
  expect(compared).toMatch(/mixed\/slider +100.0%.*mixed\/aimless defines no success/s);
  expect(run + compared).not.toMatch(/success_rate| 0\.0%/);
});

test("a robot file is refused, as a flag and in a task", async () => {
  const flagged = await submit("benchmark: slider", "--robot", "mine.robot.yaml");
  expect([flagged.status, flagged.stderr]).toEqual([2, expect.stringContaining("list it under robots in the spec")]);
  const named = await submit("benchmark: slider, env_config: { robot: mine.robot.yaml }");
  expect([named.status, named.stderr]).toEqual([1, expect.stringContaining('"mine.robot.yaml" is not supported')]);
});
