import { readFileSync } from "node:fs";
import {
  editorShows,
  getText,
  markers,
  openFile,
  problems,
  replace,
  select,
  validity,
  visit,
} from "./support/editor.ts";
import { expect, expectAccessible, HARNESS_TOKEN, test } from "./support/studio.ts";

test("a new visitor sees the robot at work, mends a misspelling, practises and gets an official score", async ({
  page,
  studio,
}) => {
  expect(studio.url).not.toContain(HARNESS_TOKEN);
  await visit(page, studio.url);
  expect(page.url()).toBe(`${studio.origin}/`);
  const viewport = page.locator("[data-benchmark=drawer-open]");
  await expect.poll(async () => Number(await viewport.getAttribute("data-step"))).toBeGreaterThan(5);
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await expect(validity(page)).toHaveText("Valid spec");
  const original = await getText(page);

  await select(page, "drawer_slide");
  await page.keyboard.insertText("drawer_slid");
  await expect(validity(page)).toHaveText("1 error");
  expect(await markers(page)).toMatchObject([{ severity: "error", text: "drawer_slid" }]);
  await expect(problems(page)).toContainText('Did you mean "drawer_slide"?');
  await expect(page.getByText("Showing the last valid version.")).toBeVisible();
  await expect(viewport).toBeVisible();
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+.");
  await expect(page.getByText('Change to "drawer_slide"')).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(validity(page)).toHaveText("Valid spec");
  expect(await getText(page)).toBe(original);
  await expect(page.getByText("Showing the last valid version.")).toBeHidden();

  await page.getByRole("tabpanel", { name: "Practice" }).getByLabel("Episodes", { exact: true }).fill("3");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  const practice = page.getByRole("region", { name: "Practice result" });
  await expect(practice).toContainText("3/3");
  await expect(practice).not.toContainText(/official score/i);

  await page.getByRole("tab", { name: "Submit" }).click();
  const form = page.getByRole("form", { name: "Submission" });
  await form.getByLabel("Policy").selectOption("drawer-open/reference.ts");
  await form.getByLabel("Episodes").fill("4");
  await expect(form.getByLabel("Target")).toHaveValue("1");
  await form.getByRole("button", { name: "Submit" }).click();
  const official = page.getByRole("region", { name: "Official result" });
  await expect(official).toContainText(/Official score\s*1\.000/);
  // Wilson's interval for 4 of 4.
  await expect(official).toContainText("95% interval 0.510 to 1.000, 4 episodes");
  await expectAccessible(page);

  const saving = page.waitForEvent("download");
  await official.getByRole("button", { name: "Receipt" }).click();
  expect(JSON.parse(readFileSync(await (await saving).path(), "utf8"))).toMatchObject({ score: 1, n_episodes: 4 });

  // What is scored is the text as it stands: nobody opens the drawer in five steps.
  await replace(page, "max_steps: 250", "max_steps: 5");
  await form.getByRole("button", { name: "Submit" }).click();
  await expect(official).toContainText(/Official score\s*0\.000/);
  await expect(official).toContainText("drawer-open, submitted with the task");
  await expect(page.getByRole("region", { name: "History" }).getByRole("listitem")).toHaveText([
    /\(submitted\)/,
    /\(served\)/,
  ]);
  await replace(page, "max_steps: 5", "max_steps: -5");
  await form.getByRole("button", { name: "Submit" }).click();
  await expect(form.getByRole("alert")).toContainText("The benchmark has errors");
});

test.describe(() => {
  test.use({ reducedMotion: "reduce", webgl: false });

  test("a missing scene, malformed XML and divergence each name the file and the cause, and the text is kept", async ({
    page,
    studio,
  }) => {
    await visit(page, studio.url);
    await replace(page, "scene.xml", "kitchen.xml");
    await expect(problems(page)).toContainText(/kitchen\.xml does not exist/);
    await replace(page, "kitchen.xml", "scene.xml");
    await expect(validity(page)).toHaveText("Valid spec");

    await openFile(page, "drawer-open/scene.xml");
    await replace(page, "</asset>", "</assets>");
    await expect(problems(page)).toContainText(/Missing end tag for element asset\. scene\.xml:\d+/);
    const broken = await getText(page);
    const line = broken.split("\n").findIndex((text) => text.includes("</assets>")) + 1;
    expect(await markers(page)).toMatchObject([{ severity: "error", line }]);
    await expect(page.getByTestId("save-state")).toHaveText("Saved in this browser");
    await page.reload();
    await editorShows(page, "scene.xml");
    expect(await getText(page)).toBe(broken);
    await expect(problems(page)).toContainText("scene.xml");

    await replace(page, "</assets>", "</asset>");
    await replace(
      page,
      "</worldbody>",
      '<body pos="0 0 2"><joint type="slide" stiffness="1e7" springref="0.001"/><geom size=".01" mass="1"/></body></worldbody>',
    );
    await expect(validity(page)).toHaveText(/Valid model/);
    const unstable = await getText(page);
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await expect(page.getByRole("region", { name: "Preview" })).toContainText(/scene\.xml.*diverged/);
    await expect(page.locator("body")).not.toContainText(/\bat \S+ \(|\.js:\d+/);
    expect(await getText(page)).toBe(unstable);
  });
});
