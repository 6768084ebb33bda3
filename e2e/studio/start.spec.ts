import { editorShows, getText, replace, setText, validity, visit } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

async function fromTemplate(page, title: string) {
  await page.keyboard.press("Alt+g");
  await page
    .getByRole("dialog")
    .getByRole("button", { name: new RegExp(`^${title} `) })
    .click();
  await page.getByRole("button", { name: "Create" }).click();
}

test("the gallery pictures every bundled benchmark, keeps the user's copy, and every template is valid", async ({
  page,
  studio,
}) => {
  await visit(page, studio.url);
  await replace(page, "max_steps: 250", "max_steps: 251");
  await page.getByRole("button", { name: "Gallery" }).click();
  const bundled = page.getByRole("region", { name: "Bundled benchmarks" });
  await expect(bundled.getByRole("listitem")).toHaveCount(10);
  await expect(bundled).toContainText("Pick up the red, green or blue cube and hold it in the air.");
  await expect
    .poll(() => bundled.locator("img").evaluateAll((all) => all.filter((image) => image.naturalWidth > 0).length))
    .toBe(10);
  await expectAccessible(page);
  await bundled.getByRole("button", { name: /^cartpole-swingup/ }).click();
  await expect(page.locator("[data-benchmark=cartpole-swingup]")).toBeVisible();
  await page.keyboard.press("Alt+g");
  await bundled.getByRole("button", { name: /^drawer-open/ }).click();
  await editorShows(page, "drawer-open.yaml");
  expect(await getText(page)).toContain("max_steps: 251");

  for (const [title, file, verdict] of [
    ["Suite", "my-suite.yaml", "Valid suite"],
    ["Robot", "my-arm.robot.yaml", "Valid robot"],
    ["Benchmark", "my-benchmark.yaml", "Valid spec"],
    ["Task", "my-benchmark/my-task.task.yaml", "Valid task"],
    ["Policy", "my-benchmark/my-policy.ts", "Script policy"],
  ]) {
    await fromTemplate(page, title);
    await editorShows(page, file);
    await expect(validity(page)).toHaveText(verdict);
  }
  const practice = page.getByRole("tabpanel", { name: "Practice" });
  await practice.getByLabel("Episodes", { exact: true }).fill("3");
  await practice.getByRole("button", { name: "Run", exact: true }).click();
  await expect(practice).toContainText("3/3");
});

test("a manifest's task form follows the text, reveals and prunes, and shows HTML as text", async ({
  page,
  studio,
}) => {
  await visit(page, studio.url);
  await fromTemplate(page, "Manifest");
  await expect(validity(page)).toHaveText("Valid manifest");
  const form = page.getByRole("region", { name: "Task form" });
  const control = (key: string) => form.getByLabel(key, { exact: true });
  const config = async () => JSON.parse(await form.locator("pre").innerText());

  await expect(control("gait")).toBeHidden();
  await control("embodiment").selectOption("quadruped");
  await control("model").selectOption("Spot");
  await control("gait").selectOption("walk");
  await control("sensors").getByLabel("imu").check();
  await form.getByRole("textbox", { name: "horizon" }).fill("60");
  await form.getByRole("textbox", { name: "friction" }).fill("0.25");
  await control("dataset").fill("mine.hdf5");
  await control("metric").selectOption("episode_length");
  const common = {
    sensors: ["joints", "imu"],
    horizon: 60,
    friction: 0.25,
    dataset: "mine.hdf5",
    metric: "episode_length",
  };
  expect(await config()).toEqual({ embodiment: "quadruped", model: "Spot", gait: "walk", ...common });
  await control("embodiment").selectOption("arm");
  expect(await config()).toEqual({ embodiment: "arm", model: "generic", ...common });

  await form.getByRole("textbox", { name: "friction" }).fill("0,5");
  await expect(form.getByRole("textbox", { name: "friction" })).toHaveAttribute("aria-invalid", "true");
  await expectAccessible(page);

  await replace(page, "default: trot, ", "");
  await control("embodiment").selectOption("quadruped");
  await expect(form.getByText("required", { exact: true })).toBeVisible();

  const html = "<img src=x onerror=alert(1)>";
  await setText(page, `"${html}": { values: ["<b>bold</b>"], default: "<b>bold</b>", desc: "<i>${html}</i>" }\n`);
  await expect(form).toContainText(`<i>${html}</i>`);
  expect(await config()).toEqual({ [html]: "<b>bold</b>" });
  await replace(page, "default", `"${html}"`);
  await expect(form).toContainText("Last valid version");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(html);
  await expect(page.locator("main").locator("img, b, i")).toHaveCount(0);
});
