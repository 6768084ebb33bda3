import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "sucrase";

/**
 * Writes `offline.js` beside the page: the service worker, with the list of everything that was built.
 * @returns {import("vite").Plugin}
 */
export function offlinePlugin() {
  return {
    name: "offline",
    writeBundle({ dir = "" }) {
      const files = readdirSync(join(dir, "assets")).map((name) => `assets/${name}`);
      // The ONNX runtime is two fifths of the build, and most visitors never need it.
      const onDemand = files.filter((file) => file.startsWith("assets/ort-wasm"));
      const version = createHash("sha256")
        .update(files.join())
        .update(readFileSync(join(dir, "index.html")))
        .digest("hex");
      const { code } = transform(readFileSync("workers/offline.ts", "utf8"), {
        transforms: ["typescript"],
        disableESTransforms: true,
      });
      writeFileSync(join(dir, "offline.js"), `const BUILD = ${JSON.stringify({ version, files, onDemand })};\n${code}`);
    },
  };
}
