import { env, InferenceSession } from "onnxruntime-web/wasm";
import { readOnnxWasm } from "#policy-runtimes";

export const MEMORY_MIB = 1024;
const PAGES_PER_MIB = 16;
/** Only what is fatal: the runtime's errors reach the user as exceptions. */
export const QUIET = { logSeverityLevel: 4 } as const;

let started: Promise<void> | undefined;

/**
 * The runtime makes itself a memory that may grow to 4 GiB and has no setting for it, so a model of a hundred bytes
 * could take that much from an evaluator. Its memory is known by being shared, and is capped as it is made.
 */
async function start(wasmBinary: Uint8Array): Promise<void> {
  // One thread adds in one order, so the bits are the same everywhere, and a static host needs no special headers.
  Object.assign(env.wasm, { numThreads: 1, wasmBinary });
  env.logLevel = "fatal";
  const { Memory } = WebAssembly;
  WebAssembly.Memory = new Proxy(Memory, {
    construct: (_, [limits]: [WebAssembly.MemoryDescriptor]) =>
      new Memory(
        limits.shared && limits.maximum === 65_536 ? { ...limits, maximum: MEMORY_MIB * PAGES_PER_MIB } : limits,
      ),
  });
  // Only opening a session starts the runtime. This one then fails, having no model.
  await InferenceSession.create(new Uint8Array(), QUIET).catch(() => undefined);
  WebAssembly.Memory = Memory;
}

export async function startRuntime(): Promise<void> {
  if (!started) {
    const wasmBinary = await readOnnxWasm();
    started ??= start(wasmBinary);
  }
  return started;
}
