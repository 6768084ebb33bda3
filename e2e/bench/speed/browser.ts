// `env.step` in a Chromium worker against Node, by wall time. Arguments: specs or Meta-World tasks.
import { deepStrictEqual } from "node:assert";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { chromium, type Worker as PageWorker } from "@playwright/test";
import sirv from "sirv";
import { build } from "vite";
import config from "../../../playwright.config.ts";
import { assemblyScriptPlugin } from "../../../scripts/assemblyscript-plugin.js";
import { packSetups } from "../../browsers/cases.ts";
import { bundleOf, installedAmong } from "./cases.ts";
import { describeRates, type Pair, report, speedUp } from "./figures.ts";
import { TimedEnv, type Timing } from "./timed-env.ts";

const SITE = "node_modules/.cache/benchwright-bench/site";
const DEFAULTS = ["reach", "pick-and-place", "metaworld/reach-v3", "metaworld/pick-place-v3"];
/** Seconds on Node's side, for each benchmark. */
const [WARM_UP, MEASURED] = [1.5, 2];

const inNode = new TimedEnv();

async function measure(name: string, worker: PageWorker): Promise<void> {
  const bundle = await bundleOf(name);
  writeFileSync(`${SITE}/setup`, packSetups([{ bundle, envConfig: {}, policy: { kind: "random" } }]));
  await worker.evaluate("openEnv('/setup')");
  await inNode.open(bundle);

  async function alternate(seconds: number): Promise<Pair[]> {
    const pairs: Pair[] = [];
    for (let spent = 0; spent < seconds; ) {
      const ours = await worker.evaluate<Timing>("play()");
      const theirs = inNode.play();
      deepStrictEqual(ours.hashes, theirs.hashes, `Chromium played other episodes of ${name} than Node.`);
      pairs.push({ count: ours.steps, ours: ours.seconds, theirs: theirs.seconds });
      spent += theirs.seconds;
    }
    return pairs;
  }

  await alternate(WARM_UP);
  const pairs = await alternate(MEASURED);
  report(`${name}, ${describeRates(pairs)}`, speedUp(pairs), { least: 0.85 });
}

await build({
  configFile: false,
  plugins: [assemblyScriptPlugin()],
  publicDir: false,
  logLevel: "error",
  build: {
    outDir: SITE,
    target: "es2023",
    // The helper that preloads modules needs a document.
    modulePreload: false,
    rolldownOptions: {
      input: "e2e/bench/speed/browser-worker.ts",
      external: ["module"],
      output: { entryFileNames: "worker.js" },
    },
  },
});
writeFileSync(`${SITE}/index.html`, "<!doctype html>");
const server = createServer(sirv(SITE, { dev: true })).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch(config.use?.launchOptions);
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  const [worker] = await Promise.all([
    page.waitForEvent("worker"),
    page.evaluate(
      () =>
        new Promise((onmessage, onerror) =>
          Object.assign(new Worker("worker.js", { type: "module" }), { onmessage, onerror }),
        ),
    ),
  ]);
  const given = process.argv.slice(2);
  console.log(`A worker of Chromium ${browser.version()} against Node ${process.versions.node}, in steps a second`);
  for (const name of await installedAmong(given.length > 0 ? given : DEFAULTS)) await measure(name, worker);
} finally {
  await browser.close();
  server.close();
}
