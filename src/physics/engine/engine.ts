import type { MainModule } from "@mujoco/mujoco";
import { readEngineWasm } from "#engine-wasm";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { turnOffAssetCache } from "./asset-cache.ts";
import type { Renew } from "./heap-views.ts";

/** One instance of the WebAssembly module. */
export interface Engine {
  readonly mujoco: MainModule;
  /** Set once it has trapped. Its heap can no longer be trusted, so nothing may run on it. */
  readonly trapped: boolean;
  heapBytes(): number;
  /** Each runs as soon as the heap has grown, which may be in the middle of a call. */
  readonly renewals: Set<Renew>;
  /** Must follow every exception out of the module. Returns the cause in words. */
  recover(error: unknown): string;
}

interface Exports {
  memory: WebAssembly.Memory;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(pointer: number): void;
}

let program: WebAssembly.Module | undefined;
let current: Promise<Engine> | undefined;

/** This thread's engine. It loads on first use, and afresh after a trap. */
export function loadEngine(): Promise<Engine> {
  current ??= instantiate().catch((error) => {
    current = undefined;
    throw new BenchwrightError("engine", `The physics engine did not load: ${messageOf(error)}.`);
  });
  return current;
}

async function instantiate(): Promise<Engine> {
  const [{ default: createModule }, compiled] = await Promise.all([
    import("@mujoco/mujoco"),
    program ?? readEngineWasm().then((bytes) => WebAssembly.compile(bytes)),
  ]);
  program = compiled;

  const renewals = new Set<Renew>();
  const { mujoco, exports } = await new Promise<{ mujoco: MainModule; exports: Exports }>((resolve, reject) => {
    let exports: Exports;
    createModule({
      print() {},
      printErr() {},
      instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void {
        const resize = imports.env.emscripten_resize_heap as (bytes: number) => boolean;
        imports.env.emscripten_resize_heap = (bytes: number): boolean => {
          const hasGrown = resize(bytes);
          for (const renew of renewals) renew(exports.memory.buffer);
          return hasGrown;
        };
        WebAssembly.instantiate(compiled, imports).then((instance) => {
          exports = instance.exports as unknown as Exports;
          receive(instance);
        }, reject);
      },
    }).then((mujoco) => resolve({ mujoco, exports }), reject);
  });

  turnOffAssetCache(mujoco, exports.memory);
  const idleStack = exports.emscripten_stack_get_current();
  const engine = {
    mujoco,
    trapped: false,
    renewals,
    heapBytes: (): number => exports.memory.buffer.byteLength,
    recover(error: unknown): string {
      // A thrown error skips the C epilogues, and about twenty of them would use up the stack.
      exports._emscripten_stack_restore(idleStack);
      if (!engine.trapped && (error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) {
        engine.trapped = true;
        current = undefined;
      }
      return messageOf(error);
    },
  };
  return engine;
}
