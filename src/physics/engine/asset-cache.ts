import type { MainModule } from "@mujoco/mujoco";

/** Bytes. */
const DEFAULT_CAPACITY = 500 * 1024 * 1024;
/** The compiler makes its cache when it meets the first mesh. */
const ONE_MESH = `<mujoco><size memory="16K"/><asset>
  <mesh name="tetrahedron" vertex="0 0 0 1 0 0 0 1 0 0 0 1" face="0 2 1 0 1 3 0 3 2 1 2 3"/>
</asset></mujoco>`;

/**
 * The compiler keeps a copy of each mesh and texture, for as long as its file's time stays the same. Files are
 * written anew for each compile, so those copies only fill the heap. The bindings lack `mj_setCacheCapacity`, so the
 * capacity is found by its value. That needs a fresh engine, whose heap is always the same and holds nothing of a user's.
 */
export function turnOffAssetCache({ MjModel }: MainModule, memory: WebAssembly.Memory): void {
  MjModel.from_xml_string(ONE_MESH).delete();
  const words = new Uint32Array(memory.buffer);
  const at = words.indexOf(DEFAULT_CAPACITY);
  if (at < 0 || words.includes(DEFAULT_CAPACITY, at + 1)) throw new Error("its asset cache was not found");
  words[at] = 0;
}
