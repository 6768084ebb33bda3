import { isScalar, type Pair, type ParsedNode } from "yaml";
import type { Fault } from "../fault.ts";
import type { Span } from "../text.ts";

const WHOLE_PART = /^[-+]?\d+$/;
const FRACTION = /^\d+(e[-+]?\d+)?$/i;
export const NUMBER_WITH_COMMA = /^[-+]?\d+(\.\d{3})*(,\d+)+(\.\d+)?(e[-+]?\d+)?$/i;

export function decimalCommaFault(written: string, span: Span, advice = ""): Fault {
  const fault = { ...span, code: "decimal-comma", guessed: span };
  const suggestion = written.replace(",", ".");
  if (Number.isNaN(Number(suggestion)) || /^[-+]?[1-9]\d{0,2},\d{3}$/.test(written)) {
    const cause = `${written} has a decimal comma or a thousands separator.`;
    return { ...fault, message: `${cause} Write decimals with a point, and thousands with no separator${advice}.` };
  }
  return { ...fault, suggestion, message: `${written} has a decimal comma. Write ${suggestion}${advice}.` };
}

function plainText(node: unknown): string {
  return isScalar(node) && node.type === "PLAIN" ? (node.source ?? "") : "";
}

/** Whether only a comma stands between two nodes. */
function areTight(left: ParsedNode, right: ParsedNode): boolean {
  return left.range[1] + 1 === right.range[0];
}

function areHalves(left: ParsedNode, right: ParsedNode): boolean {
  return areTight(left, right) && WHOLE_PART.test(plainText(left)) && FRACTION.test(plainText(right));
}

/** YAML reads `{low: 0,5}` as `low: 0` and a key `5`. Gives that key, where `next` is one. */
export function fractionKey(
  value: ParsedNode | null,
  next: Pair<ParsedNode, ParsedNode | null> | undefined,
): ParsedNode | undefined {
  return value && next?.value === null && areHalves(value, next.key) ? next.key : undefined;
}

/**
 * YAML reads `[slide, 0,15]` as three items. Gives the index of each item that seems to be the first half of a number,
 * and whether nothing else can be meant. A list whose commas are all alike, as in `[0,0,1]`, is taken as written.
 */
export function splitNumbers(items: readonly ParsedNode[], text: string): { firsts: Set<number>; certain: boolean } {
  const tight = (index: number): boolean =>
    index >= 0 && index + 1 < items.length && areTight(items[index], items[index + 1]);
  const halves = [...items.keys()].filter((index) => tight(index) && areHalves(items[index], items[index + 1]));
  // Nobody writes the whole numbers -0 or 05.
  const telling = halves.filter(
    (index) => plainText(items[index]) === "-0" || /^0\d/.test(plainText(items[index + 1])),
  );
  const spaced = items.some(
    (item, index) => index > 0 && text.slice(items[index - 1].range[1], item.range[0]) === ", ",
  );
  const pairs = spaced ? halves.filter((index) => !tight(index - 1) && !tight(index + 1)) : [];
  const named = items.some((item) => isScalar(item) && typeof item.value === "string");
  return {
    firsts: new Set([...telling, ...pairs]),
    certain: telling.length > 0 || named || pairs.length * 2 === items.length,
  };
}
