import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

export function readEngineWasm(): Promise<BufferSource> {
  return readFile(createRequire(import.meta.url).resolve("@mujoco/mujoco/mujoco.wasm"));
}
