import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
  type VmCallResult,
} from "quickjs-emscripten-core";
import { readQuickJsWasm } from "#policy-runtimes";
import { messageOf } from "../../core/error.ts";
import { isRecord } from "../../core/values.ts";
import { PolicyFault } from "../policy-fault.ts";

const MEMORY_MIB = 128;
const PAGES_PER_MIB = 16;
/** More would let a script overflow the host's stack before its own. */
const STACK_BYTES = 64 * 1024;
/** QuickJS asks whether to go on once in this many operations: loop turns, branches and calls. */
const OPERATIONS_PER_CHECK = 10_000;
/** About what a promise's callback costs. */
const OPERATIONS_PER_JOB = 200;
const MOST_OPERATIONS = 30_000_000;
const OPERATIONS_PER_STEP = 2_000_000;
const LONGEST_MESSAGE = 1000;

let compiled: WebAssembly.Module | undefined;

/** QuickJS with a memory that cannot grow, since its own limit does not hold. */
export async function createEngine(): Promise<QuickJSWASMModule> {
  compiled ??= await WebAssembly.compile(await readQuickJsWasm());
  const pages = MEMORY_MIB * PAGES_PER_MIB;
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const emscriptenModule = { wasmMemory, printErr: (): void => {} };
  return newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmModule: compiled, emscriptenModule }));
}

/** One JavaScript world, with a budget of operations that runs out at the same point on any machine. */
export class Sandbox {
  readonly vm: QuickJSContext;
  private operations = MOST_OPERATIONS;
  private readonly files: readonly string[];

  /** `files` are those that messages may name, the entry first. */
  constructor(engine: QuickJSWASMModule, files: readonly string[]) {
    this.files = files;
    this.vm = engine.newContext();
    this.vm.runtime.setMaxStackSize(STACK_BYTES);
    this.vm.runtime.setInterruptHandler(() => {
      this.operations -= OPERATIONS_PER_CHECK;
      return this.operations < 0;
    });
  }

  refill(steps: number): void {
    this.operations = Math.min(MOST_OPERATIONS, this.operations + steps * OPERATIONS_PER_STEP);
  }

  /** The value of a call, once any promise has settled. After it throws, the engine must not be used again. */
  settle(result: VmCallResult<QuickJSHandle>): QuickJSHandle {
    if (result.error) throw this.faultOf(result.error);
    const { runtime } = this.vm;
    while (this.operations >= 0 && runtime.hasPendingJob()) {
      runtime.executePendingJobs(1).dispose();
      this.operations -= OPERATIONS_PER_JOB;
    }
    const state = this.vm.getPromiseState(result.value);
    if (state.type === "rejected") throw this.faultOf(state.error);
    if (state.type === "pending" || this.operations < 0) throw this.fault("It waits for a promise that never settles.");
    if (!state.notAPromise) result.value.dispose();
    return state.value;
  }

  /** For what the engine itself throws, such as an overflow of the host's stack. */
  crash(error: unknown): PolicyFault {
    return error instanceof PolicyFault ? error : this.fault(messageOf(error));
  }

  private faultOf(handle: QuickJSHandle): PolicyFault {
    const spent = this.operations < 0;
    const thrown: unknown = this.vm.dump(handle);
    // With no memory left for an error, QuickJS throws null, and nothing can be turned into text.
    if (!spent && (thrown === null || thrown === "")) return this.fault("out of memory");
    if (!isRecord(thrown) || typeof thrown.message !== "string")
      return this.fault(`It threw ${JSON.stringify(thrown)}.`);
    return this.fault(`${thrown.name ?? "Error"}: ${thrown.message}`, String(thrown.stack).slice(0, 10_000));
  }

  private fault(cause: string, stack = ""): PolicyFault {
    const places = stack.split("\n").map((frame) => /^\s*at (?:[^(]*\()?(.+?):(\d+)(?::\d+)?\)?$/.exec(frame));
    const own = places.find((place) => place && this.files.includes(place[1]));
    const place = own ? `${own[1]}:${own[2]}` : this.files[0];
    if (this.operations < 0) {
      const limit = `${MOST_OPERATIONS / 1e6} million operations at once, or ${OPERATIONS_PER_STEP / 1e6} million a step`;
      return new PolicyFault({
        code: "policy-timeout",
        message: `${place}: The script used over ${limit}. Does a loop never end?`,
      });
    }
    if (/^(InternalError: )?(out of memory|string too long)/.test(cause))
      return new PolicyFault({
        code: "policy-memory",
        message: `${place}: The script used over ${MEMORY_MIB} MiB of memory.`,
      });
    return new PolicyFault({ code: "policy-error", message: `${place}: ${cause.slice(0, LONGEST_MESSAGE)}` });
  }
}
