// An expression compiles to a flat list of operations on single numbers. A vector is only a list of registers, so a
// step makes no array, and what no result needs is never read or computed.
import type { Span } from "../../document/text.ts";
import type { Stage } from "../../env/stage.ts";
import { ExpressionFault } from "./syntax.ts";

const MOST_OPERATIONS = 20_000;

/** The place of one number. */
export type Register = number;
/** Gives an array of the present state. It is asked at each run, which takes the forward pass far enough. */
export type Source = (stage: Stage) => ArrayLike<number>;
type Portable = (a: number, b: number) => number;

const ADD = 0;
const SUBTRACT = 1;
const MULTIPLY = 2;
const DIVIDE = 3;
const MIN = 4;
const MAX = 5;
const ROOT = 6;
const ABOVE = 7;
const SELECT = 8;
const LEAST = 9;
const CALL = 10;
// biome-ignore format: One line for the one list.
const CODES = { add: ADD, subtract: SUBTRACT, multiply: MULTIPLY, divide: DIVIDE, min: MIN, max: MAX, root: ROOT, above: ABOVE, select: SELECT, least: LEAST };
/** An instruction is its code, its result's register and three operands. */
const WIDTH = 5;

type Entry = { at: Span } & (
  | { constant: number }
  | { source: Source; index: number }
  | { code: number; operands: Register[]; portable?: Portable }
);

export interface Program {
  /** The results, in one array that the next run overwrites. One that has no finite value is NaN. */
  run(): Float64Array;
  /** After a run: the part of the text at which the first result that is NaN became so. */
  blame(): Span;
}

/** Whatever is not finite becomes NaN, and stays so: an infinity could turn back into a plausible number. */
function execute(code: Int32Array, portables: readonly Portable[], registers: Float64Array): void {
  for (let at = 0; at < code.length; at += WIDTH) {
    const a = registers[code[at + 2]];
    const b = registers[code[at + 3]];
    let result: number;
    // biome-ignore format: A line for each operation.
    switch (code[at]) {
      case MULTIPLY: result = a * b; break;
      case ADD: result = a + b; break;
      case SUBTRACT: result = a - b; break;
      case DIVIDE: result = a / b; break;
      case MIN: result = Math.min(a, b); break;
      case MAX: result = Math.max(a, b); break;
      case ROOT: result = Math.sqrt(a); break;
      case ABOVE: result = a > b ? 1 : a <= b ? 0 : Number.NaN; break;
      case SELECT: result = a === 1 ? b : a === 0 ? registers[code[at + 4]] : Number.NaN; break;
      case LEAST: result = Number.isNaN(b) ? a : Math.min(a, b); break;
      default: result = Number.isNaN(a) || Number.isNaN(b) ? Number.NaN : portables[code[at + 4]](a, b);
    }
    registers[code[at + 1]] = Number.isFinite(result) ? result : Number.NaN;
  }
}

export class Tape {
  /** The part of the text that is being compiled. */
  at: Span = { from: 0, to: 0 };
  readonly #entries: Entry[] = [];
  readonly #known = new Map<unknown, Map<string, Register>>();
  #operations = 0;

  constant(constant: number): Register {
    return this.#add("constant", String(constant), { at: this.at, constant });
  }

  load(source: Source, start: number, count: number): Register[] {
    return Array.from({ length: count }, (_, place) =>
      this.#add(source, String(start + place), { at: this.at, source, index: start + place }),
    );
  }

  /**
   * `above` is 1 or 0. `select` takes its second or third operand as the first is 1 or 0, and `least` is `min`. Those
   * two alone pass over a NaN: in the operand that is not taken, and in the second.
   */
  apply(operation: keyof typeof CODES, ...operands: Register[]): Register {
    return this.#add(operation, operands.join(), { at: this.at, code: CODES[operation], operands });
  }

  /** `portable` must give the same bits in every JavaScript engine. */
  call(portable: Portable, ...operands: Register[]): Register {
    return this.#add(portable, operands.join(), { at: this.at, code: CALL, operands, portable });
  }

  program(results: readonly Register[], stage: Stage): Program {
    const entries = this.#entries;
    const needed = new Set(results);
    for (const register of needed) for (const operand of this.#operandsOf(register)) needed.add(operand);

    const registers = new Float64Array(entries.length);
    const instructions: number[] = [];
    const portables: Portable[] = [];
    const copies = new Map<Source, number[]>();
    for (const [register, entry] of entries.entries()) {
      if (!needed.has(register)) continue;
      if ("constant" in entry) registers[register] = entry.constant;
      else if ("source" in entry) {
        if (!copies.has(entry.source)) copies.set(entry.source, []);
        copies.get(entry.source)?.push(register, entry.index);
      } else {
        const [a, b = a, c = a] = entry.operands;
        instructions.push(entry.code, register, a, b, entry.portable ? portables.push(entry.portable) - 1 : c);
      }
    }
    const code = Int32Array.from(instructions);
    const loads = [...copies].map(([source, pairs]) => ({ source, pairs: Int32Array.from(pairs) }));
    const values = new Float64Array(results.length);
    const firstNaN = (among: readonly Register[]): Register | undefined =>
      among.find((one) => Number.isNaN(registers[one]));
    return {
      run() {
        for (let load = 0; load < loads.length; load++) {
          const { source, pairs } = loads[load];
          const array = source(stage);
          for (let at = 0; at < pairs.length; at += 2) registers[pairs[at]] = array[pairs[at + 1]];
        }
        execute(code, portables, registers);
        for (let at = 0; at < values.length; at++) values[at] = registers[results[at]];
        return values;
      },
      blame: () => {
        let culprit = results[0];
        for (let next = firstNaN(results); next !== undefined; next = firstNaN(this.#operandsOf(culprit, registers)))
          culprit = next;
        return entries[culprit].at;
      },
    };
  }

  /** With `registers`, leaves out the operand that a `select` did not take. */
  #operandsOf(register: Register, registers?: Float64Array): Register[] {
    const entry = this.#entries[register];
    if (!("code" in entry)) return [];
    const [test, passed, failed] = entry.operands;
    return registers && entry.code === SELECT ? [test, registers[test] === 1 ? passed : failed] : entry.operands;
  }

  /** What is written twice is computed once. */
  #add(kind: unknown, key: string, entry: Entry): Register {
    if (++this.#operations > MOST_OPERATIONS) {
      const message = `The expression takes more than ${MOST_OPERATIONS} operations on single numbers, which is the limit.`;
      throw new ExpressionFault("too-large", message);
    }
    const known = this.#known.get(kind) ?? new Map<string, Register>();
    this.#known.set(kind, known);
    if (!known.has(key)) known.set(key, this.#entries.push(entry) - 1);
    return known.get(key) as Register;
  }
}
