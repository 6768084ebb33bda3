import { once } from "node:events";
import { join } from "node:path";
import { encode } from "@msgpack/msgpack";
import type { Page } from "@playwright/test";
import { WebSocketServer } from "ws";
import { decodeFrame, encodeFrame } from "../../src/policy/openpi/frames.ts";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { fetchAuditBundle } from "../../src/wire/submission.ts";
import { scratchFolder } from "../support/cli.ts";
import { encodeFiles, HARNESS_TOKEN, PUSH, runBatch, type Served, script, serve, task } from "../support/evaluator.ts";
import { createFile, drop, validity, visit } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

const HOVER = `name: hover
default_robot: arm7
max_steps: $steps
success: { body_above_z: [tool, 1] }
env_config_schema:
  steps: { type: int, range: [50, 1000], default: 200, desc: How long }
`;

let evaluator: Served;
test.beforeAll(async ({ studio }) => {
  evaluator = await serve(["slider.yaml", "--workers", "1", "--allow-origin", studio.origin]);
});
test.afterAll(() => evaluator.stop());

async function openAs(page: Page, url: string, token: string) {
  await visit(page, url);
  await page.getByRole("tab", { name: "Submit" }).click();
  await page.getByRole("button", { name: "Disconnect" }).click();
  await page.getByLabel("Evaluator address").fill(evaluator.url);
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Connect" }).click();
  const form = page.getByRole("form", { name: "Submission" });
  return {
    form,
    submit: form.getByRole("button", { name: "Submit" }),
    official: page.getByRole("region", { name: "Official result" }),
    history: page.getByRole("region", { name: "History" }).getByRole("listitem"),
    refresh: () => page.getByRole("tabpanel", { name: "Submit" }).getByRole("button", { name: "Refresh" }).click(),
  };
}

test("a submitter spends only what they mean to, and can read what came of it", async ({
  page,
  studio,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED/, /status of 400/, /WebSocket connection/);
  const { harness } = evaluator;
  const { token } = await harness.createToken({ name: "ada" });
  const attempts = async () => (await evaluator.as(token).listAttempts({})).attempts;
  await harness.createChallenge({ challenge: { name: "cup", quota: 3, task: task({ target: 1 }).value } });
  const { form, submit, official, history, refresh } = await openAs(page, studio.url, token);
  const target = form.getByLabel("Target");

  await test.step("a target goes with its metric, and a refusal with its cause", async () => {
    await form.getByLabel("Score on").selectOption("served:slider");
    await form.getByLabel("Policy").selectOption("zero");
    await form.getByLabel("Episodes").fill("2");
    await form.getByLabel("metric", { exact: true }).selectOption("episode_length");
    await target.fill("-5");
    await submit.click();
    await expect(form.getByRole("alert")).toContainText("target must be above 0");
    await target.fill("50");
    await expect(form.getByRole("alert")).toBeHidden();
    await form.getByLabel("metric", { exact: true }).selectOption("success_rate");
    await expect(target).toHaveValue("1");
  });

  await test.step("a double click makes one attempt, and so does a retry after a lost answer and a reload", async () => {
    // The evaluator answers between the two clicks, so no disabled button stops the second.
    await submit.click();
    await expect(official).toContainText("Official score");
    await submit.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await expect(submit).toBeEnabled();
    expect(await attempts()).toHaveLength(1);
    await expect(history).toHaveText([/^slider \(served\)score 0\.000zero · try 1 · /]);
    await page.route("**/Submit", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await submit.click();
    await expect(form.getByRole("alert")).toContainText("makes no second attempt");
    await page.reload();
    await expect(validity(page)).toHaveText(/Valid/);
    await form.getByLabel("Score on").selectOption("served:slider");
    await form.getByLabel("Policy").selectOption("zero");
    await form.getByLabel("Episodes").fill("2");
    await submit.click();
    await expect(form).toContainText("already submitted");
    expect(await attempts()).toHaveLength(2);
  });

  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const requests = [];
  let isAnswering = true;
  server.on("connection", (socket) => {
    socket.send(encode({}));
    socket.on("message", (frame) => {
      requests.push(decodeFrame(frame));
      const actions = { dtype: "float32", shape: [5, 1], data: new Float32Array(5).fill(10) };
      if (isAnswering) socket.send(encodeFrame({ actions }));
    });
  });
  const spend = async () => {
    await submit.dblclick();
    await form.getByRole("button", { name: "Use an attempt" }).dblclick();
  };
  const board = page.getByRole("region", { name: "Leaderboard" });

  try {
    await test.step("a challenge states its terms, asks first, and takes an openpi policy", async () => {
      await form.getByLabel("Score on").selectOption("challenge:cup");
      await expect(form).toContainText(
        /Scored on success_rate \(higher is better\).*env_config.*metric: "success_rate"/,
      );
      await form.getByLabel("Policy").selectOption("openpi server…");
      await form.getByLabel("Address").fill(`ws://127.0.0.1:${server.address().port}`);
      await submit.click();
      await expect(form).toContainText("uses one of your 3 attempts at cup");
      await expectAccessible(page);
      await form.getByRole("button", { name: "Back" }).click();
      await spend();
      await expect(official).toContainText(/Official score\s*1\.000.*played on the submitter's side/);
      await expect(board.getByRole("row")).toHaveText([/^Rank/, /^1ada1\.000/]);
      expect(requests[0]).toMatchObject({ "observation/state": { shape: [2] }, prompt: "Push the puck." });
      expect(await attempts()).toHaveLength(3);
    });

    await test.step("lost contact is not called running, and Cancel says what it costs", async () => {
      isAnswering = false;
      await spend();
      await expect(official).toContainText("Running: 0 of 2 episodes");
      await page.route("**/GetAttempt", (route) => route.abort());
      await expect(official).toContainText("No contact with the evaluator");
      await expect(official).not.toContainText("Running");
      await expect(history.first()).toContainText("no contact");
      await page.unroute("**/GetAttempt");
      await official.getByRole("button", { name: "Cancel…" }).dblclick();
      await expect(official).toContainText("It still counts as one of your 3 at cup.");
      expect((await attempts())[0].state).toBe(EvalState.RUNNING);
      await official.getByRole("button", { name: "Cancel the attempt" }).click();
      await expect(official).toContainText("Cancelled by ada.");
      // The policy server has not answered, and is not waited for.
      await expect(page.getByRole("button", { name: "Disconnect" })).toBeEnabled();
      await expect.poll(() => server.clients.size).toBe(0);
    });
  } finally {
    for (const socket of server.clients) socket.terminate();
    server.close();
  }

  await test.step("a policy server that is down costs nothing", async () => {
    await spend();
    await expect(official.getByRole("alert")).toContainText(/The policy server at .* cannot be reached/);
    expect((await attempts()).map(({ charged }) => charged).slice(0, 2)).toEqual([false, true]);
    await expect(form).toContainText("2 of 3 attempts used");
  });

  await test.step("rotating the seeds leaves the results in view", async () => {
    await harness.rotateSeeds({ name: "cup" });
    await history.filter({ hasText: "score 1.000" }).click();
    await refresh();
    await expect(official.getByRole("button", { name: "Audit bundle" })).toBeVisible();
    await expect(board).toContainText("The seeds have been rotated");
    await expect(board.getByRole("row")).toHaveText([/^Rank/, /^1ada1\.000/]);
    await board.getByLabel("Seeds").selectOption("Current seeds (0 results)");
    await expect(board).toContainText("No results yet.");
  });
});

test("an organiser sees every attempt, overwrites no colleague unawares, and can tell a stranger's bundle from a forgery", async ({
  page,
  studio,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 400/);
  const { harness } = evaluator;
  const bob = await evaluator.submitter("bob");
  for (let made = 0; made < 21; made++)
    await bob.cancelAttempt({ attemptId: (await bob.submit({ subject: task({}) })).attempt.id });
  const { history, official, refresh } = await openAs(page, studio.url, HARNESS_TOKEN);
  const dialog = page.getByRole("dialog");
  const pushed = await test.step("the history", async () => {
    await expect(history).toHaveCount(20);
    await page.getByRole("button", { name: "Show older" }).click();
    await expect(history.filter({ hasText: "bob" })).toHaveCount(21);
    const attempt = await runBatch(bob, task({ target: 1 }), { ...script(PUSH), entry: "policy.js" });
    await refresh();
    await expect(history.first()).toContainText(
      `score 1.000bob · policy.js ${attempt.policyDigest.slice(0, 8)} · try 1`,
    );
    await history.first().click();
    await expect(official).toContainText(/bob.*Official score\s*1\.000/);
    return attempt;
  });

  await test.step("publishing", async () => {
    const colleague = (text: string, extend: boolean) =>
      harness.publishBenchmark({
        benchmark: { entry: "hover.yaml", files: encodeFiles({ "hover.yaml": text }) },
        extend,
      });
    const served = async () => (await harness.listBenchmarks({ name: "hover" })).benchmarks[0].version;
    await createFile(page, "hover.yaml", HOVER);
    await expect(validity(page)).toHaveText(/Valid spec/);
    await page.getByRole("button", { name: "Publish…" }).click();
    await dialog.getByRole("button", { name: "Publish" }).click();
    await expect(dialog).toBeHidden();
    const mine = await served();

    await colleague(HOVER.replace("How long", "Theirs"), true);
    await page.getByRole("button", { name: "Publish…" }).click();
    await expect(dialog).toContainText(/"Theirs".*published from elsewhere/);
    const { benchmark: newer } = await colleague(HOVER.replace("How long", "Newer"), true);
    const replace = dialog.getByRole("button", { name: "Replace their version" });
    await replace.click();
    await expect(dialog).toContainText(/"Newer".*Nothing was changed/);
    expect(await served()).toBe(newer.version);
    await replace.click();
    await expect(dialog).toBeHidden();
    expect(await served()).toBe(mine);
  });

  await test.step("a number out of range leaves nothing of itself behind", async () => {
    await page.getByRole("tab", { name: "Parameters" }).click();
    const parameters = page.getByRole("tabpanel", { name: "Parameters" });
    const steps = parameters.getByLabel("steps", { exact: true });
    await steps.selectText();
    await steps.pressSequentially("5000");
    await expect(parameters).toContainText("Give a whole number from 50 to 1000. It is still 200.");
    await expect(parameters.getByRole("region", { name: "env_config" })).toContainText('"steps": 200');
    await parameters.locator("[type=range]").fill("300");
    await expect(steps).toHaveValue("300");
    await page.getByRole("tab", { name: "Submit" }).click();
  });

  await test.step("a bundle of another evaluator", async () => {
    await harness.rotateSeeds({ name: pushed.seedSet });
    const folder = scratchFolder({ "audit.json": await fetchAuditBundle(harness, pushed.id) });
    await page.getByRole("button", { name: "Disconnect" }).click();
    await page.getByLabel("Evaluator address").fill(studio.origin);
    await page.getByRole("button", { name: "Connect" }).click();
    await expect(page.getByRole("form", { name: "Submission" })).toBeVisible();
    await drop(page, [join(folder, "audit.json")]);
    await expect(dialog).toContainText(
      /Consistent, but not signed by the evaluator.*Every episode was simulated again/,
    );
    await expect(dialog.getByRole("alert")).toBeHidden();
    const key = dialog.getByLabel("public key");
    await key.fill("ab");
    await expect(dialog).toContainText("64 hexadecimal digits");
    await key.fill("ab".repeat(32));
    await expect(dialog.getByRole("alert")).toContainText("the key above did not sign it");
    await key.fill((await harness.getSigningKey({})).publicKey);
    await expect(dialog).toContainText("Verified.");
  });
});
