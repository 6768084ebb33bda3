import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect as expectSoon, type Page } from "@playwright/test";
import { parseDocument } from "yaml";
import { CLI, PROJECT, scratchFolder } from "../../support/cli.ts";
import { editorShows, problems, replace, validity } from "./editor.ts";
import { startServer } from "./server.ts";

// The pictures are drawn outside the test runner, whose config would give this patience.
const expect = expectSoon.configure({ timeout: 60_000 });

/** A fenced block with its language, or a picture with its name. */
const PART = /^```(\w+)\n([\s\S]*?)^```$|^!\[.*\]\(images\/tutorial-(\w+)\.png\)$/gm;
const FILE_NAME = /^(?:<!--|\/\/|#) (\S+)/;
const START_STUDIO = "mkdir my-task && cd my-task\nbenchwright studio .\n";

async function open(page: Page, name: string) {
  await page.getByRole("treeitem", { name, exact: true }).click();
  await editorShows(page, `/${name}`);
}

async function watchSuccess(page: Page) {
  const viewport = page.locator("[data-benchmark=touch-the-ball][data-ready=true]");
  await expect(async () => {
    await viewport.getByRole("slider", { name: "Timeline" }).press("End");
    await expect(viewport.locator(".notice.tone-good")).toBeVisible({ timeout: 3000 });
  }).toPass({ timeout: 60_000 });
}

/** The studio reads its folder each second. A reload shows what the reader sees after that, with no race. */
async function watchSpec(page: Page) {
  await page.reload();
  await open(page, "benchmark.yaml");
  await expect(validity(page)).toHaveText("Valid spec");
  await watchSuccess(page);
}

/** What the text has the reader do in the studio, by the picture that shows it. */
const IN_STUDIO = {
  empty: (page: Page) => expect(page.getByRole("dialog").getByText("Bundled benchmarks")).toBeVisible(),
  async benchmark(page: Page) {
    await page.keyboard.press("Escape");
    await open(page, "benchmark.yaml");
    await replace(page, "[tool, ball,", "[tool, bal,");
    await expect(problems(page)).toContainText('Did you mean "ball"?');
    await replace(page, "[tool, bal,", "[tool, ball,");
    await expect(validity(page)).toHaveText("Valid spec");
    await expect(page.getByTestId("save-state")).toContainText("Saved");
    await watchSuccess(page);
  },
  robot: watchSpec,
  async camera(page: Page) {
    await watchSpec(page);
    await open(page, "policy.ts");
    await watchSuccess(page);
  },
  async official(page: Page) {
    await open(page, "task.yaml");
    await page.getByRole("tab", { name: "Submit" }).click();
    const form = page.getByRole("form", { name: "Submission" });
    await form.getByLabel("Policy").selectOption("policy.ts");
    await expect(form.getByLabel("Target")).toHaveValue("0.9");
    await form.getByRole("button", { name: "Submit" }).click();
    await expect(page.getByRole("region", { name: "Official result" })).toContainText(/Official score\s*1\.000/);
  },
};

/** A YAML block gives some keys of its file. Any other is the whole file. */
function save(folder: string, language: string, text: string) {
  const path = join(folder, FILE_NAME.exec(text)[1]);
  if (language !== "yaml" || !existsSync(path)) return writeFileSync(path, text);
  const file = parseDocument(readFileSync(path, "utf8"));
  for (const { key, value } of parseDocument(text).contents.items) file.set(key.value, value);
  writeFileSync(path, file.toString({ lineWidth: 0 }).replace(/\[ /g, "[").replace(/ \]/g, "]"));
}

/** Runs a block in a shell. In a `console` block, each line without a prompt must be among those printed. */
async function run(folder: string, language: string, text: string, env: object) {
  const lines = text.trimEnd().split("\n");
  const isCommand = (line: string) => language === "sh" || line.startsWith("$ ");
  const script = lines.filter(isCommand).map((line) => line.replace(/^\$ /, ""));
  const { stdout } = await promisify(execFile)("sh", ["-ec", script.join("\n")], { cwd: folder, env });
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(lines.filter((line) => !isCommand(line))));
}

/** Does all that docs/tutorial.md says, as it stands there, and calls `onPicture` where the page has one. */
export async function followTutorial(page: Page, onPicture?: (name: string) => Promise<unknown>) {
  const [start, ...parts] = readFileSync(join(PROJECT, "docs/tutorial.md"), "utf8").matchAll(PART);
  expect(start[2]).toBe(START_STUDIO);
  const folder = join(scratchFolder({ "my-task/.keep": "" }), "my-task");
  const bin = scratchFolder();
  writeFileSync(join(bin, "benchwright"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, BENCHWRIGHT_HOME: scratchFolder() };

  const studio = await startServer(["studio", folder, "--port", "0"]);
  const token = /token=(.*?)&/.exec(studio.url)[1];
  try {
    await page.goto(studio.url);
    for (const [, language, text, picture] of parts) {
      if (picture) {
        await IN_STUDIO[picture](page);
        await onPicture?.(picture);
      } else if (language === "sh" || language === "console") {
        const filled = text.replace("YOUR_TOKEN", token).replaceAll("http://127.0.0.1:5180", studio.origin);
        await run(folder, language, filled, env);
      } else save(folder, language, text);
    }
  } finally {
    await page.close();
    await studio.stop();
  }
  return folder;
}
