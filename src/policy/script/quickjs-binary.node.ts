import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

export async function quickJsBinary(): Promise<BufferSource> {
  return new Uint8Array(
    await readFile(createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm")),
  );
}
