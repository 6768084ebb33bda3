import { PolicyFault } from "./policy-fault.ts";

export const LONGEST_CHUNK = 10_000;

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

function describe(value: unknown): string {
  if (isList(value)) return "a list";
  if (typeof value === "string") return "text";
  if (typeof value === "number" || value === null || value === undefined) return String(value);
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

export function badAction(returned: string): PolicyFault {
  return new PolicyFault({ code: "bad-action", message: `The policy returned ${returned}.` });
}

function toAction(row: unknown, width: number): Float64Array {
  if (!isList(row)) throw badAction(`${describe(row)} in place of an action, which is a list of ${width} numbers`);
  if (row.length !== width) throw badAction(`an action of ${row.length} numbers, but the benchmark takes ${width}`);
  const action = new Float64Array(width);
  for (let i = 0; i < width; i++) {
    const value = row[i];
    if (!Number.isFinite(value)) throw badAction(`${describe(value)} at index ${i} of an action, not a finite number`);
    action[i] = value as number;
  }
  return action;
}

/** A policy's answer as a chunk of at least one action, copied and checked. Nothing is coerced. */
export function toActions(output: unknown, width: number): Float64Array[] {
  if (!isList(output) || !isList(output[0])) return [toAction(output, width)];
  if (output.length > LONGEST_CHUNK) throw badAction(`a chunk of over ${LONGEST_CHUNK} actions`);
  return Array.from(output, (row) => toAction(row, width));
}
