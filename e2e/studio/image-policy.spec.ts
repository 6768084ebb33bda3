import { shareFragment } from "../../src/studio/workspace/share-link.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { findGreenFiles } from "../support/examples.ts";
import { editorShows } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import { exportedResult, runInPanel, viewport } from "./support/viewport.ts";

test.use({ webgl: false });

test("a policy that was trained on MuJoCo's frames succeeds in the studio, with Node's hashes", async ({
  page,
  studio,
}) => {
  const files = findGreenFiles();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`${studio.url}&${shareFragment(new Map(Object.entries(files)), "find-green.yaml").slice(1)}`);
  await expect(viewport(page)).toHaveAttribute("data-ready", "true");
  await editorShows(page, "find-green.yaml");
  await runInPanel(page, { policy: "find-green/policy.onnx", episodes: 4 });

  const command = "run find-green.yaml --policy policy.onnx --episodes 4 --workers 1 --json";
  const { episodes, renderer } = (await benchwright(command.split(" "), { cwd: scratchFolder(files) })).json();
  expect(episodes).toMatchObject(Array(4).fill({ success: true, state_hash: expect.any(String) }));
  expect(await exportedResult(page)).toMatchObject({ episodes, renderer });
});
