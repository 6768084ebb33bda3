import { readFileSync } from "node:fs";
import { join } from "node:path";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import {
  createFile,
  editorShows,
  getText,
  markers,
  openFile,
  problems,
  replace,
  runCommand,
  select,
  setText,
  validity,
  visit,
} from "./support/editor.ts";
import { expect, expectAccessible, test, withFolderStudio } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

const bundled = (name: string) => readFileSync(join(PROJECT, "public/benchmarks/drawer-open", name), "utf8");
const ARM =
  '<mujoco>\n  <worldbody>\n    <body name="arm">\n      <joint name="elbow"/>\n      <geom size=".1" colour="red"/>\n    </body>\n  </worldbody>\n</mujoco>\n';

test("Monaco's markers are the diagnostics of lint --json, and a model's fault lands in the included file", async ({
  page,
}) => {
  const documents = {
    "spec.yaml": `\uFEFF${bundled("drawer-open.yaml")}`
      .replace("[drawer_slide,", "[drawer_slid,")
      .replace("max_steps", "max_step")
      .replace("weight: 1 }", "weight: 1,5 }")
      .replaceAll("\n", "\r\n"),
    "manifest.json":
      '{\n  "gait": {"values": ["trot"], "defualt": "trot", "desc": "歩き方 🐕", "when": {"legs": 4}},\n}\n',
    "task.yaml": "benchmark: lift\nenv_config: { height: 7 }\nn_episodes: 0\nbaseline: 0.1\n",
    "outer.yaml": "scene: outer.xml\nmax_steps: 10\n",
  };
  const folder = scratchFolder({
    ...documents,
    "scene.xml": bundled("scene.xml"),
    "reference.ts": bundled("reference.ts"),
    "outer.xml": '<mujoco>\n  <include file="parts/arm.xml"/>\n</mujoco>\n',
    "parts/arm.xml": ARM,
  });
  const { files } = (await benchwright(["lint", "--json", ...Object.keys(documents)], { cwd: folder })).json();
  const essence = ({ severity, code, message, line, column }) =>
    JSON.stringify([line, column, severity, code, message]);
  expect(files).toHaveLength(4);

  await withFolderStudio(page, folder, async ({ url }) => {
    await visit(page, url);
    for (const { file, diagnostics } of files) {
      expect(diagnostics.length).toBeGreaterThan(0);
      await openFile(page, file);
      await expect.poll(async () => (await markers(page)).map(essence).sort()).toEqual(diagnostics.map(essence).sort());
    }

    await problems(page)
      .getByRole("button", { name: /colour/ })
      .click();
    await editorShows(page, "parts/arm.xml");
    await expect.poll(() => markers(page)).toMatchObject([{ line: 5, text: '<geom size=".1" colour="red"/>' }]);
    await replace(page, ' colour="red"', "");
    await expect(validity(page)).toHaveText(/^Valid model/);
  });
});

test.describe(() => {
  test.use({ webgl: true });

  test("completion, hover, live margins, the cursor's clause and a clicked body's name", async ({ page, studio }) => {
    await visit(page, studio.url);
    const margin = page.getByRole("list", { name: "Live margins" }).locator('[data-line="12"]');
    await expect(margin).toHaveText(/^−0\.\d{3}/);
    const atStart = Number((await margin.innerText()).replace("−", "-").split(" ")[0]);

    // The same start, and a threshold that is 0.04 further away.
    await replace(page, "default: 0.15", "default: 0.19");
    await expect(margin).toHaveText(new RegExp(`^−${(0.04 - atStart).toFixed(3)}`));
    await page.getByRole("slider", { name: "Timeline" }).fill("250");
    await expect(margin).toHaveText(/^\+0\.\d{3}/);
    await expect(margin).toHaveClass("tone-good");

    const canvas = page.getByRole("region", { name: "Preview" }).locator("canvas").first();
    await select(page, "name: drawer-open");
    await page.waitForTimeout(500);
    const unlit = await canvas.screenshot();
    await select(page, "body_below_z");
    await expect.poll(async () => (await canvas.screenshot()).equals(unlit)).toBe(false);

    await page.evaluate(() => monaco.editor.getEditors()[0].trigger("test", "editor.action.showHover", {}));
    await expect(page.locator(".monaco-hover:visible")).toContainText(/body_below_z.*\bm\b/s);

    await select(page, "drawer_slide");
    await page.keyboard.type("draw");
    await expect(page.locator(".suggest-widget")).toContainText("drawer_slide");
    await page.keyboard.press("Tab");
    expect(await getText(page)).toContain("joint_above: [drawer_slide, $opening]");

    await select(page, "gripper");
    const { width, height } = await canvas.boundingBox();
    await canvas.click({ position: { x: width * 0.55, y: height * 0.8 } });
    await expect(page.getByRole("status", { name: "Clicked body" })).toContainText("table");
    await page.keyboard.press("ControlOrMeta+i");
    expect(await getText(page)).toContain("body_below_z: [table, -0.1]");
  });
});

test("an expression is marked at the word, completed, explained and given a live margin", async ({ page, studio }) => {
  await visit(page, studio.url);
  const margin = page.getByRole("list", { name: "Live margins" }).locator('[data-line="12"]');
  await replace(page, "joint_above: [drawer_slide, $opening]", 'expr: "2 * qpos(drawer_slid) + 7 > LIMIT"');
  await expect.poll(async () => (await markers(page)).map(({ text }) => text)).toEqual(["drawer_slid", "LIMIT"]);

  for (const [word, typed, offered] of [
    ["drawer_slid)", "drawer_s", "drawer_slide"],
    ["LIMIT", "$op", "$opening"],
  ]) {
    await select(page, word);
    if (word.endsWith(")")) await page.keyboard.press("Shift+ArrowLeft");
    await page.keyboard.type(typed);
    await expect(page.locator(".suggest-widget")).toContainText(offered);
    await page.keyboard.press("Tab");
  }
  expect(await getText(page)).toContain('expr: "2 * qpos(drawer_slide) + 7 > $opening"');
  // The drawer starts between −0.05 and 0.
  await expect(margin).toHaveText(/^\+6\.[78]/);

  await select(page, "qpos");
  await page.evaluate(() => monaco.editor.getEditors()[0].trigger("test", "editor.action.showHover", {}));
  await expect(page.locator(".monaco-hover:visible")).toContainText("The positions of hinges and slides");

  await replace(page, "+ 7", "/ (step - step)");
  await expect(page.getByText(/has no finite value at the start/).first()).toBeVisible();
});

test("a script has its benchmark's types, and TypeScript loads only then", async ({ page, studio }) => {
  await visit(page, studio.url);
  const hasTypeScript = () => page.workers().some((worker) => worker.url().includes("ts.worker"));
  expect(hasTypeScript()).toBe(false);
  await createFile(
    page,
    "drawer-open/mine.ts",
    'import type { Observation } from "benchwright";\n\nexport const act = (seen: Observation) => [seen.handle[0], seen.handel[0]];\n',
  );
  await expect(problems(page).getByRole("listitem")).toHaveText([
    /'handel' does not exist on type 'Observation'. Did you mean 'handle'/,
  ]);
  expect(hasTypeScript()).toBe(true);

  await openFile(page, "drawer-open/drawer-open.yaml");
  await replace(page, "name: handle,", "name: handel,");
  await openFile(page, "drawer-open/mine.ts");
  await expect(problems(page).getByRole("listitem")).toHaveText([/'handle' does not exist/]);
});

test("a crashed language worker is replaced, and the keyboard reaches the commands", async ({ page, studio }) => {
  await visit(page, studio.url);
  const crashing = page.workers().find((worker) => worker.url().includes("language"));
  await crashing.evaluate(
    () =>
      void setTimeout(() => {
        throw new Error("out of memory");
      }),
  );
  await expect.poll(() => page.workers().includes(crashing)).toBe(false);
  await setText(page, (await getText(page)).replace("arm7", "arm8"));
  await expect(problems(page)).toContainText("arm8");

  await runCommand(page, "light dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.keyboard.press("ControlOrMeta+b");
  await expect(page.getByRole("tree")).toBeHidden();
  await page.keyboard.press("Alt+2");
  await expect(page.getByRole("tabpanel", { name: "Parameters" })).toContainText('"opening": 0.15');
  await expectAccessible(page);

  const height = async () => (await page.getByRole("tabpanel", { name: "Parameters" }).boundingBox()).height;
  const short = await height();
  await page.getByRole("button", { name: "Make the panel tall or short" }).click();
  await expect.poll(height).toBeGreaterThan(1.5 * short);
  await page.keyboard.press("Space");
  await expect.poll(height).toBeCloseTo(short, 0);

  await page.keyboard.press("F1");
  await expect(page.getByRole("option", { name: "Export a zip" })).toBeVisible();
  await expectAccessible(page);
});
