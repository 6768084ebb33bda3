// Random work with reloads and outages, on real IndexedDB and the real folder server. SEEDS=50 tries more.
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { build } from "vite";
import { scratchFolder } from "../support/cli.ts";
import { expect, startServer, test } from "./support/studio.ts";
import { OUTAGE, onDisk } from "./support/workspace.ts";

const SEEDS = Number(process.env.SEEDS ?? 1);
const STEPS = 100;
const NAMES = ["a.yaml", "train.py", "train.py.bak", "LICENSE", "results.csv", "tür.stl"];
const FOLDERS = ["", "one/", "two/", "one/deep/"];
const ACTIONS = "edit edit edit create drop drop move move moveFolder remove save reload reload outage mend mend";

let script: string;
test.beforeAll(async () => {
  const entry = fileURLToPath(new URL("support/workspace-page.ts", import.meta.url));
  const options = { write: false, minify: false, lib: { entry, formats: ["es"] } };
  const define = { "process.env.NODE_ENV": '"production"' };
  script = (await build({ configFile: false, publicDir: false, logLevel: "error", define, build: options }))[0]
    .output[0].code;
});

/** Each content is unique, so it can be followed through renames. */
async function workAtRandom(
  page,
  seed: number,
  place: { url(): string; fail(kind: number): unknown; mend(): unknown },
) {
  await page.route("**/bare", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: '<meta charset="utf-8"><script type="module" src="bare.js"></script>',
    }),
  );
  await page.route("**/bare.js", (route) => route.fulfill({ contentType: "text/javascript", body: script }));
  let shown: {
    files: Record<string, string>;
    unsaved: boolean;
    isDrafted: boolean;
    conflicts: string[];
    failure?: string;
  };
  /** The contents that were shown as saved or as kept, and those that the user has since put in their place. */
  let promised: string[][] = [];
  let made = 0;
  const content = () => `${seed}-${made++}-\xfc\x00\xff`;
  const isSafe = () => (shown.unsaved ? shown.isDrafted : !shown.failure);

  async function act(...request) {
    shown = await page.evaluate((request) => act(...request), request);
    const present = Object.values(shown.files);
    // A page that could not load shows nothing, and says why.
    if (shown.failure || shown.conflicts.length > 0) {
      if (isSafe()) promised.push(...present.map((each) => [each]));
      return;
    }
    expect(promised.filter((versions) => !versions.some((each) => present.includes(each)))).toEqual([]);
    if (isSafe()) promised = present.map((each) => [each]);
  }
  async function reload() {
    await page.goto("about:blank");
    await page.goto(place.url().replace(/\/(#|$)/, "/bare$1"));
    await act("look");
  }
  async function settle() {
    await act("save");
    // A write whose answer was lost looks like somebody else's.
    while (shown.conflicts.length > 0) await act("keepBoth", shown.conflicts[0]);
    await act("save");
  }

  await reload();
  // A reload at once keeps a drop whole, or not at all.
  await act("drop", Object.fromEntries(NAMES.map((name) => [name, content()])), "one");
  await reload();
  expect([0, NAMES.length]).toContain(Object.keys(shown.files).length);

  const steps = fc.sample(fc.tuple(fc.constantFrom(...ACTIONS.split(" ")), fc.noBias(fc.nat()), fc.noBias(fc.nat())), {
    seed,
    numRuns: STEPS,
  });
  for (const [action, first, second] of steps) {
    const paths = Object.keys(shown.files).sort();
    const path = paths[first % paths.length];
    const [folder, name] = [FOLDERS[second % FOLDERS.length], NAMES[(second >> 4) % NAMES.length]];
    const old = shown.files[path];
    if (action === "edit" && path) {
      const next = content();
      for (const versions of promised) if (versions.includes(old)) versions.push(next);
      await act("edit", { [path]: next });
    } else if (action === "create" && !(folder + name in shown.files))
      await act("edit", { [folder + name]: content() });
    else if (action === "drop")
      await act(
        "drop",
        Object.fromEntries(NAMES.slice(first % 5).map((each) => [each, content()])),
        folder.slice(0, -1) || undefined,
      );
    else if (action === "move" && path) await act("move", path, folder + name);
    else if (action === "moveFolder" && path?.includes("/"))
      await act("move", path.split("/")[0], `${folder}moved-${made++}`);
    else if (action === "remove" && path) {
      promised = promised.filter((versions) => !versions.includes(old));
      await act("remove", path);
    } else if (action === "save") await settle();
    else if (action === "reload") await reload();
    else if (action === "outage") await place.fail(first);
    else if (action === "mend") await place.mend();
    await act("look");
  }
  await place.mend();
  await reload();
  await settle();
  expect(shown).toMatchObject({ unsaved: false, conflicts: [], failure: undefined });
  const { files } = shown;
  expect(Object.keys(files).length).toBeGreaterThan(3);
  await reload();
  expect(shown.files).toEqual(files);
  return files;
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`the browser's storage loses nothing that was shown as saved, seed ${seed}`, async ({ page, studio }) => {
    // The disk is full for every write, or for every third, which tears a transaction midway.
    await page.addInitScript(() => {
      const { put } = IDBObjectStore.prototype;
      let count = 0;
      IDBObjectStore.prototype.put = function (...parameters) {
        if (++count % Number(sessionStorage.failEvery) === 0) throw new DOMException("", "QuotaExceededError");
        return put.apply(this, parameters);
      };
    });
    await workAtRandom(page, seed, {
      url: () => `${studio.origin}/`,
      fail: (kind) => page.evaluate((every) => sessionStorage.setItem("failEvery", every), kind % 2 ? "1" : "3"),
      mend: () => page.evaluate(() => sessionStorage.clear()),
    });
  });

  test(`a folder loses nothing that was shown as saved or kept, seed ${seed}`, async ({ page, expectedErrors }) => {
    expectedErrors.push(OUTAGE, /status of 404/);
    const folder = scratchFolder();
    let server = await startServer(["studio", folder, "--port", "0"]);
    let fault: "stopped" | "requests" | "answers" | undefined;
    let stops = 0;
    await page.route("**/api/folder*", async (route) => {
      const losesAnswer = fault === "answers" && route.request().method() !== "GET";
      if (losesAnswer) await route.fetch().catch(() => {});
      await (losesAnswer || fault === "requests" ? route.abort() : route.continue()).catch(() => {});
    });
    try {
      const files = await workAtRandom(page, seed, {
        url: () => server.url,
        async fail(kind) {
          if (fault) return;
          // A restart is slow, so there is one.
          fault = stops++ === 1 ? "stopped" : kind % 2 ? "requests" : "answers";
          if (fault === "stopped") await server.stop();
        },
        async mend() {
          if (fault === "stopped") server = await startServer(["studio", folder, "--port", new URL(server.url).port]);
          fault = undefined;
        },
      });
      expect(onDisk(folder)).toEqual(files);
    } finally {
      await page.close();
      await server.stop();
    }
  });
}
