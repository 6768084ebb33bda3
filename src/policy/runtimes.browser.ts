import quickJsAddress from "@jitl/quickjs-wasmfile-release-sync/wasm?url";
import onnxAddress from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import { BenchwrightError, messageOf } from "../core/error.ts";

async function download(address: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new BenchwrightError("missing-runtime", `Cannot download ${address}: ${messageOf(error)}.`);
  }
}

export function readQuickJsWasm(): Promise<Uint8Array<ArrayBuffer>> {
  return download(quickJsAddress);
}

export function readOnnxWasm(): Promise<Uint8Array<ArrayBuffer>> {
  return download(onnxAddress);
}
