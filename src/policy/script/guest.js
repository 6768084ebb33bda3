// Runs inside QuickJS before the policy does: takes away the clock and the global generator, and carries numbers
// across as buffers. The host trusts nothing that comes back, since a policy can change any built-in.

/**
 * @param {string} setup JSON of the episode's context, the observation's terms and the longest chunk.
 * @param {() => number} random
 * @param {(line: string) => void} log
 * @param {(term: number, step: number) => ArrayBuffer} read
 */
export function install(setup, random, log, read) {
  let { episode, instruction, actionSpace, terms, longestChunk } = JSON.parse(setup);
  const observationSpaces = terms.map((/** @type {{space: object}} */ term) => term.space);
  // JSON has no infinity.
  actionSpace.low = actionSpace.low.map((/** @type {number | null} */ bound) => bound ?? -Infinity);
  actionSpace.high = actionSpace.high.map((/** @type {number | null} */ bound) => bound ?? Infinity);

  /** @param {unknown} value @returns {value is ArrayLike<unknown>} */
  const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

  /** @param {unknown} value @returns {string} */
  function show(value) {
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
    try {
      return JSON.stringify(value, (_, part) => (isList(part) ? Array.from(part) : part));
    } catch {
      return String(value);
    }
  }

  /** @param {unknown[]} values @returns {void} */
  const print = (...values) => log(values.map(show).join(" ").slice(0, 2000));

  /** @param {unknown} row @returns {string | undefined} */
  function misfit(row) {
    const width = actionSpace.low.length;
    if (!isList(row)) return `${show(row).slice(0, 60)} in place of an action, which is a list of ${width} numbers`;
    if (row.length !== width) return `an action of ${row.length} numbers, but the benchmark takes ${width}`;
    for (let i = 0; i < width; i++) {
      if (typeof row[i] !== "number")
        return `a value of type ${typeof row[i]} at index ${i} of an action, not a number`;
    }
    return undefined;
  }

  /** @param {unknown} output @returns {ArrayBuffer | string} The chunk's numbers, or what was returned instead. */
  function pack(output) {
    const rows = isList(output) && isList(output[0]) ? output : [output];
    if (rows.length > longestChunk) return `a chunk of over ${longestChunk} actions`;
    const numbers = new Float64Array(rows.length * actionSpace.low.length);
    for (let i = 0; i < rows.length; i++) {
      const problem = misfit(rows[i]);
      if (problem) return problem;
      numbers.set(/** @type {number[]} */ (rows[i]), i * actionSpace.low.length);
    }
    return numbers.buffer;
  }

  /** @param {number} index @param {number} step @returns {PropertyDescriptor} A term that crosses by itself. */
  function termAt(index, step) {
    const load = () => new (Reflect.get(globalThis, terms[index].array))(read(index, step));
    let values = terms[index].costly ? undefined : load();
    return { enumerable: true, configurable: true, get: () => (values ??= load()), set: (given) => (values = given) };
  }

  function StoppedClock() {
    throw new Error("A policy has no clock. Count time with context.step.");
  }
  Math.random = random;
  Object.assign(globalThis, {
    Date: Object.assign(StoppedClock, { now: StoppedClock }),
    performance: { now: StoppedClock },
    console: new Proxy({}, { get: () => print }),
  });

  /** @typedef {{act: (observation: object, context: object) => unknown, reset?: (context: object) => unknown}} Script */
  /** @type {Script} */
  let script;
  /** @param {number} step @returns {object} */
  const contextAt = (step) => ({ episode, step, instruction, observationSpaces, actionSpace, random });

  return {
    /** @param {Script & {default?: Script}} module @returns {string} The type of its `act`. */
    adopt(module) {
      script = "act" in /** @type {object} */ (module) ? module : (module.default ?? module);
      return typeof script.act;
    },
    /** @returns {unknown} */
    reset: () => script.reset?.(contextAt(0)),
    /** @param {ArrayBuffer} buffer @param {number} step @param {string} [newInstruction] @returns {unknown} */
    act(buffer, step, newInstruction) {
      instruction = newInstruction ?? instruction;
      /** @type {Record<string, unknown>} */
      const observation = {};
      for (let i = 0; i < terms.length; i++) {
        const { place, space } = terms[i];
        if (place) observation[space.name] = new Float64Array(buffer, place.offset * 8, place.length);
        else Object.defineProperty(observation, space.name, termAt(i, step));
      }
      const output = script.act(observation, contextAt(step));
      return output instanceof Promise ? output.then(pack) : pack(output);
    },
  };
}
