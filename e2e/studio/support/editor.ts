import type { Page } from "@playwright/test";
import { expect } from "./studio.ts";

export const validity = (page: Page) => page.getByRole("status", { name: "Validity" });
export const problems = (page: Page) => page.getByRole("list", { name: "Problems" });

/** Opens the studio and waits until its first file has been checked and can be typed in. */
export async function visit(page: Page, url: string) {
  await page.goto(url);
  await expect(validity(page)).toHaveText(/Valid|error/);
  await editorShows(page, "");
}

export function editorShows(page: Page, ending: string) {
  return page.waitForFunction(
    (ending) => globalThis.monaco?.editor.getEditors()[0]?.getModel()?.uri.path.endsWith(ending),
    ending,
  );
}

export async function openFile(page: Page, path: string) {
  await page.keyboard.press("ControlOrMeta+p");
  await page.getByRole("combobox", { name: "Go to a file" }).fill(path);
  await page.getByRole("dialog").getByRole("option", { name: path, exact: true }).click();
  await editorShows(page, `/${path}`);
}

export async function createFile(page: Page, path: string, text: string) {
  await page.keyboard.press("Alt+n");
  await page.getByLabel("Path").fill(path);
  await page.keyboard.press("Enter");
  await editorShows(page, `/${path}`);
  await setText(page, text);
}

export async function runCommand(page: Page, title: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox", { name: "Run a command" }).fill(title);
  await page.keyboard.press("Enter");
}

export function getText(page: Page): Promise<string> {
  return page.evaluate(() => monaco.editor.getEditors()[0].getValue());
}

export function setText(page: Page, text: string) {
  return page.evaluate((text) => monaco.editor.getEditors()[0].setValue(text), text);
}

/** Selects the first `text` in the editor, as a double click would, so that typing replaces it. */
export function select(page: Page, text: string) {
  return page.evaluate((text) => {
    const [editor] = monaco.editor.getEditors();
    const { range } = editor.getModel().findMatches(text, false, false, true, null, false)[0];
    editor.setSelection(range);
    editor.revealRange(range);
    editor.focus();
  }, text);
}

/** Pastes `replacement` over the first `text`. */
export async function replace(page: Page, text: string, replacement: string) {
  await select(page, text);
  await page.evaluate((text) => monaco.editor.getEditors()[0].trigger("test", "paste", { text }), replacement);
}

/** Monaco's own markers in the open file, with the text that each underlines. */
export function markers(page: Page) {
  return page.evaluate(() => {
    const model = monaco.editor.getEditors()[0].getModel();
    return monaco.editor
      .getModelMarkers({ resource: model.uri })
      .filter(({ severity }) => severity >= monaco.MarkerSeverity.Warning)
      .map((marker) => ({
        severity: marker.severity === monaco.MarkerSeverity.Error ? "error" : "warning",
        code: marker.code,
        message: marker.message,
        line: marker.startLineNumber,
        column: marker.startColumn,
        text: model.getValueInRange(marker),
      }));
  });
}

/** Drops files from the disk on the page, or on `target`, as the desktop does. Folders are allowed. */
export async function drop(page: Page, files: string[], target = page.getByRole("banner")) {
  const box = await target.boundingBox();
  const session = await page.context().newCDPSession(page);
  const event = {
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    data: { items: [], files, dragOperationsMask: 1 },
  };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, ...event });
  await session.detach();
}
