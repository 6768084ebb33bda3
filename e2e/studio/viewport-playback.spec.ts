import { expect, expectAccessible, test } from "./support/studio.ts";
import {
  button,
  currentStep,
  downloadBy,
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

const plotted = (page, label: string) =>
  page.getByRole("list", { name: "Plotted values" }).getByRole("button", { name: label });

test("plays, steps, scrubs, plots and films an episode", async ({ page, studio }) => {
  const html = "<img src=x onerror=alert(1)>";
  await openPaused(page, studio.url, {
    ...RAIL,
    "rail.yaml": `${RAIL_SPEC}instruction: "${html}"`,
    "scene.xml": RAIL_SCENE.replace('"top"', `"${html.replace("<", "&lt;")}"`),
  });
  await expect(page.getByLabel("Viewpoint")).toContainText(html);
  await expect(viewport(page).getByText(html, { exact: true })).toBeVisible();
  await button(page, "Step forward").click();
  // A button that keeps the focus leaves such keys to the viewport.
  await page.keyboard.press(".");
  await expectStep(page, 2);
  await button(page, "Step back").click();
  await expectStep(page, 1);

  await button(page, "Plots").click();
  await goToStep(page, 20);
  // The puck is at 40 × 41 / 2 × 0.01² = 0.082 m, and the goal at 0.6 m.
  await expect(plotted(page, "distance_less_than")).toContainText("−0.218 m");
  await page.getByRole("tab", { name: "Reward" }).click();
  await expect(plotted(page, "distance_neg")).toContainText("−0.518");
  const plot = page.locator(".u-over");
  await plot.click({ position: { x: (await plot.boundingBox()).width / 5, y: 20 } });
  await expectStep(page, 10);
  await expectAccessible(page);

  await button(page, "Reset").click();
  await expectStep(page, 0);
  await page.getByLabel("Speed").selectOption("4×");
  await button(page, "Play").click();
  await expect(page.getByLabel("Seed", { exact: true })).toHaveValue(/^[1-9]/);
  await button(page, "Pause").click();

  const video = await downloadBy(page, "Save a video");
  await expect(viewport(page)).toContainText("Succeeded in 39 steps.");
  expect(video.name).toMatch(/^rail-seed-\d+\.mp4$/);
  const { ALL_FORMATS, BufferSource, Input } = await import("mediabunny");
  const track = await new Input({ source: new BufferSource(video.bytes), formats: ALL_FORMATS }).getPrimaryVideoTrack();
  // 0.78 s at four times the speed and 30 frames a second, and the start.
  expect((await track.computePacketStats()).packetCount).toBe(7);
  await expectStep(page, 39);
});

test("lets a hand pull and drive, and marks what it touched", async ({ page, studio }) => {
  await page.addInitScript(() => {
    globalThis.pad = { connected: true, axes: [0, 0, 0, 0], buttons: [] };
    navigator.getGamepads = () => [null, globalThis.pad];
  });
  const spec = RAIL_SPEC.replace("max_steps: 50", "max_steps: 100000").replace(
    /distance_less_than.*/,
    "joint_above: [rail, 1000]",
  );
  await openPaused(page, studio.url, { ...RAIL, "rail.yaml": spec });
  await page.getByRole("combobox", { name: "Policy" }).selectOption("zero");
  await button(page, "Plots").click();
  await page.getByRole("tab", { name: "Reward" }).click();
  const toGoal = async () =>
    -Number((await plotted(page, "distance_neg").locator(".mono").textContent()).replace("−", "-"));
  const touched = page.getByText("Touched by hand: not counted");

  await lookThrough(page, "Camera top");
  await goToStep(page, 1);
  await page.mouse.move(...(await onScreen(page, 2, 0, 0)));
  await page.keyboard.down("ControlOrMeta");
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, 2, -0.4, 0)));
  await expect.poll(toGoal).toBeCloseTo(1, 1);
  await page.mouse.up();
  await page.keyboard.up("ControlOrMeta");
  await expect(touched).toBeVisible();
  await button(page, "Reset").click();
  await expect(touched).toBeHidden();

  await button(page, "Drive by hand").click();
  await expect(page.getByRole("list", { name: "Driving keys" })).toHaveText("WSpush");
  await expectAccessible(page);
  /** Where a constant force has taken the puck by the step on screen. */
  async function expectDrivenBy(force: number) {
    await expect(async () => {
      const steps = 2 * (await currentStep(page));
      expect((await toGoal()) / Math.abs(0.6 - (force * steps * (steps + 1)) / 2e4)).toBeCloseTo(1, 1);
    }).toPass();
  }
  await page.keyboard.down("s");
  await expect.poll(toGoal).toBeGreaterThan(0.8);
  await page.keyboard.up("s");
  await expectDrivenBy(-1);
  await expect(touched).toBeVisible();

  await pressKey(page, "r");
  await expectStep(page, 0);
  await page.evaluate(() => globalThis.pad.axes.splice(1, 1, 0.5));
  await expect.poll(toGoal).toBeGreaterThan(0.8);
  await page.evaluate(() => globalThis.pad.axes.fill(0));
  await expectDrivenBy(-0.5);
});

test.describe(() => {
  test.use({ webgl: false });

  test("keeps simulated time to the clock, however few frames there are", async ({ page, studio }) => {
    await page.clock.install({ time: 0 });
    await openPaused(page, studio.url, {
      ...RAIL,
      "rail.yaml": RAIL_SPEC.replace("goal, 0.3", "post, 0.3").replace("max_steps: 50", "max_steps: 5000"),
    });
    await page.clock.pauseAt(3_600_000);
    await button(page, "Play").dispatchEvent("click");
    const clock = page.getByRole("group", { name: "Playback" });
    await expect(clock).toContainText("0.02 s");
    // A jump fires each waiting timer once, so it gives a single frame.
    await page.clock.fastForward(1000);
    await expect(clock).toContainText("1.02 s");
  });
});

test("shows variables, draws a push, and marks both on the timeline", async ({ page, studio }) => {
  const drawn = `instruction: Go $pace.
variables: { pace: { choice: { gently: 0.5 }, every: 0.3 } }
events: [{ at: 0.1, push: { body: puck, force: [0, -1, 0], seconds: 0.1 } }]`;
  await openPaused(page, studio.url, { ...RAIL, "rail.yaml": RAIL_SPEC + drawn });
  await expect(viewport(page)).toContainText("Go gently.");
  await expect(page.getByRole("list", { name: "Variables" })).toHaveText("$pace gently");
  await lookThrough(page, "Camera top");
  await goToStep(page, 20);
  const isPink = async () => {
    const [red, green, blue] = (await photograph(page, 2)).rgb(0, 0.3);
    return red > 150 && blue > green;
  };
  expect(await isPink()).toBe(false);
  await expect(button(page, "$pace has a new value at step 16")).toBeVisible();
  await page.getByRole("button", { name: /^push.* at step 6$/ }).click();
  await expectStep(page, 6);
  expect(await isPink()).toBe(true);
  await expectAccessible(page);
});
