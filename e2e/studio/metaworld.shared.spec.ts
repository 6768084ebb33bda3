import { once } from "node:events";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import type { Page } from "@playwright/test";
import sirv from "sirv";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import { ASSETS, serveAssets, windowsCheckoutZip } from "../support/metaworld.ts";
import { drop, problems, runCommand, validity, visit } from "./support/editor.ts";
import { expect, expectAccessible, startServer, test } from "./support/studio.ts";
import { photograph, shareOf } from "./support/viewport.ts";

test.use({ reducedMotion: "reduce" });

const installButton = (page: Page) => page.getByRole("button", { name: "Install Meta-World" });
const preview = (page: Page, name: string) => page.locator(`[data-benchmark="${name}"][data-ready=true]`);

async function openFromGallery(page: Page, name: string) {
  await page.getByRole("button", { name: "Gallery" }).click();
  await page
    .getByRole("region", { name: "Meta-World" })
    .getByRole("button", { name: new RegExp(`^${name} `) })
    .click();
}

/** Without its texture, the table is white. */
const isWood = (red, green, blue) => red > green + 10 && green > blue + 10;

test("one click installs the pack, and a task is previewed with its textures and scored officially", async ({
  page,
}) => {
  const assets = await serveAssets();
  const studio = await startServer(["studio", "--port", "0"], { BENCHWRIGHT_ASSETS_URL: assets.url });
  try {
    await visit(page, studio.url);
    await openFromGallery(page, "pick-place-v3");
    await expect(problems(page)).toContainText("benchwright assets add metaworld");
    await expectAccessible(page);
    await installButton(page).click();
    await expect(validity(page)).toHaveText("Valid task");
    await expect(preview(page, "metaworld/pick-place-v3")).toBeVisible();
    await page.getByRole("slider", { name: "Timeline" }).fill("60");
    await expect(preview(page, "metaworld/pick-place-v3")).toHaveAttribute("data-step", "60");
    expect(shareOf(await photograph(page, 1), isWood)).toBeGreaterThan(0.05);

    await page.getByRole("tab", { name: "Submit" }).click();
    const form = page.getByRole("form", { name: "Submission" });
    await form.getByLabel("Policy").selectOption("reference");
    await form.getByLabel("Episodes").fill("2");
    await form.getByLabel("Target").fill("0.9");
    await form.getByRole("button", { name: "Submit" }).click();
    await expect(page.getByRole("region", { name: "Official result" })).toContainText(/Official score\s*1\.000/);
  } finally {
    assets.close();
    await studio.stop();
  }
});

test.describe(() => {
  test.use({ webgl: false });

  test("a pack that the command line installed needs no download", async ({ page }) => {
    const env = { BENCHWRIGHT_HOME: scratchFolder(), BENCHWRIGHT_ASSETS_URL: "none" };
    await benchwright(["assets", "add", "metaworld", "--from", ASSETS], { env });
    const studio = await startServer(["studio", "--port", "0"], env);
    try {
      expect((await fetch(`${studio.origin}/api/packs`)).status).toBe(401);
      await visit(page, studio.url);
      await openFromGallery(page, "sawyer-lift");
      await installButton(page).click();
      await expect(preview(page, "sawyer-lift")).toBeVisible();
    } finally {
      await studio.stop();
    }
  });

  test("on a static host, a download can be cancelled and resumed, a drop installs too, and the pack is kept", async ({
    page,
  }) => {
    let stalls = true;
    const askedAgain: string[] = [];
    const assets = await serveAssets((path) => {
      if (!stalls) askedAgain.push(basename(path));
      return stalls && path.endsWith("wood2.png");
    });
    const host = createServer(sirv(join(PROJECT, "dist/studio"))).listen(0, "127.0.0.1");
    await once(host, "listening");
    const dialog = page.getByRole("dialog", { name: "Asset packs" });
    try {
      await visit(page, `http://127.0.0.1:${host.address().port}/`);
      await openFromGallery(page, "metaworld");
      await page.getByRole("button", { name: "Use a copy…" }).click();
      await dialog.getByLabel("Download from").fill(assets.url);
      await expectAccessible(page);
      await page.keyboard.press("Escape");
      await installButton(page).click();
      await expect(page.getByRole("progressbar", { name: "Files of Meta-World" })).toHaveAttribute("value", "217");
      await page.getByRole("button", { name: "Cancel", exact: true }).click();
      stalls = false;
      await installButton(page).click();
      await expect(validity(page)).toHaveText("Valid task");
      expect(askedAgain).toEqual(["wood2.png", "LICENSE"]);

      await runCommand(page, "Install or remove asset packs");
      await dialog.getByRole("region", { name: "Meta-World" }).getByRole("button", { name: "Remove" }).click();
      await page.keyboard.press("Escape");
      await expect(installButton(page)).toBeVisible();
      await drop(page, [windowsCheckoutZip()], page.getByRole("treeitem").first());
      await expect(validity(page)).toHaveText("Valid task");
      await expect(page.getByTestId("save-state")).toHaveText("Saved in this browser");
      await page.reload();
      await expect(validity(page)).toHaveText("Valid task");
      await expect(page.locator(".viewport[data-ready=true]")).toBeVisible();
    } finally {
      assets.close();
      host.close();
      host.closeAllConnections();
    }
  });
});
