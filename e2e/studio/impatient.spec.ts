import type { Locator } from "@playwright/test";
import { editorShows, problems, replace, validity, visit } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import { button } from "./support/viewport.ts";
import { row, saveState } from "./support/workspace.ts";

test.use({ reducedMotion: "reduce", webgl: false });

test("what was chosen outlasts a second click, a rename and a reload", async ({ page, studio }) => {
  const dialog = page.getByRole("dialog");
  const panel = (name: string) => page.getByRole("tabpanel", { name });
  const show = (name: string) => page.getByRole("tab", { name }).click();
  const opening = panel("Parameters").getByLabel("opening", { exact: true });
  const submitted = panel("Submit").getByLabel("Policy");

  /** The dialog is there in time for the second click. */
  async function openByDoubleClick(opener: Locator, title: string) {
    await opener.click();
    await expect(dialog).toHaveAccessibleName(title);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  async function expectChoices(policy: string) {
    await expect(validity(page)).toHaveText("Valid spec");
    await show("Submit");
    await expect(submitted).toHaveValue(policy);
    await show("Parameters");
    await expect(opening).toHaveValue("0.07");
  }

  await visit(page, studio.url);

  await test.step("a double click opens a dialog, and a later click outside closes it", async () => {
    await openByDoubleClick(button(page, "Gallery"), "Gallery");
    await openByDoubleClick(dialog.getByRole("button", { name: /^Study/ }), "New study");
    await expect(dialog.getByLabel("Name")).toBeFocused();
    await page.mouse.click(5, 500);
    await expect(dialog).toBeHidden();
    await openByDoubleClick(button(page, "Gallery"), "Gallery");
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
  });

  await test.step("the parameters and the policy to submit follow a rename, and stay after a reload", async () => {
    await show("Parameters");
    await opening.fill("0.07");
    await show("Submit");
    await submitted.selectOption("drawer-open/reference.ts");
    await row(page, "drawer-open").press("F2");
    await page.getByLabel("Path").fill("mine");
    await page.keyboard.press("Enter");
    await editorShows(page, "/mine/drawer-open.yaml");
    await expectChoices("mine/reference.ts");
    await expect(saveState(page)).toHaveText("Saved in this browser");
    await page.reload();
    await editorShows(page, "/mine/drawer-open.yaml");
    await expectChoices("mine/reference.ts");
  });

  await test.step("a policy that is then practised is the one offered", async () => {
    await show("Practice");
    await panel("Practice").getByLabel("Policy").selectOption("random");
    await expectChoices("random");
  });

  await test.step("a quick fix shows the whole name that it offers", async () => {
    await replace(page, "drawer_slide, $", "drawer_slid, $");
    await problems(page).getByText('Did you mean "drawer_slide"?').click();
    await page.keyboard.press("ControlOrMeta+.");
    const fix = page.getByText('Change to "drawer_slide"');
    expect(await fix.evaluate((title) => title.scrollWidth - title.clientWidth)).toBe(0);
  });
});
