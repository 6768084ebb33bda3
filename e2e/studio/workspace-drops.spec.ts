import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { scratchFolder } from "../support/cli.ts";
import { RELEASED } from "../support/released.ts";
import { createFile, drop, editorShows, problems, validity, visit } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import { BALL, exported, row, SPEC, saveState, TETRAHEDRON } from "./support/workspace.ts";

test.use({ reducedMotion: "reduce", webgl: false });

const GEMS = `<mujoco><compiler meshdir="assets"/><asset><mesh file="a.obj"/><mesh file="cut/b.obj"/></asset>
<worldbody><geom type="mesh" mesh="a"/><geom type="mesh" mesh="b"/></worldbody></mujoco>`;

test("each dropped file goes where it belongs, and links and zips carry what was meant", async ({ page, studio }) => {
  const disk = scratchFolder({
    "gems.xml": GEMS,
    "a.obj": TETRAHEDRON,
    "assets/a.obj": TETRAHEDRON,
    "assets/cut/b.obj": TETRAHEDRON,
    "assets/LICENSE": "CC0",
    ...Object.fromEntries(
      ["one", "two"].map((name) => [`${name}.zip`, zipSync({ "fall.yaml": strToU8(SPEC), "ball.xml": strToU8(BALL) })]),
    ),
  });
  await page.addInitScript(() => {
    navigator.storage.persist = async () => (globalThis.askedToPersist = true);
  });
  await visit(page, studio.url);
  const sample = Object.keys(await exported(page));
  expect(await page.evaluate(() => globalThis.askedToPersist)).toBeUndefined();

  await drop(page, [join(disk, "gems.xml")]);
  await expect(problems(page)).toContainText('"a.obj" does not exist');
  await expect.poll(() => page.evaluate(() => globalThis.askedToPersist)).toBe(true);
  await drop(page, [join(disk, "a.obj")], row(page, "drawer-open"));
  await expect(row(page, "drawer-open/a.obj")).toBeVisible();
  await drop(page, [join(disk, "assets")]);
  await expect(validity(page)).toHaveText(/^Valid model/);
  await drop(
    page,
    ["one.zip", "two.zip"].map((name) => join(disk, name)),
  );
  await editorShows(page, "two/fall.yaml");

  await drop(
    page,
    ["receipt.json", "audit.json"].map((name) => join(RELEASED, name)),
    row(page, "two"),
  );
  await expect(page.getByRole("dialog", { name: "Verify audit.json" })).toBeVisible();
  await page.getByLabel(/^File \(each/).selectOption("receipt.json");
  await expect(page.getByRole("dialog", { name: "Verify receipt.json" }).getByLabel("Checks")).toBeVisible();
  await page.keyboard.press("Escape");
  await drop(page, [join(RELEASED, "drawer-open.result.json"), join(RELEASED, "touch.bwr")], row(page, "two"));
  await expect(page.getByRole("tabpanel", { name: "Practice" })).toContainText("touch.bwr");
  expect(
    Object.keys(await exported(page))
      .filter((path) => !sample.includes(path))
      .sort(),
  ).toEqual([
    "drawer-open/a.obj",
    "gems/assets/LICENSE",
    "gems/assets/a.obj",
    "gems/assets/cut/b.obj",
    "gems/gems.xml",
    "one/ball.xml",
    "one/fall.yaml",
    "two/ball.xml",
    "two/fall.yaml",
  ]);

  await createFile(page, "both/suite.yaml", "benchmarks: { one: ../one/fall.yaml }\n");
  const folder = await exported(page, page.getByRole("button", { name: "Export both as a zip" }));
  expect(Object.keys(folder).sort()).toEqual(["both/suite.yaml", "one/ball.xml", "one/fall.yaml"]);

  await createFile(page, "both/todo.md", "Tidy up");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("The link itself carries both/todo.md. Nothing");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  const saving = page.waitForEvent("download");
  await page.getByRole("banner").getByRole("button", { name: "Export a zip" }).click();
  await (await saving).saveAs(join(disk, "sent.zip"));
  await drop(page, [join(disk, "sent.zip")]);
  await editorShows(page, "sent/both/todo.md");

  // The dialog's instruction, to the letter.
  await row(page, "both").press("Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await row(page, "sent").press("Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await page.goto(studio.url + link.slice(link.indexOf("#")));
  await editorShows(page, "/both/todo.md");
  await expect(saveState(page)).toHaveText("Saved in this browser");
  const { token } = await page.evaluate(() => JSON.parse(localStorage.getItem("benchwright.1.launch")));
  expect(token).toBe(studio.url.split("#token=")[1]);
});

test("a reload that cuts off the saving of a drop keeps all five of its files", async ({ page, studio }) => {
  const names = ["a.txt", "b.txt", "c.txt", "d.txt", "e.txt"];
  const disk = scratchFolder(Object.fromEntries(names.map((name) => [`five/${name}`, name])));
  await visit(page, studio.url);
  await expect(saveState(page)).toHaveText("Saved in this browser");
  // However slow the machine, the page gets no further than its first write.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (globalThis.isCutOff) throw new DOMException("", "AbortError");
      if (String(key).startsWith("five/"))
        this.transaction.addEventListener("complete", () => (globalThis.isCutOff = true));
      return put.call(this, value, key);
    };
  });
  await drop(page, [join(disk, "five")]);
  await expect.poll(() => page.evaluate(() => globalThis.isCutOff)).toBe(true);
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await editorShows(page, "");
  const kept = Object.entries(await exported(page)).filter(([path]) => path.startsWith("five/"));
  expect(kept.sort()).toEqual(names.map((name) => [`five/${name}`, name]));
});
