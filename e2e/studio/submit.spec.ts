import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createEvaluatorClient } from "../../src/wire/client.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { scratchFolder } from "../support/cli.ts";
import { createFile, drop, replace, validity, visit } from "./support/editor.ts";
import { expect, expectAccessible, HARNESS_TOKEN, startServer, test } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

async function connect(page, url: string, token: string) {
  await page.getByLabel("Evaluator address").fill(url);
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Connect" }).click();
}

async function openSubmit(page, url: string) {
  await visit(page, url);
  await page.getByRole("tab", { name: "Submit" }).click();
  return {
    panel: page.getByRole("tabpanel", { name: "Submit" }),
    form: page.getByRole("form", { name: "Submission" }),
    official: page.getByRole("region", { name: "Official result" }),
  };
}

test("another evaluator: its form, a challenge, the leaderboard, an audit bundle, and what to do when it refuses or is gone", async ({
  page,
  studio,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/, /ERR_CONNECTION_REFUSED/);
  const evaluator = await startServer(["serve", "reach", "--port", "0", "--allow-origin", studio.origin]);
  const { panel, form, official } = await openSubmit(page, studio.url);
  try {
    const harness = createEvaluatorClient({ url: evaluator.origin, token: HARNESS_TOKEN });
    const { token } = await harness.createToken({ name: "ada" });
    await harness.createChallenge({
      challenge: { name: "cup", quota: 3, task: { benchmark: "reach", nEpisodes: 2, target: 1 } },
    });

    await page.getByRole("button", { name: "Disconnect" }).click();
    const sent = page.waitForRequest(
      (request) => request.url().startsWith(evaluator.origin) && request.method() === "POST",
    );
    await connect(page, evaluator.origin, "");
    expect((await sent).headers().authorization).toBeUndefined();
    await connect(page, evaluator.origin, "mistyped");
    await expect(panel.getByRole("alert")).toContainText("refused the token. Ask its operator");
    await expectAccessible(page);
    await page.getByLabel("Token").fill("another");
    await expect(panel.getByRole("alert")).toBeHidden();
    await connect(page, evaluator.origin.replace("http://", ""), ` ${token} `);
    await expect(panel).toContainText(`ada at ${evaluator.origin}`);
    await expect(panel.getByRole("button", { name: "Publish" })).toBeHidden();

    await form.getByLabel("Score on").selectOption("served:reach");
    await form.getByLabel("robot", { exact: true }).selectOption("arm6");
    await form.getByLabel("metric", { exact: true }).selectOption("episode_length");
    await form.getByLabel("Episodes", { exact: true }).fill("2");
    await form.getByRole("button", { name: "Submit" }).click();
    await expect(official).toContainText("episode_length (lower is better)");
    await expect(official).toContainText("No target was set");
    await expect(official).toContainText(/no episode counts as worse than .*episode_length 200\b/);
    await expect(official.getByRole("row", { name: /collision_rate/ })).toContainText("× 1.000");
    expect((await harness.listAttempts({})).attempts[0].task.envConfig).toMatchObject({ robot: "arm6" });

    await form.getByLabel("Score on").selectOption("challenge:cup");
    await expect(form.getByLabel("Policy").getByRole("option", { name: "reference", exact: true })).toHaveCount(0);
    const subject = { case: "challenge" as const, value: "cup" };
    await watchAttempt(harness, (await harness.submit({ subject, policy: { builtin: "reference" } })).attempt.id);
    await form.getByLabel("Policy").selectOption("zero");
    await form.getByRole("button", { name: "Submit" }).click();
    await form.getByRole("button", { name: "Use an attempt" }).click();
    const board = page.getByRole("region", { name: "Leaderboard" });
    await expect(board.getByRole("row")).toHaveText([/^Rank/, /^1adazero0\.000/, /^–Baselinereference1\.000/]);
    for (const shown of [board, official]) await expect(shown).toContainText("reach, served by the evaluator");
    await expect(form).toContainText("1 of 3 attempts used");
    await expectAccessible(page);
    await official.getByRole("button", { name: "Check signature" }).click();
    await expect(page.getByRole("dialog")).toContainText("The signature holds. The episodes were not simulated again.");

    await harness.rotateSeeds({ name: "cup" });
    await page.reload();
    const saving = page.waitForEvent("download");
    await official.getByRole("button", { name: "Audit bundle" }).click();
    const audit = JSON.parse(readFileSync(await (await saving).path(), "utf8"));
    const folder = scratchFolder({ "audit.json": JSON.stringify(audit) });
    audit.episodes[1].actions[0][0] = 0.123;
    writeFileSync(join(folder, "forged.json"), JSON.stringify(audit));

    const dialog = page.getByRole("dialog");
    await drop(page, [join(folder, "forged.json")]);
    await expect(dialog).toContainText(/Not verified.*episode 1 of reach/);
    await expect(dialog.getByRole("button", { name: "Watch" })).toBeHidden();
    await page.keyboard.press("Escape");
    await drop(page, [join(folder, "audit.json")]);
    await expect(dialog).toContainText("Verified. Every episode was simulated again");
    await expect(dialog).toContainText(`reach, served by the evaluatordigest${audit.receipt.benchmark_digest}`);
    await expectAccessible(page);
    await dialog.getByRole("button", { name: "Watch" }).click();
    await expect(page.locator("[data-benchmark=reach]")).toContainText("Official replay");
  } finally {
    await evaluator.stop();
  }
  await page.getByRole("button", { name: "Disconnect" }).click();
  await connect(page, evaluator.origin, "any");
  await expect(panel.getByRole("alert")).toContainText(
    `Cannot reach an evaluator at ${evaluator.origin}. Check the address`,
  );
});

test("progress is followed across a reload, and the harness publishes after seeing what changes", async ({
  page,
  studio,
}) => {
  const { form, official } = await openSubmit(page, studio.url);
  await form.getByLabel("Episodes", { exact: true }).fill("5000");
  await form.getByRole("button", { name: "Submit" }).click();
  await expect(official).toContainText("of 5000 episodes");
  await page.reload();
  const done = async () => Number(await official.getByRole("progressbar").getAttribute("value"));
  const afterReload = await done();
  await expect.poll(done).toBeGreaterThan(afterReload);
  await official.getByRole("button", { name: "Cancel…" }).click();
  await official.getByRole("button", { name: "Cancel the attempt" }).click();
  await expect(official).toContainText("cancelled, so there is no score");

  await page.getByRole("button", { name: "Disconnect" }).click();
  await connect(page, studio.origin, HARNESS_TOKEN);
  const harness = createEvaluatorClient({ url: studio.origin, token: HARNESS_TOKEN });

  await test.step("a batch behind its submitter's four others says what it waits for", async () => {
    const history = page.getByRole("region", { name: "History" }).getByRole("button", { name: "harness" });
    await form.getByLabel("Policy").selectOption("zero");
    for (let batches = 1; batches <= 5; batches++) {
      await form.getByLabel("Episodes", { exact: true }).fill(`${4995 + batches}`);
      await form.getByRole("button", { name: "Submit" }).click();
      await expect(history).toHaveCount(batches);
    }
    await expect(official.getByRole("status")).toHaveText(
      "Queued: 0 of 5000 episodes. Waiting for your earlier batches.",
    );
    for (const { id, submitter } of (await harness.listAttempts({})).attempts)
      if (submitter === "harness") await harness.cancelAttempt({ attemptId: id });
  });

  const spec =
    "name: hover\ndefault_robot: arm7\nsuccess: { body_above_z: [tool, $height] }\nenv_config_schema:\n  height: { type: float, range: [0.9, 1], default: 1, desc: How high }\n";
  await createFile(page, "hover.yaml", spec);
  await expect(validity(page)).toHaveText(/Valid spec/);
  const dialog = page.getByRole("dialog");
  const publish = () => dialog.getByRole("button", { name: "Publish" }).click();
  await page.getByRole("button", { name: "Publish…" }).click();
  await expect(dialog.getByRole("row", { name: /env_config_schema\.height/ })).toContainText("absent");
  await publish();
  await expect(dialog).toBeHidden();

  await replace(page, "[0.9, 1]", "[0.8, 1]");
  await expect(validity(page)).toHaveText(/Valid spec/);
  await page.getByRole("button", { name: "Publish…" }).click();
  await expect(dialog.getByRole("row")).toHaveText([/Manifest key/, "env_config_schema.height.range[0.9,1][0.8,1]"]);
  await expectAccessible(page);
  await publish();
  await expect(dialog).toBeHidden();
  const { benchmarks } = await harness.listBenchmarks({ name: "hover" });
  expect(JSON.parse(benchmarks[0].manifestJson).env_config_schema.height.range).toEqual([0.8, 1]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(HARNESS_TOKEN);
});
