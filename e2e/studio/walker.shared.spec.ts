import { readdirSync } from "node:fs";
import { join } from "node:path";
import { benchwright } from "../support/cli.ts";
import { exampleFolder } from "../support/examples.ts";
import { drop, editorShows } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import { afterEdit, exportedResult, practise, viewport } from "./support/viewport.ts";

test("Go1's trained policy gives the same hashes in Chromium and in Node", async ({ page, studio }) => {
  const cwd = exampleFolder("go1");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(studio.url);
  await expect(viewport(page)).toHaveAttribute("data-ready", "true");
  await afterEdit(page, () =>
    drop(
      page,
      readdirSync(cwd).map((file) => join(cwd, file)),
    ),
  );
  await editorShows(page, "go1-walk.yaml");
  await practise(page, { policy: "go1-walk/go1_policy.onnx", episodes: 2 });
  const inNode = await benchwright(
    "run go1-walk.yaml --policy go1_policy.onnx --episodes 2 --workers 1 --json".split(" "),
    { cwd },
  );
  expect(await exportedResult(page)).toMatchObject({ n_success: 2, avg_steps: 500, episodes: inNode.json().episodes });
});
