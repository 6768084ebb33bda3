import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { TASK_NAMES } from "../../src/suites/libero/task-names.ts";
import {
  createFile,
  drop,
  editorShows,
  getText,
  markers,
  replace,
  runCommand,
  select,
  setText,
  validity,
  visit,
} from "./support/editor.ts";
import { withLargeTextures } from "./support/libero-pack.ts";
import { expect, test } from "./support/studio.ts";
import { afterEdit, decodePicture, downloadBy, lookThrough, pressKey, viewport } from "./support/viewport.ts";

const SHARED = fileURLToPath(new URL("../../../shared/libero", import.meta.url));
const MIB = 1024 * 1024;

/** Two tasks of each arena, as suite and task_id. The first five are those of the reference picture. */
const TASKS = [
  ["libero_10", 2],
  ["libero_10", 7],
  ["libero_10", 5],
  ["libero_goal", 0],
  ["libero_object", 0],
  ["libero_10", 9],
  ["libero_10", 4],
  ["libero_90", 89],
  ["libero_spatial", 4],
  ["libero_object", 7],
];

const ARENAS = 5;
const PATCHES = 8;
/** Of 255, on average over the patches. */
const MOST_DIFFERENCE = 16;

test.use({ reducedMotion: "reduce", viewport: { width: 1024, height: 700 } });

/** The mean colours of a grid over the square that starts `left` pixels into a picture. */
function patchesOf({ width, height, pixels }, left: number) {
  const sums = new Array(3 * PATCHES * PATCHES).fill(0);
  const patch = (along: number) => Math.floor((along * PATCHES) / height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < height; x++)
      for (const channel of [0, 1, 2])
        sums[3 * (patch(y) * PATCHES + patch(x)) + channel] += pixels[4 * (y * width + left + x) + channel];
  return sums.map((sum) => (sum * PATCHES * PATCHES) / (height * height));
}

function difference(a: number[], b: number[]) {
  return a.reduce((total, value, place) => total + Math.abs(value - b[place]), 0) / a.length;
}

async function installPacks(page, url: string) {
  await visit(page, url);
  for (const [zip, title] of [
    [join(SHARED, "robosuite.zip"), "robosuite"],
    [await withLargeTextures(page, SHARED, test.info().outputPath("libero.zip")), "LIBERO"],
  ]) {
    await drop(page, [zip]);
    await expect(page.getByText(`${title} is installed.`)).toBeVisible({ timeout: 180_000 });
  }
}

test("one tab edits a BDDL task, then shows ten LIBERO tasks in turn", async ({ page, studio }, info) => {
  test.setTimeout(600_000);
  await installPacks(page, studio.url);

  await test.step("BDDL has errors, completion and a preview that follows", async () => {
    await runCommand(page, "gallery");
    await afterEdit(page, () => page.getByRole("button", { name: "New BDDL task" }).click());
    await editorShows(page, "my-task.bddl");
    await expect(validity(page)).toHaveText("Valid BDDL");

    await replace(page, "white_bowl", "akita_blak");
    await expect.poll(() => markers(page)).toMatchObject([{ code: "unknown-type", text: "akita_blak" }]);
    await afterEdit(page, async () => {
      await select(page, "akita_blak");
      await page.keyboard.type("akita");
      await page.keyboard.press("Control+Space");
      await page
        .getByRole("option", { name: /akita_black_bowl/ })
        .or(page.getByRole("listitem", { name: /akita_black_bowl/ }))
        .click();
    });
    expect(await getText(page)).toContain("bowl_1 - akita_black_bowl\n");
    await afterEdit(page, () => replace(page, "(0 0.15 0.1 0.25)", "(-0.1 0.1 0.2 0.35)"));
  });

  // First, since a new file takes the focus.
  await pressKey(page, "y");
  await createFile(page, "tour.task.yaml", "");
  const original = await decodePicture(page, readFileSync(join(SHARED, "recordings/libero/agentview_five_arenas.png")));
  const heaps = [];
  for (const [place, [suite, id]] of TASKS.entries()) {
    const text = `{benchmark: libero, env_config: {suite: ${suite}, task_id: ${id}}, n_episodes: 1}`;
    await setText(page, text);
    await expect(viewport(page)).toHaveAttribute("data-benchmark", `libero/${suite}/${TASK_NAMES[suite][id]}`, {
      timeout: 120_000,
    });
    heaps.push(Number(await viewport(page).getAttribute("data-heap")) / MIB);
    if (place >= ARENAS) continue;
    await lookThrough(page, "Camera agentview");
    const { bytes } = await downloadBy(page, "Save a picture");
    writeFileSync(info.outputPath(`arena-${place}.png`), bytes);
    const ours = await decodePicture(page, bytes);
    const middle = patchesOf(ours, Math.floor((ours.width - ours.height) / 2));
    const apart = difference(middle, patchesOf(original, place * original.height));
    console.log(`${suite} ${id} differs from the original's picture by ${apart.toFixed(1)} of 255.`);
    expect.soft(apart).toBeLessThan(MOST_DIFFERENCE);
  }
  console.log(`The engine's heap after each task, in MiB: ${heaps.map(Math.round).join(", ")}`);
  // It ends at 2,048 MiB.
  expect(Math.max(...heaps)).toBeLessThan(1536);
});
