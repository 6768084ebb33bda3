// It installs from the npm registry, and from the last commit.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { dependencies } from "../package.json";
import { createEvaluatorClient } from "../src/wire/client.ts";
import { HARNESS_TOKEN, startServer } from "./studio/support/server.ts";
import { PROJECT, scratchFolder } from "./support/cli.ts";
import { barePython, execute } from "./support/python.ts";

const INSTALL_MS = 900_000;
const TYPE_CHECK = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "use.mts"];
const USE = `import { evaluateBenchmark, makeEnv } from "benchwright";

const env = await makeEnv("reach");
env.reset({ seed: 7 });
const { reward } = env.step([0, 0, 0, 1]);
// @ts-expect-error An action is a list.
export const misuse = () => env.step(true);
const result = await evaluateBenchmark("reach", { nEpisodes: 1 });
console.log(JSON.stringify([reward < 0, result.status]));
`;

async function packed() {
  const folder = scratchFolder();
  // The build that other tests are using must stay as it is. The install from git builds afresh.
  const { stdout } = await execute("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder]);
  return join(folder, stdout.trim());
}

test.each([
  ["npm pack", packed],
  ["git", async () => `git+${pathToFileURL(PROJECT).href.replace(/\/$/, "")}`],
])(
  "installed from %s, the commands and the library work",
  async (origin, source) => {
    const cwd = scratchFolder({ "package.json": "{}", "use.mjs": USE, "use.mts": USE });
    onTestFinished(async () => void (await execute("rm", ["-rf", cwd])));
    await execute("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await source()], { cwd });
    const cli = join(cwd, "node_modules/.bin/benchwright");
    expect(["react", "monaco-editor", "vite"].filter((name) => existsSync(join(cwd, "node_modules", name)))).toEqual(
      [],
    );

    const run = await execute(cli, ["run", "reach", "--episodes", "1", "--json"], { cwd });
    expect(JSON.parse(run.stdout).success_rate).toBe(1);
    // Both hold the same declarations, and these are the ones that were built afresh.
    if (origin === "git") await execute(join(PROJECT, "node_modules/.bin/tsc"), TYPE_CHECK, { cwd });
    expect(existsSync(join(cwd, "node_modules/benchwright/dist/types/src/index.d.ts"))).toBe(true);
    expect(JSON.parse((await execute("node", ["use.mjs"], { cwd })).stdout)).toEqual([true, "success"]);

    const studio = await startServer(["studio", "--port", "0"], {}, cli);
    try {
      const script = /src="([^"]+\.js)"/.exec(await (await fetch(studio.origin)).text())?.[1];
      expect((await fetch(new URL(script, studio.origin))).headers.get("content-type")).toContain("javascript");
    } finally {
      await studio.stop();
    }

    await execute(cli, ["init", "evaluator", "lab"], { cwd });
    const serve = ["serve", "reach", "--adapter", join(cwd, "lab/adapter.py:Corridor"), "--port", "0"];
    const evaluator = await startServer(serve, { BENCHWRIGHT_PYTHON: barePython() }, cli);
    try {
      const client = createEvaluatorClient({ url: evaluator.origin, token: HARNESS_TOKEN });
      for (const benchmark of ["reach", "Corridor"]) {
        const { envId } = await client.createEnv({ benchmark });
        expect((await client.reset({ envId })).observation).toHaveProperty("goal");
      }
    } finally {
      await evaluator.stop();
    }
  },
  INSTALL_MS,
);

test("the build for Node or its types use every runtime dependency", () => {
  const folder = join(PROJECT, "dist");
  const code = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /^(node.+\.js|types.+\.d\.ts)$/.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"))
    .join("\n");
  const isUsed = (name: string) => new RegExp(`(from |import\\(|resolve\\S*\\()"${name}["/]`).test(code);
  expect(Object.keys(dependencies).filter((name) => !isUsed(name))).toEqual([]);
});
