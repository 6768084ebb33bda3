import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { encode } from "@msgpack/msgpack";
import sirv from "sirv";
import { build } from "vite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { assemblyScriptPlugin } from "../../scripts/assemblyscript-plugin.js";
import { resolveConfig } from "../../src/catalog/env-config.ts";
import { openBenchmark } from "../../src/catalog/open.ts";
import { memorySource } from "../../src/files/file-source.ts";
import { useSharedPacks } from "../../src/files/packs/testing/shared-packs.ts";
import { PACK_ORIGINS } from "../../src/render/testing/reference.ts";
import { TASK_NAMES } from "../../src/suites/libero/task-names.ts";
import { scratchFolder } from "../support/cli.ts";
import { drawAll, type FrameCase } from "./frames.ts";
import { openInChromium, openInFirefox } from "./launch.ts";

useSharedPacks(PACK_ORIGINS);

const BENCHMARKS = {
  "metaworld/pick-place-v3": ["corner2", "gripperPOV"],
  // It has a mirror, and a texture that is scaled down.
  [`libero/libero_spatial/${TASK_NAMES.libero_spatial[0]}`]: ["agentview", "robot0_eye_in_hand"],
};

let site: string;
let inNode: string[];

beforeAll(async () => {
  const cases: FrameCase[] = [{ cameras: ["front", "above", "rider"] }];
  for (const [name, cameras] of Object.entries(BENCHMARKS)) {
    const benchmark = await openBenchmark(name, memorySource(new Map()));
    const bundle = (await benchmark.wholeBundle?.(resolveConfig(benchmark))) ?? benchmark.bundle;
    cases.push({ bundle: { ...bundle, files: [...bundle.files] }, cameras });
  }
  inNode = await drawAll(cases, false);

  site = scratchFolder({ "index.html": '<script type="module" src="page.js"></script>', cases: encode(cases) });
  const input = join(import.meta.dirname, "frames-page.ts");
  await build({
    ...{ configFile: false, publicDir: false, logLevel: "error" },
    worker: { format: "es", plugins: () => [assemblyScriptPlugin()], rolldownOptions: { external: ["module"] } },
    build: {
      outDir: site,
      emptyOutDir: false,
      minify: false,
      rolldownOptions: { input, output: { entryFileNames: "page.js" } },
    },
  });
});

test("the pictures that are compared are all unlike", () => {
  expect(new Set(inNode).size).toBe(70);
});

test.each([
  ["Chrome", openInChromium],
  ["Firefox", openInFirefox],
])("a worker in %s draws what Node draws without shortcuts", async (name, open) => {
  const files = sirv(site);
  const server = createServer((request, response) => {
    if (request.url !== "/report") return files(request, response);
    json(request).then((report) => response.end(() => server.emit("report", report)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const report = once(server, "report");
  const page = await open(new URL(`http://127.0.0.1:${server.address().port}/`));
  onTestFinished(page.close);
  const [{ agent, digests }] = await Promise.race([report, page.ended.then(() => [{ digests: "The browser ended." }])]);
  expect(digests).toEqual(inNode);
  expect(agent).toContain(`${name}/`);
});
