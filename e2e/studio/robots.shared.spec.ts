import { readdirSync } from "node:fs";
import { join } from "node:path";
import { benchwright } from "../support/cli.ts";
import { exampleFolder } from "../support/examples.ts";
import { drop, visit } from "./support/editor.ts";
import { expect, test, withFolderStudio } from "./support/studio.ts";
import { canvas, exportedResult, photograph, pressKey, runInPanel, shareOf, viewport } from "./support/viewport.ts";

test.use({ reducedMotion: "reduce" });

test("Go1 walks on its ONNX policy with the hashes that Node gives, and the camera goes along", async ({
  page,
  studio,
}) => {
  const folder = exampleFolder("go1");
  const command = ["run", "go1-walk.yaml", "--policy", "go1_policy.onnx", "--episodes", "2", "--json"];
  const inNode = (await benchwright(command, { cwd: folder })).json();
  expect(inNode).toMatchObject({ n_success: 2, avg_steps: 500 });

  await visit(page, studio.url);
  await drop(
    page,
    readdirSync(folder).map((file) => join(folder, file)),
  );
  await expect(viewport(page)).toHaveAttribute("data-benchmark", "go1-walk");
  await runInPanel(page, { policy: "go1-walk/go1_policy.onnx", episodes: 2, workers: 2 });
  expect((await exportedResult(page)).episodes).toEqual(inNode.episodes);

  await page.getByRole("slider", { name: "Timeline" }).press("End");
  await expect(viewport(page)).toHaveAttribute("data-state-hash", inNode.episodes[0].state_hash);
  await expect(canvas(page)).toHaveAttribute("data-eye", /^(9|1\d)\./);
  await pressKey(page, "y");
  // Its meshes are nearly black, on a white floor.
  const robot = shareOf(await photograph(page, 1), (red) => red < 70);
  expect(robot).toBeGreaterThan(0.03);
  expect(robot).toBeLessThan(0.25);
});

test("the humanoid stands in its own colours", async ({ page }) => {
  await withFolderStudio(page, exampleFolder("humanoid"), async ({ url }) => {
    await page.goto(url);
    await expect(viewport(page)).toHaveAttribute("data-benchmark", "humanoid-walk");
    await expect(page.getByRole("combobox", { name: "Policy" })).toHaveValue("zero");
    await expect(page.getByLabel("Viewpoint").locator("option")).toHaveText([
      "Orbit",
      "Follow torso",
      "Camera back",
      "Camera side",
      "Camera egocentric",
    ]);
    await pressKey(page, "y");
    const picture = await photograph(page, 1);
    expect(shareOf(picture, (red, green, blue) => red > green && green > blue && red > 2 * blue)).toBeGreaterThan(0.02);
    expect(shareOf(picture, (red, green, blue) => blue > green && green > red)).toBeGreaterThan(0.8);
  });
});
