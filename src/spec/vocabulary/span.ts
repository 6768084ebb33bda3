// A number that is either given, or drawn evenly from `[low, high]`.

import type { Rng } from "../../math/rng.ts";
import type { ArgumentFault, NumberDomain, ValueType } from "./declaration.ts";
import { either, list, number } from "./value-type.ts";

export type Span = number | number[];

export function span(unit: string, desc: string, domain: NumberDomain = {}): ValueType<Span> {
  const end = number(unit, `${desc} With [low, high], it is drawn each time.`, domain);
  return either(end, list(end, end.desc, { length: 2 }));
}

export function drawSpan(span: Span, rng: Rng): number {
  return typeof span === "number" ? span : rng.uniform(span[0], span[1]);
}

export function reversedSpan(spans: Record<string, Span | undefined>): ArgumentFault | undefined {
  const [key] = Object.entries(spans).find(([, span]) => Array.isArray(span) && span[0] > span[1]) ?? [];
  return key === undefined ? undefined : { code: "bad-range", path: [key], message: "The range is reversed." };
}
