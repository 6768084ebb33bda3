import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import sirv from "sirv";
import { build } from "vite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { assemblyScriptPlugin } from "../../scripts/assemblyscript-plugin.js";
import { openBenchmark } from "../../src/catalog/open.ts";
import { memorySource, textFiles } from "../../src/files/file-source.ts";
import { useSharedPacks } from "../../src/files/packs/testing/shared-packs.ts";
import { collada, joint, link, mesh, urdf } from "../../src/physics/testing/urdfs.ts";
import { createThreadPool } from "../../src/runs/pools/thread-pool.node.ts";
import { GUSTY_FILES } from "../../src/runs/testing/gusty.ts";
import { setupFor } from "../../src/runs/testing/setup.ts";
import { TASK_NAMES } from "../../src/suites/libero/task-names.ts";
import { PROJECT, scratchFolder } from "../support/cli.ts";
import { packSetups, playAll } from "./cases.ts";
import { openInChromium, openInFirefox } from "./launch.ts";

const CASES = [
  ["drawer-open", "reference"],
  ["drawer-open", "random"],
  ["metaworld/pick-place-v3", "reference"],
  ["metaworld/pick-place-v3", "random"],
  [`libero/libero_spatial/${TASK_NAMES.libero_spatial[0]}`, "random"],
  ["urdf.yaml", "random"],
  ["gusty.yaml", "random"],
];
/** A link that takes its mass from a Collada mesh, which the worker must read and turn to the same bits. */
const FILES = textFiles({
  ...GUSTY_FILES,
  "urdf.yaml": "name: t\nscene: r.urdf\nmax_steps: 200\nsuccess: {joint_above: [a, 99]}",
  "r.urdf": urdf(
    link("base"),
    link("a", mesh("collision", "a.dae"), ""),
    joint("revolute", "base", "a", '<limit lower="-1" upper="1" effort="900" velocity="2"/>'),
  ),
  "a.dae": collada('<node><rotate>1 2 3 37</rotate><instance_geometry url="#g"/></node>'),
});
const STUDIO = join(PROJECT, "dist/studio");

useSharedPacks({ metaworld: "metaworld/assets", robosuite: "libero/robosuite.zip", libero: "libero/libero.zip" });

let site: string;
let inNode: Awaited<ReturnType<typeof playAll>>;

beforeAll(async () => {
  const setups = [];
  for (const [name, kind] of CASES) {
    const benchmark = await openBenchmark(name, memorySource(FILES));
    setups.push(setupFor(benchmark, { kind }));
  }
  const pool = createThreadPool({ size: 1, workerFile: join(PROJECT, "dist/node/episode-worker.js") });
  inNode = await playAll(pool, setups).finally(pool.close);

  site = scratchFolder({ "index.html": '<script type="module" src="page.js"></script>', setups: packSetups(setups) });
  const rolldownOptions = { input: join(PROJECT, "e2e/browsers/page.ts"), output: { entryFileNames: "page.js" } };
  await build({
    ...{ configFile: false, publicDir: false, logLevel: "error" },
    plugins: [assemblyScriptPlugin()],
    build: { outDir: site, emptyOutDir: false, minify: false, rolldownOptions },
  });
});

/** The page, the built studio and the installed packs. `report` is what the page posts. */
async function serveSite() {
  const [page, studio, packs] = [site, STUDIO, join(process.env.BENCHWRIGHT_HOME, "assets")].map((folder) =>
    sirv(folder),
  );
  const server = createServer((request, response) => {
    if (request.url === "/report")
      return json(request).then((report) => response.end(() => server.emit("report", report)));
    const files = request.url.startsWith("/packs/") ? packs : studio;
    request.url = request.url.replace(/^\/packs/, "");
    page(request, response, () => files(request, response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const [worker, ...others] = readdirSync(join(STUDIO, "assets")).filter((file) => /^episode-[\w-]{8}\.js$/.test(file));
  expect(others).toEqual([]);
  const url = new URL(`http://127.0.0.1:${server.address().port}/?worker=/assets/${worker}`);
  return { url, report: once(server, "report").then(([report]) => report) };
}

test("the episodes that are compared are whole, and each is unlike the others", () => {
  expect(new Set(inNode.map(({ state_hash }) => state_hash)).size).toBe(2 * CASES.length);
  for (const { policy, steps, success, fault } of inNode) {
    expect(fault).toBeUndefined();
    expect(policy === "reference" ? success : steps >= 200).toBe(true);
  }
});

test.each([
  ["Chrome", openInChromium],
  ["Firefox", openInFirefox],
])("the studio's episode worker in %s gives Node's hashes", async (name, open) => {
  const { url, report } = await serveSite();
  const page = await open(url);
  onTestFinished(page.close);
  const { agent, played } = await Promise.race([report, page.ended.then(() => ({ played: "The browser ended." }))]);
  expect(played).toEqual(inNode);
  expect(agent).toContain(`${name}/`);
});
