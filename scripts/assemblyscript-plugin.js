import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import compiler from "assemblyscript/package.json" with { type: "json" };

const QUERY = "?assemblyscript";
const CACHE = fileURLToPath(new URL("../node_modules/.cache/assemblyscript", import.meta.url));
/** No relaxed SIMD, whose results depend on the processor. `--debug` keeps the functions' names for a profiler. */
const FLAGS = "-O3 --enable simd --runtime minimal --noAssert --use abort= --disableWarning 112 --debug".split(" ");

/**
 * @param {string} entry
 * @returns {Promise<Uint8Array>}
 */
async function compile(entry) {
  const { main } = await import("assemblyscript/asc");
  /** @type {Uint8Array | undefined} */
  let binary;
  const { error, stderr } = await main([relative(".", entry), "--outFile", "module.wasm", ...FLAGS], {
    writeFile(_, contents) {
      binary = /** @type {Uint8Array} */ (contents);
    },
  });
  if (error || !binary) throw new Error(`${entry} does not compile:\n${stderr}`);
  return binary;
}

/**
 * `import base64 from "./folder/index.ts?assemblyscript"` gives the WebAssembly module that the folder compiles to.
 * @returns {import("vite").Plugin}
 */
export function assemblyScriptPlugin() {
  return {
    name: "assemblyscript",
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(QUERY)) return;
      const entry = id.slice(0, -QUERY.length);
      const hash = createHash("sha256").update(`${compiler.version} ${FLAGS}`);
      for (const name of readdirSync(dirname(entry)).sort()) {
        const source = join(dirname(entry), name);
        this.addWatchFile(source);
        hash.update(name).update(readFileSync(source));
      }
      const cached = join(CACHE, `${hash.digest("hex")}.wasm`);
      if (!existsSync(cached)) {
        // Another process may be reading or writing the same entry.
        const draft = `${cached}.${randomUUID()}`;
        mkdirSync(CACHE, { recursive: true });
        writeFileSync(draft, await compile(entry));
        renameSync(draft, cached);
      }
      return `export default "${readFileSync(cached, "base64")}";`;
    },
  };
}
