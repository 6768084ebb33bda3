import { cpSync } from "node:fs";
import { join } from "node:path";
import { SHARED, scratchFolder } from "../support/cli.ts";
import { ASSETS, windowsCheckoutZip } from "../support/metaworld.ts";
import { drop, editorShows, visit } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import { BALL, exported, row, SPEC, saveState } from "./support/workspace.ts";

test.use({ reducedMotion: "reduce", webgl: false });

test("a dropped pack is installed wherever it lands, and only the work beside it joins the workspace", async ({
  page,
  studio,
}) => {
  const metaworld = windowsCheckoutZip();
  const installed = (title: string) => page.getByText(`${title} is installed.`).waitFor({ timeout: 180_000 });
  /** A reload clears what the last drop said. */
  async function reload() {
    await expect(saveState(page)).toHaveText("Saved in this browser");
    await page.reload();
    await editorShows(page, "");
  }
  await visit(page, studio.url);
  const sample = Object.keys(await exported(page));
  const added = async () => Object.keys(await exported(page)).filter((path) => !sample.includes(path));

  await test.step("two zips together", async () => {
    await drop(page, [metaworld, join(SHARED, "libero/robosuite.zip")]);
    await expect(page.getByText("Left out, since")).toHaveText(/checkout: (\S+, ){2}\S+ and \d+ more\./);
    await Promise.all(["Meta-World", "robosuite"].map(installed));
    expect(await added()).toEqual([]);
  });

  await test.step("a zip on the file tree", async () => {
    await reload();
    await drop(page, [metaworld], row(page, "drawer-open"));
    await installed("Meta-World");
    expect(await added()).toEqual([]);
  });

  await test.step("a folder that holds a checkout", async () => {
    const disk = scratchFolder({
      "lab/fall.yaml": SPEC,
      "lab/ball.xml": BALL,
      "lab/Metaworld/pyproject.toml": "",
      "lab/Metaworld/notes.md": "",
    });
    cpSync(ASSETS, join(disk, "lab/Metaworld/metaworld/assets"), { recursive: true });
    await reload();
    await drop(page, [join(disk, "lab")]);
    await installed("Meta-World");
    expect((await added()).sort()).toEqual(["lab/ball.xml", "lab/fall.yaml"]);
    await expect(page.getByText("Left out, since")).toContainText("lab/Metaworld/notes.md");
  });
});
