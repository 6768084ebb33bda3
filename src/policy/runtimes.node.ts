import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

const { resolve } = createRequire(import.meta.url);

export function readQuickJsWasm(): Promise<Uint8Array<ArrayBuffer>> {
  return readFile(resolve("@jitl/quickjs-wasmfile-release-sync/wasm"));
}

export function readOnnxWasm(): Promise<Uint8Array<ArrayBuffer>> {
  return readFile(resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm"));
}
