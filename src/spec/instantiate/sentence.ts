import type { Stage } from "../../env/stage.ts";
import type { Parameters } from "../bind/context.ts";
import { interpolate, MENTION } from "../bind/parameter.ts";
import { partOf } from "../bind/variable.ts";
import { presentValue } from "../bind/varying.ts";
import type { Variable, VariableValue } from "../vocabulary/variables.ts";

/** Plain text, or a variable with the place of the part of it that is meant. */
export type Phrase = string | { variable: Variable; part: number };

const SIGNIFICANT_DIGITS = 3;
const MENTION_WITH_PART = new RegExp(`${MENTION.source}(?:\\.([wxyz])(?![\\p{L}\\p{N}_]))?`, "gu");

/** Splits the instruction as it is written. A parameter's value stays text, so no task can make it tell a variable. */
export function readSentence(text: string, variables: ReadonlyMap<string, Variable>, parameters: Parameters): Phrase[] {
  const phrases: Phrase[] = [];
  let end = 0;
  for (const { 0: whole, 1: name, 2: letter = "", index } of text.matchAll(MENTION_WITH_PART)) {
    const variable = variables.get(name);
    if (!variable) continue;
    const part = partOf(variable, letter);
    phrases.push(interpolate(text.slice(end, index), parameters), { variable, part });
    end = index + (part < 0 ? name.length + 1 : whole.length);
  }
  return [...phrases, interpolate(text.slice(end), parameters)];
}

function say(value: VariableValue, isExact: boolean): string {
  if (Array.isArray(value)) return `(${value.map((part) => say(part, isExact)).join(", ")})`;
  return String(typeof value === "string" || isExact ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS)));
}

/** With the variables' present values. */
export function speak(phrases: readonly Phrase[], stage: Stage, optionOf: (name: string) => number): string {
  const said = phrases.map((phrase) => {
    if (typeof phrase === "string") return phrase;
    const { variable, part } = phrase;
    const value = presentValue(variable, stage);
    if (part >= 0) return say((value as number[])[part], !!variable.options);
    return variable.labels?.[optionOf(variable.name)] ?? say(value, !!variable.options);
  });
  return said.join("");
}
