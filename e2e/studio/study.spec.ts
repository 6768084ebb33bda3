import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { createFile, openFile, replace, setText } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";
import { button, downloadBy, openPaused, RAIL, RAIL_SPEC, viewport } from "./support/viewport.ts";

test.use({ webgl: false });

const FILES = {
  ...RAIL,
  "rail.yaml": `${RAIL_SPEC.replace("goal, 0.3", "goal, $near")}env_config_schema:
  near: { type: float, range: [0, 1], default: 0.3, desc: How near }
`,
};

const STUDY = `benchmarks:
  - { benchmark: rail.yaml, sweep: { near: [0.2, 0.4] } }
policies: { "<i>full</i>": push.ts, half: timid.ts }
n_episodes: 3
`;

test("a study fills its table, draws its curve, shows its episodes, and plays only what changed", async ({
  page,
  studio,
}) => {
  const cells = page.getByRole("table", { name: "Study" }).locator("td");
  const [all, none] = [/^100.0%/, /^0.0%/];
  await openPaused(page, studio.url, FILES);
  await createFile(page, "rail/study.yaml", STUDY);
  await expect(cells).toHaveText(["–", "–", "–", "–"]);
  await page.keyboard.press("ControlOrMeta+Enter");
  // At half the force the puck stops 0.3475 m short.
  await expect(cells).toHaveText([all, none, all, all]);
  await expect(page.getByRole("img", { name: "success_rate against near" }).locator(".mark")).toHaveCount(4);
  await expect(page.locator(".legend")).toContainText("<i>full</i>");

  await test.step("an episode behind a cell can be watched", async () => {
    await cells.nth(1).getByRole("button").click();
    await expect(page.getByRole("region", { name: "Episodes of the cell" })).toContainText(
      "3 ×distance_less_than(puck, goal, 0.2) never held.",
    );
    await button(page, "Replay episode 1").click();
    await expect(viewport(page)).toContainText("half on rail (near = 0.2), episode 1");
    await expect(viewport(page)).toContainText("It came within 0.147 m, at step 50.");
    await expectAccessible(page);
  });

  await test.step("its episodes are the command line's", async () => {
    const cwd = scratchFolder();
    for (const [path, text] of Object.entries({ ...FILES, "study.yaml": STUDY })) writeFileSync(join(cwd, path), text);
    expect((await benchwright(["study", "study.yaml", "--out", "out"], { cwd })).status).toBe(0);
    const exported = unzipSync((await downloadBy(page, "Export")).bytes);
    for (const name of ["episodes.csv", "summary.csv", "table.md"])
      expect(Buffer.from(exported[name]).toString()).toBe(readFileSync(join(cwd, "out", name), "utf8"));
  });

  await test.step("a reload keeps the table, and an edit empties only the cells that it bears on", async () => {
    await page.reload();
    await expect(cells).toHaveText([all, none, all, all]);
    await openFile(page, "rail/timid.ts");
    await setText(page, "export const act = () => [0];");
    await expect(cells).toHaveText([all, "–", all, "–"]);
    await openFile(page, "rail/study.yaml");
    await replace(page, "n_episodes: 3", "n_episodes: 4");
    await expect(cells).toHaveText(["3 of 4", "–", "3 of 4", "–"]);
    await button(page, "Run the study").dblclick();
    await expect(cells).toHaveText([all, none, all, none]);
  });
});
