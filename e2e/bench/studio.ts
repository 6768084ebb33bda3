// The built studio on drawer-open: `typing` times main-thread tasks during a run, `edits` counts what 200 edits leave.
import { loadavg } from "node:os";
import { type Browser, chromium, type Page } from "@playwright/test";
import config from "../../playwright.config.ts";
import { startServer } from "../studio/support/server.ts";

const LONGEST_TASK_MS = 100;
const EPISODES = 200;
const [FIRST_EDIT, LAST_EDIT] = [20, 200];
const MOST_GROWTH = 0.1;
const PATIENCE_MS = 90_000;

function report(line: string, isMet: boolean): void {
  console.log(`${line}${isMet ? "" : "  MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

function select(page: Page, pattern: string): Promise<void> {
  return page.evaluate((pattern) => {
    const [editor] = monaco.editor.getEditors();
    editor.setSelection(editor.getModel().findMatches(pattern, false, true, true, null, false)[0].range);
    editor.focus();
  }, pattern);
}

async function redrawnAfter(page: Page, edit: () => Promise<unknown>): Promise<void> {
  const digest = await page.locator(".viewport").getAttribute("data-digest");
  await edit();
  await page.locator(`.viewport:not([data-digest="${digest}"])`).waitFor({ state: "attached" });
}

async function typing(page: Page, browser: Browser): Promise<void> {
  let keys = 0;
  async function retypeThreshold(): Promise<void> {
    await select(page, "(?<=body_below_z: \\[gripper, )[-.\\d]+");
    const text = `-0.${1000 + keys}1`;
    await redrawnAfter(page, () => page.keyboard.type(text, { delay: 80 }));
    keys += text.length;
  }
  // The first keys load and compile parts of the editor, with or without a run.
  await retypeThreshold();
  await page.getByRole("spinbutton", { name: "Episodes" }).fill(String(EPISODES));
  await browser.startTracing(page, { categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"] });
  await page.getByRole("button", { name: "Run", exact: true }).click();
  while (await page.getByRole("progressbar", { name: "Practice episodes" }).isVisible()) await retypeThreshold();
  await page.getByText(`/${EPISODES} succeeded`).waitFor();

  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const threadOf = ({ pid, tid }): string => `${pid} ${tid}`;
  // The main thread is the one that heard the keys.
  const main = new Set(traceEvents.filter(({ args }) => args?.data?.type === "keydown").map(threadOf));
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && main.has(threadOf(event)));
  const longest = (field: string): number => tasks.reduce((most, task) => Math.max(most, (task[field] ?? 0) / 1000), 0);
  console.log(
    `${keys} keys and ${tasks.length} main-thread tasks during ${EPISODES} episodes, at load ${loadavg()[0].toFixed(1)}`,
  );
  for (const [clock, field] of [
    ["CPU time", "tdur"],
    ["the clock", "dur"],
  ])
    report(
      `longest task by ${clock}: ${longest(field).toFixed(0)} ms (at most ${LONGEST_TASK_MS})`,
      tasks.length > 0 && longest(field) <= LONGEST_TASK_MS,
    );
}

/** The script heap of each worker after a collection, by the name of its file. */
async function workerHeaps(page: Page): Promise<Record<string, number>> {
  const session = await page.context().newCDPSession(page);
  const heaps: Record<string, number> = {};
  let calls = 0;
  for (const { type, url, targetId } of (await session.send("Target.getTargets")).targetInfos) {
    const name = /\/(simulation|language)-/.exec(url)?.[1];
    if (type !== "worker" || !name) continue;
    const { sessionId } = await session.send("Target.attachToTarget", { targetId, flatten: false });
    async function call(method: string): Promise<{ usedSize: number; backingStorageSize: number }> {
      const id = ++calls;
      const reply = new Promise<{ result: Awaited<ReturnType<typeof call>>; error?: { message: string } }>((resolve) =>
        session.on(
          "Target.receivedMessageFromTarget",
          ({ message }) => JSON.parse(message).id === id && resolve(JSON.parse(message)),
        ),
      );
      await session.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id, method }) });
      const { result, error } = await reply;
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    }
    await call("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await call("Runtime.getHeapUsage");
    heaps[`${name} worker, script heap and buffers`] = usedSize + backingStorageSize;
  }
  await session.detach();
  return heaps;
}

async function edits(page: Page): Promise<void> {
  await page.keyboard.press("ControlOrMeta+p");
  await page.getByRole("dialog").getByRole("option", { name: "drawer-open/scene.xml" }).click();
  await page.waitForFunction(() => monaco.editor.getEditors()[0].getModel().uri.path.endsWith("scene.xml"));
  const canvas = page.getByLabel("3D view of the scene");
  const counts: Record<string, number>[] = [];
  for (let edit = 1; edit <= LAST_EDIT; edit++) {
    await select(page, '(<geom name="edited"[^>]*/>)?</worldbody>');
    const text = `<geom name="edited" type="sphere" size="${0.01 + edit / 1e4}" pos="0.3 0.3 0.1" rgba="${edit / LAST_EDIT} 0 1 1"/></worldbody>`;
    await redrawnAfter(page, () =>
      page.evaluate((text) => monaco.editor.getEditors()[0].trigger("bench", "paste", { text }), text),
    );
    if (edit % 10 === 0) console.error(`edit ${edit} of ${LAST_EDIT}`);
    if (edit !== FIRST_EDIT && edit !== LAST_EDIT) continue;
    counts.push({
      "simulation worker, engine heap": Number(await page.locator(".viewport").getAttribute("data-heap")),
      ...(await workerHeaps(page)),
      "three.js geometries, textures and programs": Number(await canvas.getAttribute("data-resources")),
    });
  }
  const built = Number(await canvas.getAttribute("data-scenes-built"));
  report(`${LAST_EDIT} edits built ${built - 1} scenes`, built === LAST_EDIT + 1);
  const [first, last] = counts;
  for (const name of Object.keys(first)) {
    const growth = last[name] / first[name] - 1;
    report(
      `${name}: ${first[name]} → ${last[name]}, ${(100 * growth).toFixed(1)}% (under ${100 * MOST_GROWTH}%)`,
      growth < MOST_GROWTH,
    );
  }
}

const PARTS = { typing, edits };
const chosen = Object.keys(PARTS).filter((name) => process.argv.includes(name));
const studio = await startServer(["studio", "--port", "0"]);
const browser = await chromium.launch(config.use.launchOptions);
try {
  for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
    const page = await browser.newPage({ viewport: { width: 1024, height: 700 }, reducedMotion: "reduce" });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(studio.url);
    await page.locator(".viewport[data-ready]").waitFor();
    await page.waitForFunction(() => globalThis.monaco?.editor.getEditors()[0]?.getModel());
    await PARTS[name](page, browser);
    await page.close();
  }
} finally {
  await browser.close();
  await studio.stop();
}
