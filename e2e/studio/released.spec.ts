import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { released, TOUCH } from "../support/released.ts";
import { editorShows } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

test("a share link and a workspace of version 0.1.0 open whole", async ({ context, studio }) => {
  async function filesAt(url: string) {
    const page = await context.newPage();
    await page.goto(url);
    await editorShows(page, "touch/touch.yaml");
    await expect(page.locator("[data-benchmark=touch]")).toBeVisible();
    const saving = page.waitForEvent("download");
    await page.getByRole("banner").getByRole("button", { name: "Export a zip" }).click();
    const files = unzipSync(readFileSync(await (await saving).path()));
    await page.close();
    return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, strFromU8(bytes)]));
  }

  expect(await filesAt(studio.origin + released("share-link.txt").toString().trim())).toMatchObject(TOUCH);

  const workspace = JSON.parse(released("workspace.json").toString());
  await context.setStorageState({ cookies: [], origins: [{ origin: studio.origin, ...workspace }] });
  const stored = workspace.indexedDB[1].stores[0].records.map(({ key, valueEncoded }) => [
    key,
    Buffer.from(valueEncoded.ta.b, "base64").toString(),
  ]);
  expect(await filesAt(studio.origin)).toEqual(Object.fromEntries(stored));
});
