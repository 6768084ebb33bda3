import type { Locator } from "@playwright/test";
import { textFiles } from "../../src/files/file-source.ts";
import { shareFragment } from "../../src/studio/workspace/share-link.ts";
import { createFile, getText, visit } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";
import {
  button,
  canvas,
  expectStep,
  goToStep,
  lookThrough,
  openPaused,
  photograph,
  RAIL,
  RAIL_SPEC,
  viewport,
} from "./support/viewport.ts";

test.use({ reducedMotion: "reduce" });

const boxesOf = (parts: Locator) =>
  parts.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));

test.describe(() => {
  test.use({ webgl: false, viewport: { width: 1024, height: 1400 } });

  test("lines wrap between values, and Enter after a whole word starts a new line", async ({ page, studio }) => {
    await visit(page, studio.url);
    const rows = async () =>
      (await page.locator(".view-line").allInnerTexts()).map((row) => row.replaceAll("\u00a0", " ").trim());
    await expect.poll(rows).toContainEqual(expect.stringMatching(/^low: \[0\.62, -0\.12, 0\],/));
    const isCut = (row: string) => /\[[^\]]*\d,$|^[}\]]|(type|low|high|yaw):$/.test(row);
    expect((await rows()).filter((row) => !row.startsWith("#") && isCut(row))).toEqual([]);

    // A new file takes the focus from whatever had it.
    await button(page, "Gallery").focus();
    await createFile(page, "manifest.yaml", "legs:\n  desc: How many\n  type:");
    await expect.poll(() => page.evaluate(() => monaco.editor.getEditors()[0].hasTextFocus())).toBe(true);
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type(" int");
    await expect(page.locator(".suggest-widget .focused")).toContainText("int");
    await page.keyboard.press("Enter");
    expect(await getText(page)).toMatch(/type: int\n +$/);
  });
});

test("a body keeps its colour, the verdict leaves the scene in view, and a seed can be typed", async ({
  page,
  studio,
}) => {
  const clauses =
    "all: [not: { touching: [puck, post] }, joint_above: [rail, -1], joint_above: [rail, 5], joint_above: [rail, 6], joint_above: [rail, 7]]";
  await openPaused(page, studio.url, { ...RAIL, "rail.yaml": RAIL_SPEC.replace(/distance_less_than.*/, clauses) });
  await lookThrough(page, "Camera top");
  const first = await photograph(page, 2);
  expect(first.rgb(0.04, 0.05).slice(1)).toEqual([0, 0].map(() => expect.closeTo(0, -2)));
  expect(first.color(0.04, 0.085)).toBe("green");

  await page.getByLabel("Seed", { exact: true }).fill("41");
  await expect.poll(async () => (await photograph(page, 2)).pixels.equals(first.pixels)).toBe(false);
  await button(page, "Next seed").click();
  await expect(page.getByLabel("Seed", { exact: true })).toHaveValue("42");

  await goToStep(page, 50);
  await button(page, "Make the panel tall or short").click();
  await expect.poll(async () => (await canvas(page).boundingBox()).height).toBeLessThan(220);
  const [verdict] = await boxesOf(viewport(page).locator(".notice"));
  expect(verdict.height).toBeLessThan((await canvas(page).boundingBox()).height / 3);
});

test.describe(() => {
  test.use({ viewport: { width: 390, height: 780 } });

  test("a shared link can be watched on a phone", async ({ page, studio }) => {
    await page.goto(`${studio.origin}/${shareFragment(textFiles(RAIL), "rail.yaml")}`);
    await expect(viewport(page)).toHaveAttribute("data-benchmark", "rail");
    expect((await canvas(page).boundingBox()).width).toBe(390);
    const boxes = await boxesOf(
      page.locator(".title-bar :is(h1, button, p), .viewport-transport :is(button, input, select)"),
    );
    for (const [place, box] of boxes.entries()) {
      expect(box.right).toBeLessThanOrEqual(390);
      for (const other of boxes.slice(place + 1))
        expect(
          box.right <= other.left || other.right <= box.left || box.bottom <= other.top || other.bottom <= box.top,
        ).toBe(true);
    }
    await button(page, "Step forward").click();
    await expectStep(page, 1);
    await expectAccessible(page);

    await page.getByRole("tab", { name: "Files" }).click();
    await page.getByRole("treeitem", { name: "push.ts" }).click();
    await expect(page.getByRole("region", { name: "Editor" })).toContainText("export");
    await page.getByRole("tab", { name: "Preview" }).click();
    await page.setViewportSize({ width: 900, height: 390 });
    await expect(page.getByRole("region", { name: "Editor" })).toBeVisible();
    await button(page, "Step forward").click();
    await expectStep(page, 2);
  });
});
