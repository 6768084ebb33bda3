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
import { afterEdit, canvas, lookThrough, viewport } from "./support/viewport.ts";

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

async function installPacks(page, url: string) {
  await page.emulateMedia({ reducedMotion: "reduce" });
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
  test.setTimeout(900_000);
  await installPacks(page, studio.url);

  await test.step("BDDL has errors, completion and a preview that follows", async () => {
    await runCommand(page, "gallery");
    await afterEdit(page, () => page.getByRole("button", { name: "New BDDL task" }).click());
    await editorShows(page, "my-task.bddl");
    await expect(validity(page)).toHaveText(/Valid/);
    await page.screenshot({ path: info.outputPath("bddl.png") });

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
    await page.screenshot({ path: info.outputPath("bddl-edited.png") });
  });

  await createFile(page, "tour.task.yaml", "");
  const heaps = [];
  for (const [suite, id] of TASKS) {
    const text = `{benchmark: libero, env_config: {suite: ${suite}, task_id: ${id}}, n_episodes: 1}`;
    await setText(page, text);
    await expect(viewport(page)).toHaveAttribute("data-benchmark", `libero/${suite}/${TASK_NAMES[suite][id]}`, {
      timeout: 120_000,
    });
    heaps.push(Number(await viewport(page).getAttribute("data-heap")) / MIB);
    await lookThrough(page, "Camera agentview");
    await canvas(page).screenshot({ path: info.outputPath(`${suite}-${id}.png`) });
  }
  console.log(`The engine's heap after each task, in MiB: ${heaps.map(Math.round).join(", ")}`);
  // It ends at 2,048 MiB.
  expect(Math.max(...heaps)).toBeLessThan(1536);
});
