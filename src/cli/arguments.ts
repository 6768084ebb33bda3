import { InvalidArgumentError } from "commander";
import { messageOf } from "../core/error.ts";
import { isRecord } from "../core/values.ts";

/** A parser for a flag that takes a whole number. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

/** A parser for a flag that may be given again. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function jsonObject(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`Expected JSON, such as '{"key": "value"}': ${messageOf(error)}.`);
  }
  if (!isRecord(value)) throw new InvalidArgumentError(`Expected a JSON object, such as '{"key": "value"}'.`);
  return value;
}
