import { execFileSync } from "node:child_process";
import puppeteer, { type Page } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../studio/support/server.ts";
import { scratchFolder } from "../support/cli.ts";
import { forThisTest } from "../support/for-this-test.ts";
import { firefoxPreferences } from "./firefox-preferences.ts";

/** It only ends a hung test. */
const PATIENCE_MS = 120_000;

/** Playwright needs commands that the ESR lacks. Without a display Firefox has no WebGL, so the scene is not drawn. */
async function openFirefox(url: URL): Promise<Page> {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim(),
    extraPrefsFirefox: firefoxPreferences(url),
    env: { ...process.env, HOME: scratchFolder() },
    defaultViewport: { width: 1440, height: 900 },
    timeout: PATIENCE_MS,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

test("in Firefox, a new visitor plays an episode, mends a misspelling, practises and gets an official score", async () => {
  const studio = await forThisTest(startServer(["studio", "--port", "0"]));
  const page = await openFirefox(new URL(studio.origin));
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const textOf = (label: string) =>
    expect.poll(() => page.$eval(`[aria-label="${label}"]`, (element) => element.textContent), {
      timeout: PATIENCE_MS,
      interval: 200,
    });
  const press = (within: string, text: string) =>
    page.locator(`[aria-label="${within}"] button::-p-text(${text})`).click();
  async function typeInto(within: string, label: string, text: string) {
    await page.locator(`::-p-xpath(//*[@aria-label="${within}"]//label[span="${label}"]//input)`).click({ count: 3 });
    await page.keyboard.type(text);
  }
  const editorText = () => page.evaluate("monaco.editor.getEditors()[0].getValue()");

  await page.goto(studio.url);
  await page.waitForFunction(() => Number(document.querySelector("[data-benchmark=drawer-open]")?.dataset.step) > 5);
  await page.locator("[aria-label=Pause]").click();
  await textOf("Validity").toContain("Valid spec");
  await page.waitForSelector(".view-line");
  const original = await editorText();

  await page.evaluate(`{
    const [editor] = monaco.editor.getEditors();
    editor.setPosition(editor.getModel().getPositionAt(editor.getValue().indexOf("drawer_slide") + "drawer_slide".length));
    editor.focus();
  }`);
  await page.keyboard.press("Backspace");
  await textOf("Problems").toContain('Did you mean "drawer_slide"?');
  await textOf("Preview").toContain("Showing the last valid version.");
  await page.keyboard.type("e");
  await textOf("Validity").toContain("Valid spec");
  expect(await editorText()).toBe(original);

  await typeInto("Practice", "Episodes", "3");
  await press("Practice", "Run");
  await textOf("Practice result").toContain("3/3");

  await press("Panels", "Submit");
  await typeInto("Submission", "Episodes", "4");
  await press("Submission", "Submit");
  await textOf("Official result").toMatch(/Official score\s*1\.000/);
  await textOf("Official result").toContain("95% interval 0.510 to 1.000, 4 episodes");
  expect(errors).toEqual([]);
}, 400_000);
