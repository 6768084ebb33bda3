import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/cli.ts";
import { drop, replace, select } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";
import {
  afterEdit,
  button,
  canvas,
  expectStep,
  goToStep,
  lookThrough,
  onScreen,
  openPaused,
  photograph,
  pressKey,
  RAIL,
  RAIL_SCENE,
  RAIL_SPEC,
  viewport,
} from "./support/viewport.ts";

const SHOWCASE = {
  "showcase.yaml": "name: showcase\nscene: showcase.xml\nmax_steps: 5\nsuccess: { body_above_z: [ball, 9] }\n",
  "showcase.xml": readFileSync(new URL("fixtures/showcase.xml", import.meta.url), "utf8"),
};

/** What is drawn, its colour, a point on it and a point just off it. */
const SHAPES = [
  ["sphere", "red", [-1.43, 1.5], [-1.35, 1.75]],
  ["capsule", "green", [-0.8, 1.78], [-0.91, 1.81]],
  ["ellipsoid", "red", [-0.24, 1.5], [-0.26, 1.6]],
  ["cylinder", "green", [0.8, 1.77], [0.54, 1.76]],
  ["box", "red", [1.86, 1.59], [1.6, 1.67]],
  ["mesh", "red", [-1.8, 0.3], [-1.4, 0.7]],
  ["height field", "green", [-0.6, 0.5], [-1, 0.5]],
  ["tendon", "magenta", [0, 0.5], [-0.1, 0.5]],
  ["flex", "cyan", [1.05, 0.75], [0.8, 0.86]],
  ["site", "yellow", [1.6, 0.5], [1.6, 0.76]],
  ["top of a cube texture", "yellow", [0, -0.5], [0, -0.24]],
  ["side of a cube texture", "cyan", [0.8, -0.5], [0.8, -0.24]],
] as const;

test("draws every kind of thing in a model, and the layers over it", async ({ page, studio }) => {
  await openPaused(page, studio.url, SHOWCASE);
  await lookThrough(page, "Camera top");
  await pressKey(page, "y");
  const plain = await photograph(page, 4.4);
  for (const [what, color, on, off] of SHAPES)
    expect.soft([plain.color(...on), plain.color(...off)], what).toEqual([color, "white"]);
  expect.soft(plain.color(2.1, 0), "skybox").toBe("blue");

  const squaresAcross = (center: number) =>
    Array.from({ length: 56 }, (_, n) => plain.color(center - 0.275 + n / 100, -0.45))
      .filter((color) => color !== "yellow")
      .filter((color, n, row) => color !== row[n - 1]).length;
  expect.soft(squaresAcross(-1.6), "texrepeat 2, of two squares each").toBe(4);
  expect.soft(squaresAcross(-0.8), "texuniform 10 in two metres, over 0.6 m").toBe(6);
  const [lit, shaded] = [plain.rgb(-0.5, -1.5)[0], plain.rgb(-1.1, -1.5)[0]];
  expect.soft(shaded, "shadow").toBeLessThan(lit / 2);
  expect.soft(plain.color(1.6, -0.5), "group 3").toBe("white");

  await button(page, "Layers").click();
  await expectAccessible(page);
  await page.getByLabel("Shadows").uncheck();
  await page.getByLabel("Sites").uncheck();
  await page.getByLabel("Collision shapes").check();
  await page.getByLabel("Body frames").check();
  await page.keyboard.press("Escape");
  const layered = await photograph(page, 4.4);
  expect.soft(layered.rgb(-1.1, -1.5)[0], "no shadow").toBe(lit);
  expect.soft(layered.color(1.6, 0.5), "no site").toBe("white");
  const [red, green] = layered.rgb(1.6, -0.5);
  expect.soft(green - red, "a hidden collision shape").toBeGreaterThan(40);
  expect.soft([plain.color(0.1, 0), layered.color(0.1, 0)], "the world's x axis").toEqual(["white", "red"]);

  for (const key of "cxt") await pressKey(page, key);
  await button(page, "Layers").click();
  await button(page, "Group 3").click();
  await page.keyboard.press("Escape");
  const touching = await photograph(page, 4.4);
  expect.soft([plain.color(0.8, -1.5), touching.color(0.8, -1.5)], "contact").toEqual(["green", "red"]);
  expect.soft(touching.color(1.6, -0.5), "group 3").toBe("red");
});

test("draws the spec, and follows its edits without touching the scene or the camera", async ({ page, studio }) => {
  await openPaused(page, studio.url, RAIL);
  const home = await canvas(page).getAttribute("data-eye");
  await page.mouse.move(...(await onScreen(page, 2, -0.5, 0.3)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, 2, -0.2, 0.2)));
  await page.mouse.up();
  await expect(canvas(page)).not.toHaveAttribute("data-eye", home);
  await goToStep(page, 20);
  const orbited = await canvas(page).getAttribute("data-eye");

  await test.step("an edit keeps the scene, the view and the step", async () => {
    await expect(page.getByRole("list", { name: "Live margins" }).locator('[data-line="6"]')).toHaveText("−0.218 m");
    await afterEdit(page, () => replace(page, "goal, 0.3", "goal, 0.35"));
    await expect(page.getByRole("list", { name: "Live margins" }).locator('[data-line="6"]')).toHaveText("−0.168 m");
    await expectStep(page, 20);
    await expect(canvas(page)).toHaveAttribute("data-scenes-built", "1");
    await expect(canvas(page)).toHaveAttribute("data-eye", orbited);
  });

  await test.step("a region is amber until it holds, and brighter under the cursor", async () => {
    await lookThrough(page, "Camera top");
    // Near the rim, where the floor hides neither side of the sphere.
    const inside = [0.82, 0.22] as const;
    const colour = async () => (await photograph(page, 2)).rgb(...inside);
    // The edit left the cursor in the clause.
    const [litRed, litGreen] = await colour();
    expect(litRed).toBeGreaterThan(litGreen);
    await select(page, "max_steps");
    await expect.poll(async () => (await colour())[0]).toBeLessThan(litRed / 1.5);
    await page.getByRole("slider", { name: "Timeline" }).fill("50");
    await expectStep(page, 36);
    const met = await photograph(page, 2);
    expect(met.color(...inside)).toBe("green");
    expect(met.color(0.6, 0.4)).toBe("black");
  });

  await test.step("sampled starts appear within their range, and nowhere else", async () => {
    const row = (picture, y: number) => Array.from({ length: 80 }, (_, n) => picture.rgb(n / 50 - 0.8, y)[2]);
    const before = await photograph(page, 2);
    await pressKey(page, "g");
    await expect(async () => {
      const after = await photograph(page, 2);
      const brighter = row(after, -0.63).filter((blue, n) => blue > row(before, -0.63)[n] + 10);
      expect(brighter.length).toBeGreaterThan(20);
      expect(row(after, -0.75)).toEqual(row(before, -0.75));
    }).toPass();
  });

  await test.step("a click picks a body, and the camera can follow it", async () => {
    await goToStep(page, 0);
    await page.mouse.click(...(await onScreen(page, 2, 0, 0.04)));
    await expect(page.getByRole("status", { name: "Clicked body" })).toContainText("puck");
    await pressKey(page, "h");
    await expect(canvas(page)).toHaveAttribute("data-eye", home);
    await pressKey(page, "f");
    await goToStep(page, 30);
    // 60 steps of 0.01 s at 1 m/s².
    await expect(canvas(page)).toHaveAttribute("data-eye", /^0\.183,/);
  });

  await test.step("a paused view draws nothing", async () => {
    await expect(async () => {
      const draws = await canvas(page).getAttribute("data-draws");
      await page.waitForTimeout(700);
      expect(await canvas(page).getAttribute("data-draws")).toBe(draws);
    }).toPass();
    await expect(viewport(page)).toHaveAttribute("data-benchmark", "rail");
  });

  await test.step("a namesake in another folder is no edit, and starts afresh", async () => {
    const folder = scratchFolder({
      "other/rail.yaml": RAIL_SPEC,
      "other/scene.xml": RAIL_SCENE.replace('extent="2"', 'extent="4"'),
      "other/push.ts": RAIL["push.ts"],
    });
    await afterEdit(page, () => drop(page, [join(folder, "other")]));
    await expectStep(page, 0);
    await expect(page.getByLabel("Viewpoint").locator(":checked")).toHaveText("Orbit");
  });
});

test("lights that add up to more than white leave a texture its colour", async ({ page, studio }) => {
  const lights = '<light type="directional" dir="0 0 -1" diffuse="1 1 1" castshadow="false"/>'.repeat(3);
  const scene = RAIL_SCENE.replace(
    "<worldbody>",
    `<asset><texture name="clay" type="2d" builtin="flat" rgb1=".6 .4 .2" rgb2=".6 .4 .2" width="4" height="4"/>
    <material name="clay" texture="clay" specular="0" shininess="0"/></asset><worldbody>${lights}`,
  ).replace('rgba="0 0 0 1"', 'material="clay"');
  await openPaused(page, studio.url, { ...RAIL, "scene.xml": scene });
  await lookThrough(page, "Camera top");
  expect((await photograph(page, 2)).rgb(-0.5, 0.5)).toEqual([153, 102, 51]);
});
