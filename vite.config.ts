import { chmodSync, readdirSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type UserConfig } from "vite";
import manifest from "./package.json" with { type: "json" };
import { assemblyScriptPlugin } from "./scripts/assemblyscript-plugin.js";
import { offlinePlugin } from "./scripts/offline-plugin.js";
import { sourceDigest } from "./scripts/source-digest.js";

const nodeWorkers = readdirSync("workers")
  .filter((file) => file.endsWith(".node.ts"))
  .map((file) => [file.replace(".node.ts", "-worker"), `workers/${file}`]);

/**
 * The library, the command line and their threads. Runtime dependencies stay imports; the rest is bundled. So a library
 * that every thread of a run loads is a development dependency: as it comes, it is hundreds of files. zod is bundled
 * too, and is a dependency only for the public types.
 */
const node: UserConfig = {
  // `npm link` makes the file executable only once, and each build writes a new one.
  plugins: [
    assemblyScriptPlugin(),
    { name: "executable-cli", writeBundle: ({ dir }) => chmodSync(`${dir}/cli.js`, 0o755) },
  ],
  ssr: { external: Object.keys(manifest.dependencies).filter((name) => name !== "zod"), noExternal: true },
  build: {
    outDir: "dist/node",
    target: "node20",
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: { index: "src/index.ts", cli: "src/cli/main.ts", ...Object.fromEntries(nodeWorkers) },
      output: {
        // One flat folder, so that any chunk finds a worker or the studio by the same relative address.
        chunkFileNames: "[name]-[hash].js",
        // In the source, the imports that `import.meta.glob` adds would land before it.
        postBanner: (chunk) => (chunk.name === "cli" ? "#!/usr/bin/env node" : ""),
      },
    },
  },
};

/** The engine imports `module` only under Node. */
const inBrowser = { external: ["module"], checks: { bundlerTimings: false } };

const studio: UserConfig = {
  base: "./",
  // encoding-sniffer needs only the encodings' names, and the whole module brings 150 kB of their tables.
  resolve: { alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" } },
  plugins: [react(), assemblyScriptPlugin(), offlinePlugin()],
  worker: { format: "es", plugins: () => [assemblyScriptPlugin()], rolldownOptions: inBrowser },
  build: { outDir: "dist/studio", target: "es2023", chunkSizeWarningLimit: 4000, rolldownOptions: inBrowser },
};

// `public/` is imported as text (src/files/bundled.ts), so it is the same in Node, in a page and in a worker.
export default defineConfig(({ isSsrBuild }) => ({
  publicDir: false,
  define: { "import.meta.env.SOURCE_DIGEST": JSON.stringify(sourceDigest(".")) },
  ...(isSsrBuild ? node : studio),
}));
