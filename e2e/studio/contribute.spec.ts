import { createEvaluatorClient } from "../../src/wire/client.ts";
import { replace, visit } from "./support/editor.ts";
import { test as base, expect, expectAccessible, HARNESS_TOKEN, startServer } from "./support/studio.ts";

/** A studio of its own, since what it accepts would be served to later tests. */
const test = base.extend({
  async ownStudio({ page }, use) {
    const server = await startServer(["studio", "--port", "0"]);
    await use(server);
    await page.close();
    await server.stop();
  },
});
test.use({ reducedMotion: "reduce", webgl: false });

test("a proposal goes from the form through review to a scored task", async ({ page, ownStudio: studio }) => {
  const harness = createEvaluatorClient({ url: studio.origin, token: HARNESS_TOKEN });
  const panel = page.getByRole("tabpanel", { name: "Contribute" });
  const form = panel.getByRole("form", { name: "New proposal" });
  const liveCheck = form.getByRole("status", { name: "Live check" });
  const dialog = page.getByRole("dialog");
  const close = () => dialog.getByRole("button", { name: "Close" }).click();
  const open = (name: RegExp) => panel.getByRole("button", { name }).click();

  async function become(token: string) {
    await panel.getByRole("button", { name: "Disconnect" }).click();
    await panel.getByLabel("Token").fill(token);
    await panel.getByRole("button", { name: "Connect" }).click();
  }

  async function send(description: string) {
    const button = form.getByRole("button", { name: "Send the proposal" });
    await expect(liveCheck).toContainText("Valid");
    await form.getByLabel("What it is for").fill(description);
    await expect(button).toBeDisabled();
    for (const box of await form.getByRole("list", { name: "Checklist" }).getByRole("checkbox").all())
      await box.check();
    await button.dblclick();
    await expect(dialog).toContainText("Awaits review");
  }

  await visit(page, studio.url);
  await page.getByRole("tab", { name: "Contribute" }).click();
  await expect(liveCheck).toContainText("drawer-open is served already");
  await replace(page, "name: drawer-open", "name: my-drawer\nmax_stpes: 3");
  await expect(liveCheck).toContainText("max_stpes");
  await replace(page, "max_stpes: 3", "");
  await send("A drawer of <b>our</b> lab.");
  await expect(dialog).toContainText("Reference policy: 10 of 10 succeeded");
  await expect(dialog.getByRole("button")).toHaveText(["", "Withdraw"]);
  await close();
  expect((await harness.listProposals({})).proposals).toHaveLength(1);
  await expect(harness.listBenchmarks({ name: "my-drawer" })).rejects.toThrow("does not serve");

  await form.getByLabel("What you propose").selectOption("manifest");
  await form.getByRole("combobox", { name: "Benchmark", exact: true }).selectOption("reach");
  const fields = form.getByLabel("env_config_schema");
  const served = await fields.inputValue();
  await fields.fill(served.replace("0.08", "0.05"));
  await expect(liveCheck).toContainText("narrows the range of tolerance");
  await fields.fill(served.replace("0.08", "0.5"));
  await expectAccessible(page);
  await send("A wider tolerance.");
  await close();

  await become(HARNESS_TOKEN);
  await open(/Extension of reach/);
  await expect(dialog.locator(".file-change .added")).toHaveText(
    /^\+ +tolerance: { type: float, range: \[0\.005, 0\.5\], default/,
  );
  await expect(dialog).toContainText("It replaces the reach that is served");
  await expectAccessible(page);
  await dialog.getByLabel("Comment for the submitter").fill("Half a metre is no reach.");
  await dialog.getByRole("button", { name: "Return" }).click();
  await expect(dialog).toContainText("Then returned by harness");
  await close();
  await open(/New benchmark my-drawer/);
  await expect(dialog).toContainText("A drawer of <b>our</b> lab.");
  await dialog.getByRole("button", { name: "Watch an episode" }).click();
  await expect(page.getByRole("region", { name: "Preview", exact: true })).toContainText("Proposed my-drawer");
  await open(/New benchmark my-drawer/);
  await dialog.getByRole("button", { name: "Accept" }).click();
  await expect(dialog).toContainText("Then accepted by harness");
  await close();

  await become("");
  await open(/Extension of reach.*Returned/);
  await expect(dialog).toContainText("Half a metre is no reach.");
  await close();
  await form.getByLabel("What you propose").selectOption("task");
  await form.getByRole("combobox", { name: "Benchmark", exact: true }).selectOption("my-drawer");
  await form.getByLabel("Challenge name").fill("drawer-cup");
  await form.getByLabel("Episodes", { exact: true }).fill("2");
  await form.getByRole("textbox", { name: /^Target/ }).fill("50");
  await expect(form).toContainText("Give a number from 0 to 1.");
  await form.getByRole("textbox", { name: /^Target/ }).fill("1");
  await send("Two drawers.");
  await close();
  await become(HARNESS_TOKEN);
  await open(/Task drawer-cup/);
  await dialog.getByRole("button", { name: "Accept" }).click();
  await expect(dialog).toContainText("Then accepted by harness");
  await close();

  await become("");
  await page.getByRole("tab", { name: "Submit" }).click();
  const submission = page.getByRole("form", { name: "Submission" });
  await submission.getByLabel("Score on").selectOption("challenge:drawer-cup");
  await submission.getByLabel("Policy").selectOption("zero");
  await submission.getByRole("button", { name: "Submit" }).click();
  const board = page.getByRole("region", { name: "Leaderboard" });
  await expect(board.getByRole("row")).toHaveText([/^Rank/, /^1.*zero0\.000/]);
  await expect(board).toContainText("my-drawer, served by the evaluator");
});
