import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { chromium, type Page } from "@playwright/test";
import UPNG from "upng-js";
import config from "../../playwright.config.ts";
import { startServer } from "../studio/support/server.ts";
import { followTutorial } from "../studio/support/tutorial.ts";

const [WIDTH, HEIGHT] = [440, 248];
/** How far into the reference policy's episode a picture is taken. */
const MOMENT = 0.85;

async function goToMoment(page: Page, name: string) {
  const viewport = page.locator(`[data-benchmark=${name}][data-ready=true]`);
  const timeline = viewport.getByRole("slider", { name: "Timeline" });
  await timeline.press("End");
  await viewport.locator(".notice.tone-good").waitFor();
  // The verdict comes before the drawing, and `data-step` after it.
  await viewport.and(page.locator(':not([data-state-hash=""])')).waitFor();
  const step = Math.round(MOMENT * Number(await viewport.getAttribute("data-step")));
  await timeline.fill(String(step));
  await page.locator(`[data-step="${step}"]`).waitFor();
}

async function toThumbnail(page: Page, png: Buffer) {
  const address = await page.evaluate(
    async ([base64, width, height]) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const context = canvas.getContext("2d");
      context.imageSmoothingQuality = "high";
      const scale = Math.max(width / image.width, height / image.height);
      const [across, down] = [image.width * scale, image.height * scale];
      context.drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
      return canvas.toDataURL("image/webp", 0.8);
    },
    [png.toString("base64"), WIDTH, HEIGHT],
  );
  return Buffer.from(address.split(",")[1], "base64");
}

/** With a palette of 256 colours, a screenshot takes a third of the bytes. */
async function saveScreenshot(page: Page, name: string) {
  await page.waitForTimeout(2000);
  const image = UPNG.decode(await page.screenshot());
  const png = UPNG.encode(UPNG.toRGBA8(image), image.width, image.height, 256);
  writeFileSync(`docs/images/${name}.png`, new Uint8Array(png));
}

async function drawGallery(page: Page) {
  // The canvas gets the shape of a card.
  await page.setViewportSize({ width: 1760, height: 860 });
  await page.locator("[data-ready=true] canvas").first().press("y");
  for (const name of readdirSync("public/benchmarks")) {
    await page.getByRole("button", { name: "Gallery" }).click();
    await page.getByRole("button", { name: new RegExp(`^${name} `) }).click();
    await goToMoment(page, name);
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save a picture" }).click();
    writeFileSync(
      `src/studio/gallery/pictures/${name}.webp`,
      await toThumbnail(page, readFileSync(await (await saving).path())),
    );
  }
}

async function drawScreenshot(page: Page) {
  await goToMoment(page, "drawer-open");
  await page.getByRole("tab", { name: "Submit" }).click();
  const form = page.getByRole("form", { name: "Submission" });
  await form.getByLabel("Target").fill("0.9");
  await form.getByRole("button", { name: "Submit" }).click();
  await page.getByText("Official score", { exact: true }).waitFor();
  const canvas = page.getByLabel("3D view of the scene");
  const draws = await canvas.getAttribute("data-draws");
  await page.locator(".view-line").getByText("joint_above").first().click();
  await canvas.and(page.locator(`:not([data-draws="${draws}"])`)).waitFor();
  await saveScreenshot(page, "studio");
}

async function drawTutorial(page: Page) {
  await page.setViewportSize({ width: 1280, height: 760 });
  await followTutorial(page, (name) => saveScreenshot(page, `tutorial-${name}`));
}

const DRAWINGS = { gallery: drawGallery, screenshot: drawScreenshot, tutorial: drawTutorial };

const studio = await startServer(["studio", "--port", "0"]);
const browser = await chromium.launch(config.use.launchOptions);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(DRAWINGS)) {
    const page = await browser.newPage({ viewport: config.use.viewport, colorScheme: "dark", reducedMotion: "reduce" });
    page.setDefaultTimeout(config.timeout);
    await page.goto(studio.url);
    await DRAWINGS[name](page);
    await page.close();
  }
} finally {
  await browser.close();
  await studio.stop();
}
