import { fullPython } from "../support/python.ts";
import { visit } from "./support/editor.ts";
import { expect, HARNESS_TOKEN, startServer, test } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

test("CartPole-v1, served through the adapter, shows its form", async ({ page, studio }) => {
  const serve = ["serve", "--adapter", "gymnasium:CartPole-v1", "--port", "0", "--allow-origin", studio.origin];
  const evaluator = await startServer(serve, { BENCHWRIGHT_PYTHON: fullPython() });
  try {
    await visit(page, studio.url);
    await page.getByRole("tab", { name: "Submit" }).click();
    await page.getByRole("button", { name: "Disconnect" }).click();
    await page.getByLabel("Evaluator address").fill(evaluator.origin);
    await page.getByLabel("Token").fill(HARNESS_TOKEN);
    await page.getByRole("button", { name: "Connect" }).click();

    const form = page.getByRole("form", { name: "Submission" });
    await form.getByLabel("Score on").selectOption("served:CartPole-v1");
    await expect(form.getByLabel("max_episode_steps", { exact: true })).toHaveValue("500");
    // It reports no success of its own.
    await expect(form.getByLabel("metric", { exact: true }).getByRole("option")).toContainText(["episode_reward"]);
  } finally {
    await evaluator.stop();
  }
});
