// The ratios of docs/performance.md. Arguments: a part (default: each in turn), then what that part takes.
// Vite's module runner would turn each import into a getter, so the parts run bundled, as the product does.
import { spawnSync } from "node:child_process";
import { build } from "vite";
import { dependencies } from "../../package.json";
import { assemblyScriptPlugin } from "../../scripts/assemblyscript-plugin.js";

const PARTS = ["loop", "originals", "vector", "browser", "workers", "memory"];
const FOLDER = "node_modules/.cache/benchwright-bench";

const [chosen, ...given] = process.argv.slice(2);
if (chosen === undefined || PARTS.includes(chosen)) {
  const parts = chosen ? [chosen] : PARTS;
  await build({ logLevel: "warn", build: { ssr: true } });
  await build({
    configFile: false,
    plugins: [assemblyScriptPlugin()],
    publicDir: false,
    logLevel: "warn",
    ssr: { external: [...Object.keys(dependencies), "@playwright/test", "vite"], noExternal: true },
    build: {
      ssr: true,
      target: "node20",
      outDir: FOLDER,
      rolldownOptions: {
        input: parts.map((part) => `e2e/bench/speed/${part}.ts`),
        output: { entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" },
      },
    },
  });
  for (const part of parts) {
    const { status } = spawnSync(process.execPath, [`${FOLDER}/${part}.mjs`, ...given], { stdio: "inherit" });
    if (status !== 0) process.exitCode = 1;
  }
} else {
  console.error(`There is no part "${chosen}". Known: ${PARTS.join(", ")}.`);
  process.exitCode = 2;
}
