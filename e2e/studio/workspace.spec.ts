import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { scratchFolder } from "../support/cli.ts";
import {
  createFile,
  drop,
  editorShows,
  getText,
  problems,
  replace,
  setText,
  validity,
  visit,
} from "./support/editor.ts";
import { expect, expectAccessible, test, withFolderStudio } from "./support/studio.ts";
import { BALL, exported, row, SPEC, saveState, TETRAHEDRON } from "./support/workspace.ts";

test.use({ reducedMotion: "reduce", webgl: false });

const GEM =
  '<mujoco>\n<asset><mesh name="gem" file="meshes/gem.obj"/></asset>\n<worldbody><body name="gem"><freejoint/><geom type="mesh" mesh="gem"/></body></worldbody>\n</mujoco>';

test("a folder, a zip and a model can be dropped in, renamed, deleted and exported; nothing is overwritten", async ({
  page,
  studio,
}) => {
  const disk = scratchFolder({
    "falling/ball.xml": BALL,
    "falling/fall.yaml": SPEC,
    "falling/.git/config": "",
    "again.zip": zipSync({ "drawer-open/drawer-open.yaml": strToU8(SPEC), "drawer-open/ball.xml": strToU8(BALL) }),
    "escape.zip": zipSync({ "fine.yaml": strToU8(SPEC), "../drawer-open/scene.xml": strToU8(BALL) }),
    "gem.xml": GEM,
    "gem.obj": TETRAHEDRON,
    "scene.xml": BALL,
  });
  await visit(page, studio.url);
  const before = await exported(page);

  await drop(page, [join(disk, "falling")]);
  await editorShows(page, "falling/fall.yaml");
  await expect(page.locator("[data-benchmark=fall]")).toBeVisible();
  await drop(page, [join(disk, "again.zip")]);
  await editorShows(page, "drawer-open-2/drawer-open.yaml");
  await drop(page, [join(disk, "escape.zip")]);
  await expect(page.getByRole("alert").filter({ hasText: "escape.zip" })).toContainText("nothing was added");
  await drop(page, [join(disk, "scene.xml")], row(page, "drawer-open"));
  await expect(row(page, "drawer-open/scene-2.xml")).toBeVisible();

  await drop(page, [join(disk, "gem.xml")]);
  await expect(problems(page)).toContainText('"meshes/gem.obj" does not exist');
  await drop(page, [join(disk, "gem.obj")]);
  await expect(validity(page)).toHaveText(/^Valid model/);
  await page.getByRole("button", { name: "Write a spec" }).dblclick();
  await expect(validity(page)).toHaveText(/Valid spec/);

  await row(page, "falling").focus();
  await page.keyboard.press("F2");
  await page.getByLabel("Path").fill("gem");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("gem already exists");
  await expectAccessible(page);
  await page.getByLabel("Path").fill("fallen");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  await row(page, "drawer-open-2").press("Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();

  await expect(saveState(page)).toHaveText("Saved in this browser");
  await page.reload();
  await editorShows(page, "gem/gem.yaml");
  await expect(page.getByRole("navigation", { name: "Open files" })).toContainText("fall.yaml");
  expect(await exported(page)).toEqual({
    ...before,
    "drawer-open/scene-2.xml": BALL,
    "fallen/ball.xml": BALL,
    "fallen/fall.yaml": SPEC,
    "gem/gem.xml": GEM,
    "gem/gem.yaml": expect.stringContaining("gem.xml"),
    "gem/meshes/gem.obj": TETRAHEDRON,
  });
});

test("a share link carries the text but no token, and opens beside existing work", async ({ page, studio }) => {
  await visit(page, studio.url);
  await replace(page, "Open the top drawer.", "Öffne die Schublade 🗄");
  const shared = await getText(page);
  await page.getByRole("button", { name: "Share" }).click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  expect([...new URLSearchParams(new URL(link).hash.slice(1)).keys()]).toEqual(["format", "open", "share"]);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await replace(page, "Öffne", "Schließe");
  await expect(saveState(page)).toHaveText("Saved in this browser");

  await page.goto(link);
  await editorShows(page, "drawer-open-2/drawer-open.yaml");
  expect(await getText(page)).toBe(shared);
  await expect(validity(page)).toHaveText("Valid spec");
  expect((await exported(page))["drawer-open/drawer-open.yaml"]).toContain("Schließe");

  await page.goto(link.slice(0, -200));
  await expect(page.getByRole("alert").filter({ hasText: "The link is damaged" })).toBeVisible();
});

test("a full disk, a second tab and a newer format never lose work silently", async ({ page, context, studio }) => {
  await visit(page, studio.url);
  await createFile(page, "notes.txt", "first");
  await expect(saveState(page)).toHaveText("Saved in this browser");
  const second = await context.newPage();
  await second.goto(studio.origin);
  await editorShows(second, "notes.txt");
  await setText(second, "second");
  await expect.poll(() => getText(page)).toBe("second");

  // The browser's own refusal, as a full disk raises it.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.freeSpace = () => (IDBObjectStore.prototype.put = put);
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await setText(page, "mine");
  const warning = page.getByRole("alert").filter({ hasText: "storage is full" });
  await expect(saveState(page)).toHaveText("Not saved");
  expect((await exported(page, warning.getByRole("button", { name: "Export a zip" })))["notes.txt"]).toBe("mine");
  expect(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })))).toBe(false);

  await setText(second, "theirs");
  await expect(page.getByText("notes.txt was also changed outside this tab")).toBeVisible();
  await page.evaluate(() => freeSpace());
  await page.getByRole("button", { name: "Keep both" }).click();
  await expect.poll(() => getText(second)).toBe("mine");
  await expect(row(second, "notes-2.txt")).toBeVisible();
  expect(await exported(second)).toMatchObject({ "notes.txt": "mine", "notes-2.txt": "theirs" });
  await second.close();

  await page.evaluate(
    () => new Promise((resolve) => (indexedDB.open("benchwright-workspace", 2).onsuccess = () => resolve(true))),
  );
  await page.reload();
  await expect(page.getByRole("alert").filter({ hasText: "A newer Benchwright saved" })).toBeVisible();
});

test("with a folder, edits reach the disk, outside edits show, and a clash is the user's to settle", async ({
  page,
  expectedErrors,
}) => {
  const folder = scratchFolder({ "fall.yaml": SPEC, "ball.xml": BALL });
  const onDisk = () => readFileSync(join(folder, "fall.yaml"), "utf8");
  expectedErrors.push(/status of 412/, /ERR_CONNECTION_REFUSED|ERR_CONNECTION_RESET|ERR_EMPTY_RESPONSE/);
  await withFolderStudio(page, folder, async ({ url, stop }) => {
    await visit(page, url);
    await replace(page, "max_steps: 10", "max_steps: 11");
    await expect.poll(onDisk).toContain("max_steps: 11");

    writeFileSync(join(folder, "fall.yaml"), SPEC.replace("[ball", "[bal"));
    await expect(problems(page)).toContainText('Did you mean "ball"?');
    writeFileSync(join(folder, "new.md"), "");
    await expect(row(page, "new.md")).toBeVisible();
    rmSync(join(folder, "new.md"));
    await expect(row(page, "new.md")).toBeHidden();

    // Another editor saves while our write is on its way.
    await page.route(
      "**/api/folder?*",
      (route) => {
        writeFileSync(join(folder, "fall.yaml"), `${SPEC}# theirs\n`);
        return route.continue();
      },
      { times: 1 },
    );
    await setText(page, `${SPEC}# mine\n`);
    await expect(page.getByText("fall.yaml was also changed outside this tab")).toBeVisible();
    expect(onDisk()).toContain("# theirs");
    expect(await getText(page)).toContain("# mine");
    await page.getByRole("button", { name: "Keep mine" }).click();
    await expect.poll(onDisk).toContain("# mine");

    await row(page, "ball.xml").press("Delete");
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await expect.poll(() => existsSync(join(folder, "ball.xml"))).toBe(false);

    await stop();
    await expect(page.getByRole("alert").filter({ hasText: "The folder cannot be reached" })).toBeVisible();
  });
});
