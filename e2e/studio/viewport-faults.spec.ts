import { getText, openFile, replace } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import { afterEdit, button, expectStep, goToStep, openPaused, RAIL, runInPanel, viewport } from "./support/viewport.ts";

test.use({ webgl: false });

const workerOf = (page, script: string) => page.workers().findLast((worker) => worker.url().includes(`/${script}-`));

function crash(worker) {
  return worker.evaluate(() => {
    setTimeout(() => {
      throw new Error("a test's crash");
    });
  });
}

test("names the file and the cause of a divergence, and keeps the text", async ({ page, studio }) => {
  await openPaused(page, studio.url, RAIL);
  await openFile(page, "rail/scene.xml");
  await afterEdit(page, () => replace(page, 'axis="1 0 0"', 'axis="1 0 0" stiffness="1e7" springref="-1"'));
  const text = await getText(page);
  await button(page, "Play").click();
  const cause = /scene\.xml: The simulation diverged at .* joint "rail"/;
  await expect(viewport(page).getByRole("alert")).toHaveText(cause);
  await expect(button(page, "Play")).toBeVisible();
  await button(page, "Run").click();
  await expect(page.getByRole("tabpanel", { name: "Practice" }).getByRole("alert")).toHaveText(cause);
  await expect(page.getByRole("region", { name: "Practice result" })).toBeHidden();
  await expect(page.getByText(/\.js:\d+/)).toBeHidden();
  expect(await getText(page)).toBe(text);

  await afterEdit(page, () => replace(page, ' stiffness="1e7"', ""));
  await goToStep(page, 30);
  await expect(viewport(page).getByRole("alert")).toBeHidden();
});

test("restarts a worker that crashes or hangs", async ({ page, studio, expectedErrors }) => {
  expectedErrors.push(/a test's crash/);
  await page.clock.install();
  await openPaused(page, studio.url, RAIL);
  await goToStep(page, 20);
  await crash(workerOf(page, "simulation"));
  await expect(page.getByText(/worker was restarted, because it crashed/)).toBeVisible();
  await button(page, "Step forward").click();
  await expectStep(page, 21);

  // It stops hearing, as one in an endless loop would.
  await workerOf(page, "simulation").evaluate(() => {
    globalThis.postMessage = () => {};
  });
  await button(page, "Step forward").click();
  await page.clock.fastForward(41_000);
  await expect(viewport(page).getByRole("alert")).toContainText("stopped again: it did not answer for 40 s");
  await button(page, "Try again").click();
  await expectStep(page, 0);

  await runInPanel(page, { policy: "reference", episodes: 2 });
  await crash(workerOf(page, "episode"));
  await runInPanel(page, { policy: "reference", episodes: 3 });
  await expect(page.getByRole("region", { name: "Practice result" })).toContainText("3/3 succeeded");
});

test("says what to do without WebGL, and still practises", async ({ page, studio }) => {
  await openPaused(page, studio.url, RAIL);
  await expect(viewport(page)).toContainText("Turn on graphics acceleration");
  await runInPanel(page, { policy: "zero", episodes: 1 });
  await button(page, "Replay episode 0").click();
  await expect(viewport(page)).toContainText("No success in 50 steps.");
});
