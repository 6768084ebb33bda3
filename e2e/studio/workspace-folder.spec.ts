import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/cli.ts";
import { drop, editorShows, getText, openFile, replace, select, setText, validity, visit } from "./support/editor.ts";
import { expect, expectAccessible, startServer, test } from "./support/studio.ts";
import { BALL, exported, OUTAGE, onDisk, row, SPEC, saveState } from "./support/workspace.ts";

test.use({ reducedMotion: "reduce", webgl: false });

/** As a spreadsheet saves a cell of two lines. */
const ROWS = '\r\n"one\ntwo"\r\n';

async function startRename(page, from: string, to: string) {
  await row(page, from).press("F2");
  await page.getByLabel("Path").fill(to);
}

async function rename(page, from: string, to: string) {
  await startRename(page, from, to);
  await page.getByRole("dialog").getByRole("button", { name: "Rename" }).dblclick();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a folder on disk keeps every kind of file, byte and reference, through renames and a restart", async ({
  page,
  context,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const folder = scratchFolder({
    "suite.yaml": "benchmarks: { fall: a/fall.yaml }\n",
    "a/fall.yaml": SPEC,
    "a/ball.xml": BALL,
    "a/train.py": "import helper\n",
    "a/helper.py": "",
    "a/notes.txt": Buffer.from("Die Tür klemmt\n", "latin1"),
    "a/results.csv": `\uFEFFscore${ROWS}`,
    "a/.gitignore": "*.pt",
    "a/NOTICE": "Ours",
  });
  const disk = () => onDisk(folder);
  let server = await startServer(["studio", folder, "--port", "0"]);
  const restart = async () => (server = await startServer(["studio", folder, "--port", new URL(server.url).port]));
  try {
    await visit(page, server.url);
    await drop(page, [join(scratchFolder({ LICENSE: "MIT" }), "LICENSE")], row(page, "a"));
    await expect(page.getByText("Added 1 file to a.")).toBeVisible();
    expect(disk()["a/LICENSE"]).toBe("MIT");

    await startRename(page, "a/helper.py", "a/util.py");
    await expect(page.getByRole("dialog")).toContainText("a/train.py will no longer find a/helper.py");
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await row(page, "a/ball.xml").press("Delete");
    await expect(page.getByRole("dialog")).toContainText("a/fall.yaml will no longer find a/ball.xml");
    await page.keyboard.press("Escape");

    await openFile(page, "a/train.py");
    await rename(page, "a/train.py", "a/train.py.bak");
    await editorShows(page, "train.py.bak");
    await replace(page, "import", "# import");
    await openFile(page, "a/results.csv");
    await replace(page, "score", "return");
    await openFile(page, "a/notes.txt");
    await select(page, "klemmt");
    await page.keyboard.type("x");
    await expect(page.getByText("This file is not UTF-8")).toContainText("Die Tür klemmt");
    await rename(page, "a/ball.xml", "a/sphere.xml");
    await rename(page, "a/sphere.xml", "a/models/sphere.xml");
    await startRename(page, "a", "b");
    await expect(page.getByLabel("Update the references in suite.yaml")).toBeChecked();
    await page.keyboard.press("Enter");
    await expect.poll(disk).toEqual({
      "suite.yaml": "benchmarks: { fall: b/fall.yaml }\n",
      "b/fall.yaml": SPEC.replace("ball.xml", "models/sphere.xml"),
      "b/models/sphere.xml": BALL,
      "b/train.py.bak": "# import helper\n",
      "b/helper.py": "",
      "b/notes.txt": "Die Tür klemmt\n",
      "b/results.csv": `\xef\xbb\xbfreturn${ROWS}`,
      "b/.gitignore": "*.pt",
      "b/NOTICE": "Ours",
      "b/LICENSE": "MIT",
    });
    await page.getByRole("button", { name: "Convert to UTF-8" }).click();
    await expect.poll(() => getText(page)).toBe("Die Tür klemmt\n");
    await expect(page.getByText("This file is not UTF-8")).toBeHidden();
    await select(page, "klemmt");
    await page.keyboard.press("ControlOrMeta+z");
    await page.keyboard.type("x");
    await expect.poll(() => disk()["b/notes.txt"]).toBe("Die T\xc3\xbcr x\n");

    // The banner's advice, followed in the same tab.
    await openFile(page, "b/fall.yaml");
    await expect(validity(page)).toHaveText(/^Valid spec/);
    await server.stop();
    await replace(page, "max_steps: 10", "max_steps: 11");
    const banner = page.getByRole("alert").filter({ hasText: "this browser keeps your changes" });
    await expect(banner).toBeVisible();
    expect((await exported(page, banner.getByRole("button", { name: "Export a zip" })))["b/fall.yaml"]).toContain("11");
    await restart();
    const reloaded = page.waitForEvent("load");
    await page.goto(server.url);
    await reloaded;
    await editorShows(page, "b/fall.yaml");
    expect(disk()["b/fall.yaml"]).toContain("max_steps: 11");

    // And in a new one, after the old one was closed.
    await server.stop();
    await replace(page, "max_steps: 11", "max_steps: 12");
    await expect(banner).toBeVisible();
    await page.close();
    const next = await context.newPage();
    await visit(next, (await restart()).url);
    await expect(saveState(next)).toContainText("Saved to");
    expect([await getText(next), disk()["b/fall.yaml"]]).toEqual(
      Array(2).fill(expect.stringContaining("max_steps: 12")),
    );

    // A double click settles one clash, and not the next as well.
    await next.route("**/api/folder*", (route) => route.abort());
    for (const path of ["b/helper.py", "b/LICENSE"]) {
      await openFile(next, path);
      await setText(next, "mine");
      writeFileSync(join(folder, path), "theirs");
    }
    await next.unroute("**/api/folder*");
    await expect(next.getByText("The same goes for 1 more.")).toBeVisible();
    await expect(next.getByText("Your work is not being saved")).toBeHidden();
    await next.getByRole("button", { name: "Take the other" }).dblclick();
    await next.getByRole("button", { name: "Keep mine" }).click();
    await expect.poll(() => [disk()["b/helper.py"], disk()["b/LICENSE"]].sort()).toEqual(["mine", "theirs"]);
  } finally {
    for (const each of context.pages()) await each.close();
    await server.stop();
  }
});
