import { type QuickJSHandle, type QuickJSWASMModule, Scope } from "quickjs-emscripten-core";
import { DTYPES } from "../../core/array.ts";
import type { Space } from "../../core/space.ts";
import type { Observation } from "../../env/env.ts";
import type { PolicyContext } from "../../env/policy.ts";
import { importCandidates } from "../../files/script-imports.ts";
import { badAction, LONGEST_CHUNK } from "../actions.ts";
import type { PolicyLog } from "../loaded-policy.ts";
import { flatten, type ObservationLayout, rowsOf } from "../observation-layout.ts";
import guestSource from "./guest.js?raw";
import { Sandbox } from "./sandbox.ts";

export interface Script {
  entry: string;
  /** JavaScript, by path. */
  modules: ReadonlyMap<string, string>;
  observationSpaces: readonly Space[];
  /** The terms that cross in one buffer of doubles. The guest asks for each of the others. */
  layout: ObservationLayout;
  log?: PolicyLog;
}

const MOST_LINES = 1000;

/** A script's life for one episode. Whatever the script does wrong is thrown as a `PolicyFault`. */
export class ScriptEpisode {
  private readonly script: Script;
  private readonly sandbox: Sandbox;
  private readonly handles = new Scope();
  private readonly guest: Record<"adopt" | "reset" | "act", QuickJSHandle>;
  private lastStep = 0;
  private instruction: string;
  private observation: Observation = {};
  /** Of the benchmark, in computing a costly term. The script is not to blame for it. */
  private readFailure: unknown;

  constructor(engine: QuickJSWASMModule, script: Script, context: PolicyContext) {
    this.script = script;
    this.instruction = context.instruction;
    this.sandbox = new Sandbox(engine, [script.entry, ...script.modules.keys()]);
    this.guest = this.installGuest(context);
    this.sandbox.vm.runtime.setModuleLoader(
      (path) => script.modules.get(path) ?? { error: new Error(path) },
      // The loader is given no importer and the normalizer may not fail, so a miss travels as its own message.
      (from, specifier) =>
        importCandidates(from, specifier).find((path) => script.modules.has(path)) ??
        `Cannot import "${specifier}" in ${from}. A policy imports only its own files, by relative paths.`,
    );
  }

  /** Runs the top level of its modules, and says whether they export `act`. */
  load(): boolean {
    const { vm } = this.sandbox;
    const { entry, modules } = this.script;
    return this.guarded((scope) => {
      const exports = scope.manage(
        this.sandbox.settle(vm.evalCode(modules.get(entry) ?? "", entry, { type: "module" })),
      );
      return vm.getString(scope.manage(this.call(this.guest.adopt, exports))) === "function";
    });
  }

  reset(): void {
    this.guarded(() => this.call(this.guest.reset).dispose());
  }

  act(observation: Observation, { step, instruction, actionSpace }: PolicyContext): Float64Array[] {
    const { vm } = this.sandbox;
    this.sandbox.refill(step - this.lastStep);
    this.lastStep = step;
    this.observation = observation;
    return this.guarded((scope) => {
      const buffer = scope.manage(vm.newArrayBuffer(flatten(observation, this.script.layout).buffer));
      const news = instruction === this.instruction ? vm.undefined : scope.manage(vm.newString(instruction));
      this.instruction = instruction;
      const packed = scope.manage(this.call(this.guest.act, buffer, scope.manage(vm.newNumber(step)), news));
      if (vm.typeof(packed) === "string") throw badAction(vm.getString(packed).slice(0, 200));
      const width = actionSpace.low.length;
      const numbers = new Float64Array(scope.manage(vm.getArrayBuffer(packed)).value.slice().buffer);
      return rowsOf(numbers, Math.min(Math.floor(numbers.length / width), LONGEST_CHUNK));
    });
  }

  /** Throws where the engine is left unfit for another episode. */
  dispose(): void {
    this.handles.dispose();
    this.sandbox.vm.dispose();
  }

  private installGuest({ episode, instruction, actionSpace, random }: PolicyContext): ScriptEpisode["guest"] {
    const { vm } = this.sandbox;
    const keep = (handle: QuickJSHandle): QuickJSHandle => this.handles.manage(handle);
    const terms = this.script.observationSpaces.map(({ name, dtype, shape, costly }) => {
      const place = this.script.layout.terms.find((term) => term.name === name);
      return { space: { name, dtype, shape }, array: DTYPES[dtype].array.name, costly, place };
    });
    const setup = { episode, instruction, actionSpace, terms, longestChunk: LONGEST_CHUNK };
    let lines = 0;
    const print = (line: QuickJSHandle): void => {
      if (lines < MOST_LINES) this.script.log?.(vm.getString(line).slice(0, 2000));
      if (lines++ === MOST_LINES) this.script.log?.(`(only the first ${MOST_LINES} lines of an episode are shown)`);
    };
    const exports = keep(this.sandbox.settle(vm.evalCode(guestSource, "<guest>", { type: "module" })));
    const guest = keep(
      this.call(
        keep(vm.getProp(exports, "install")),
        keep(vm.newString(JSON.stringify(setup))),
        keep(vm.newFunction("random", () => vm.newNumber(random()))),
        keep(vm.newFunction("log", print)),
        keep(vm.newFunction("read", (term, step) => this.read(vm.getNumber(term), vm.getNumber(step)))),
      ),
    );
    const method = (name: string): QuickJSHandle => keep(vm.getProp(guest, name));
    return { adopt: method("adopt"), reset: method("reset"), act: method("act") };
  }

  private read(term: number, step: number): QuickJSHandle {
    const { name, dtype } = this.script.observationSpaces[term];
    if (step !== this.lastStep) throw new Error(`The term "${name}" must be read in the call of act that got it.`);
    let values: ArrayLike<number> = [];
    try {
      values = this.observation[name];
    } catch (error) {
      this.readFailure = error;
    }
    return this.sandbox.vm.newArrayBuffer(new DTYPES[dtype].array(values).buffer);
  }

  private call(callee: QuickJSHandle, ...values: QuickJSHandle[]): QuickJSHandle {
    const { vm } = this.sandbox;
    return this.sandbox.settle(vm.callFunction(callee, vm.undefined, values));
  }

  private guarded<T>(work: (scope: Scope) => T): T {
    try {
      const result = Scope.withScope(work);
      if (!this.readFailure) return result;
    } catch (error) {
      if (!this.readFailure) throw this.sandbox.crash(error);
    }
    throw this.readFailure;
  }
}
