import address from "@jitl/quickjs-wasmfile-release-sync/wasm?url";

export async function quickJsBinary(): Promise<BufferSource> {
  return (await fetch(address)).arrayBuffer();
}
