import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import sirv from "sirv";
import { PROJECT } from "../support/cli.ts";
import { openFile, problems, replace, validity, visit } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";

const SITE = join(PROJECT, "dist/studio");
const PREFIX = "/lab/benchwright";

test.use({ reducedMotion: "reduce", webgl: false });

test("the built site runs under a sub-path, asks no other origin, has a small shell, and works offline", async ({
  page,
  context,
  expectedErrors,
}) => {
  const files = sirv(SITE);
  const server = createServer((request, response) => {
    if (!request.url.startsWith(`${PREFIX}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(PREFIX.length);
    files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}${PREFIX}/`;
  const asked: string[] = [];
  context.on("request", (request) => asked.push(request.url()));
  const workers: string[] = [];
  page.on("worker", (worker) => workers.push(worker.url()));
  try {
    await visit(page, url);
    await expect(page.locator("[data-benchmark=drawer-open][data-ready=true]")).toBeVisible();

    // All that the page itself loaded, but for the chunks of Monaco and of three; the engine is in workers.
    // Monaco's is named after editor/models.ts, through which the editor and "Add a camera" share it.
    const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    const shell = loaded
      .filter((address) => !workers.includes(address))
      .map((address) => address.slice(url.length))
      .filter((path) => !/\/(Editor|models|Viewport|codicon)-/.test(path));
    expect(shell.join()).toMatch(/index-.*\.js/);
    const size = ["index.html", ...new Set(shell)].reduce(
      (total, path) => total + gzipSync(readFileSync(join(SITE, path))).length,
      0,
    );
    console.log(`The shell is ${Math.round(size / 1000)} kB gzipped.`);
    expect(size).toBeLessThan(300_000);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => true));
  } finally {
    server.close();
    server.closeAllConnections();
  }

  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await expect(validity(page)).toHaveText("Valid spec");
  await page.getByLabel("Episodes", { exact: true }).fill("1");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("region", { name: "Practice result" })).toContainText("1/1");
  await openFile(page, "drawer-open/reference.ts");
  await replace(page, "MOVE_GAIN * z", "MOVE_GAIN * zz");
  await expect(problems(page)).toContainText("zz");
  await page.getByRole("tab", { name: "Submit" }).click();
  await expect(page.getByLabel("Evaluator address")).toHaveValue("");
  expect(asked.filter((address) => !address.startsWith(url) && !/^(data|blob):/.test(address))).toEqual([]);

  expectedErrors.push(/Content Security Policy/);
  await expect(page.addScriptTag({ content: "globalThis.ran = true" })).rejects.toThrow(/Content Security Policy/);
});
