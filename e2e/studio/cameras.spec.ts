import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import { getText } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import {
  button,
  decodePicture,
  downloadBy,
  goToStep,
  openPaused,
  RAIL,
  RAIL_SPEC,
  runInPanel,
  viewport,
} from "./support/viewport.ts";

const SPEC = `${RAIL_SPEC}observation:\n  - { type: camera, name: image, camera: top, width: 64, height: 48 }\n`;

const panel = (page: Page) => page.getByRole("region", { name: "What the policy sees" });

async function shown(page: Page, term: string, step: number) {
  await expect(panel(page)).toHaveAttribute("data-step", String(step));
  const url = await page.getByLabel(`Picture of ${term}`).evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  return decodePicture(page, Buffer.from(url.split(",")[1], "base64"));
}

function colorsOf({ pixels }) {
  return Buffer.from(pixels.filter((_, at) => at % 4 !== 3));
}

/** The middle of the red puck, in picture heights from the centre. */
function puckIn({ width, height, pixels }) {
  const red = [...Array(width * height).keys()].filter((at) => pixels[4 * at] > 40 + 2 * pixels[4 * at + 1]);
  const mean = (of) => red.reduce((sum, at) => sum + of(at) + 0.5, 0) / red.length / height;
  return [mean((at) => (at % width) - width / 2), mean((at) => Math.floor(at / width) - height / 2)];
}

test("shows the pixels that a policy gets, and adds a camera from the view", async ({ page, studio }) => {
  const files = { ...RAIL, "rail.yaml": SPEC };
  const { makeEnv } = await import(pathToFileURL(join(PROJECT, "dist/node/index.js")).href);
  const env = await makeEnv(join(scratchFolder(files), "rail.yaml"));
  const inNode = [env.reset({ seed: 0 }), ...Array.from({ length: 35 }, () => env.step([1]))].map(({ observation }) =>
    Buffer.from(observation.image),
  );
  env.close();
  expect(new Set([0, 23, 35].map((step) => inNode[step].toString("hex"))).size).toBe(3);
  async function expectPixelsAt(...steps: number[]) {
    for (const step of steps) {
      await goToStep(page, step);
      expect(colorsOf(await shown(page, "image", step)).equals(inNode[step]), `step ${step}`).toBe(true);
    }
  }
  await openPaused(page, studio.url, files);

  await test.step("live, forwards and back", async () => {
    await expect(panel(page)).toContainText("image 64×48 rgb");
    await expectPixelsAt(0, 35, 23);
  });

  await test.step("in a replay", async () => {
    await runInPanel(page, { policy: "reference", episodes: 1 });
    await page.getByRole("table", { name: "Episodes" }).getByRole("row").nth(1).click();
    // The caption must not come while the live episode is still on screen, at step 23.
    const caption = await page.waitForFunction(
      () => document.querySelector(".viewport-replay") && [document.querySelector(".viewport-timeline").value],
    );
    expect(await caption.jsonValue()).toEqual(["0"]);
    await expect(viewport(page)).toContainText("Practice replay");
    await expectPixelsAt(23, 35);
  });

  await test.step("a double click adds one camera, which has the view and lints clean", async () => {
    const seen = puckIn(await decodePicture(page, (await downloadBy(page, "Save a picture")).bytes));
    await button(page, "Add a camera from this view").dblclick();
    await expect(panel(page)).toContainText("view_image");
    await goToStep(page, 35);
    const pictured = puckIn(await shown(page, "view_image", 35));
    expect(Math.hypot(...seen)).toBeGreaterThan(0.05);
    expect(Math.hypot(seen[0] - pictured[0], seen[1] - pictured[1])).toBeLessThan(0.01);
    const text = await getText(page);
    expect(text.match(/look_at/g)).toHaveLength(1);
    const lint = await benchwright(["lint", "rail.yaml"], { cwd: scratchFolder({ ...files, "rail.yaml": text }) });
    expect([lint.status, lint.stdout + lint.stderr]).toEqual([0, expect.not.stringMatching(/rail\.yaml:\d/)]);
  });

  await test.step("one undo takes it back", async () => {
    await page.evaluate(() => monaco.editor.getEditors()[0].focus());
    await page.keyboard.press("ControlOrMeta+z");
    expect(await getText(page)).toBe(SPEC);
  });
});
