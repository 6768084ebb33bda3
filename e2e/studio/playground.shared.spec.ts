import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sharedPlayground } from "../../src/suites/playground/testing/shared-pack.ts";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import { validity, visit } from "./support/editor.ts";
import { expect, startServer, test } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

test("the gallery's task is previewed from the pack, and scored officially", async ({ page }) => {
  const [copy, home] = [scratchFolder(), scratchFolder()];
  const origin = sharedPlayground(join(PROJECT, "../shared"));
  const index = JSON.parse(readFileSync(join(PROJECT, "src/files/packs/indexes/playground.json"), "utf8"));
  for (const path of Object.keys(index)) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), await origin.read(path));
  }
  const env = { BENCHWRIGHT_HOME: home };
  expect((await benchwright(["assets", "add", "playground", "--from", copy], { env })).stdout).toContain("159 files");

  const studio = await startServer(["studio", "--port", "0"], env);
  try {
    await visit(page, studio.url);
    await page.getByRole("button", { name: "Gallery" }).click();
    await page
      .getByRole("region", { name: "MuJoCo Playground" })
      .getByRole("button", { name: /^aloha-handover / })
      .click();
    await page.getByRole("button", { name: "Install MuJoCo Playground" }).click();
    await expect(validity(page)).toHaveText("Valid task");
    await expect(page.locator('[data-benchmark="playground/aloha-handover"][data-ready=true]')).toBeVisible();

    await page.getByRole("tab", { name: "Submit" }).click();
    const form = page.getByRole("form", { name: "Submission" });
    await form.getByLabel("Policy").selectOption("reference");
    await form.getByLabel("Episodes").fill("2");
    await form.getByLabel("Target").fill("0.9");
    await form.getByRole("button", { name: "Submit" }).click();
    await expect(page.getByRole("region", { name: "Official result" })).toContainText(/Official score\s*1\.000/);
  } finally {
    await studio.stop();
  }
});
