import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { textFiles } from "../../../src/files/file-source.ts";
import { shareFragment } from "../../../src/studio/workspace/share-link.ts";
import { editorShows } from "./editor.ts";

/** A red puck of 1 kg on a rail, under a camera that looks straight down. A force of 1 N takes it to 0.505 m in 50 steps. */
export const RAIL_SCENE = `<mujoco>
  <option gravity="0 0 0" timestep="0.01"/>
  <statistic center="0 0 0" extent="2"/>
  <worldbody>
    <camera name="top" pos="0 0 5" projection="orthographic" fovy="2"/>
    <geom type="plane" size="3 3 .1" pos="0 0 -.2" rgba="0 0 0 1"/>
    <body name="puck">
      <joint name="rail" type="slide" axis="1 0 0"/>
      <geom type="box" size=".08 .08 .08" mass="1" rgba="1 0 0 1"/>
    </body>
    <body name="post" pos="0 -.6 0"><geom type="box" size=".05 .05 .05" rgba="1 1 1 1"/></body>
    <site name="goal" pos=".6 0 0" size=".001"/>
  </worldbody>
  <actuator><motor name="push" joint="rail" ctrlrange="-1 1"/></actuator>
</mujoco>`;

export const RAIL_SPEC = `name: rail
scene: scene.xml
reference_policy: push.ts
max_steps: 50
success:
  distance_less_than: [puck, goal, 0.3]
init_state:
  - randomize: { type: uniform, body: post, low: [-0.8, -0.6, 0], high: [0.8, -0.6, 0] }
dense_reward:
  - term: { type: distance_neg, body_a: puck, body_b: goal }
`;

/** With the reference policy, the puck comes within 0.3 m of the goal at step 39. */
export const RAIL = {
  "rail.yaml": RAIL_SPEC,
  "scene.xml": RAIL_SCENE,
  "push.ts": "export const act = () => [1];",
  "timid.ts": "export const act = () => [0.5];",
};

export function viewport(page: Page) {
  return page.locator(".viewport");
}

/** Opens the studio on `files`, paused, and waits until the first of them is in the editor and drawn. */
export async function openPaused(page: Page, url: string, files: Record<string, string>) {
  const [first] = Object.keys(files);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`${url}&${shareFragment(textFiles(files), first).slice(1)}`);
  await expect(viewport(page)).toHaveAttribute("data-ready", "true");
  await editorShows(page, first);
}

/** Waits until the viewport has drawn the benchmark as `edit` leaves it. */
export async function afterEdit(page: Page, edit: () => Promise<unknown>) {
  const digest = await viewport(page).getAttribute("data-digest");
  await edit();
  await expect(viewport(page)).not.toHaveAttribute("data-digest", digest);
}

export function canvas(page: Page) {
  return page.getByLabel("3D view of the scene");
}

export function lookThrough(page: Page, viewpoint: string) {
  return page.getByLabel("Viewpoint").selectOption({ label: viewpoint });
}

export function button(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true });
}

export function expectStep(page: Page, step: number) {
  return expect(viewport(page)).toHaveAttribute("data-step", String(step));
}

export async function currentStep(page: Page) {
  return Number(await viewport(page).getAttribute("data-step"));
}

export async function goToStep(page: Page, step: number) {
  await page.getByRole("slider", { name: "Timeline" }).fill(String(step));
  await expectStep(page, step);
}

/** Presses a key with the focus on the scene. */
export function pressKey(page: Page, key: string) {
  return canvas(page).press(key);
}

export async function downloadBy(page: Page, name: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function runInPanel(page: Page, { policy, episodes, seed = 0, workers = 1 }) {
  const runs = page.getByLabel("Shown run").locator("option");
  const before = await runs.count();
  await page.getByRole("combobox", { name: "Policy" }).selectOption(policy);
  await page.getByRole("spinbutton", { name: "Episodes" }).fill(String(episodes));
  await page.getByLabel("First seed").fill(String(seed));
  await page.getByRole("combobox", { name: "Workers" }).selectOption(String(workers));
  await button(page, "Run").click();
  await expect(runs).toHaveCount(before + 1);
}

export async function exportedResult(page: Page) {
  return JSON.parse((await downloadBy(page, "Export JSON")).bytes.toString());
}

const CORNERS_OF_THE_CUBE = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/** The browser reads the PNG. Each of `pixels` has four bytes. */
export async function decodePicture(page: Page, bytes: Buffer) {
  const { width, height, packed } = await page.evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return { width: image.width, height: image.height, packed: new Uint8Array(data.buffer).toBase64() };
  }, bytes.toString("base64"));
  return { width, height, pixels: Buffer.from(packed, "base64") };
}

/** The share of the picture's pixels, from 0 to 1, whose colour passes `test`. */
export function shareOf({ pixels }, test: (red: number, green: number, blue: number) => boolean) {
  let count = 0;
  for (let at = 0; at < pixels.length; at += 4) count += Number(test(pixels[at], pixels[at + 1], pixels[at + 2]));
  return count / (pixels.length / 4);
}

/** Saves a picture, to be read in the world's metres under a camera that looks down on `metresHigh` about the origin. */
export async function photograph(page: Page, metresHigh: number) {
  const { width, height, pixels } = await decodePicture(page, (await downloadBy(page, "Save a picture")).bytes);
  function rgb(x: number, y: number) {
    const scale = height / metresHigh;
    const at = 4 * (Math.floor(height / 2 - y * scale) * width + Math.floor(width / 2 + x * scale));
    return [...pixels.subarray(at, at + 3)];
  }
  return {
    pixels,
    rgb,
    /** The nearest pure colour, whatever the shading. */
    color(x: number, y: number) {
      const channels = rgb(x, y);
      const threshold = Math.max(20, 0.6 * Math.max(...channels));
      return CORNERS_OF_THE_CUBE[
        channels.reduce((corner, value, bit) => corner + (Number(value > threshold) << bit), 0)
      ];
    },
  };
}

/** Where a point of the floor is on the page, under such a camera. */
export async function onScreen(page: Page, metresHigh: number, x: number, y: number) {
  const box = await canvas(page).boundingBox();
  const scale = box.height / metresHigh;
  return [box.x + box.width / 2 + x * scale, box.y + box.height / 2 - y * scale] as const;
}
