// Making vectors, and taking elements out of them.
import { hull } from "./interval.ts";
import { ExpressionFault, type Syntax, type Word } from "./syntax.ts";
import { describeValue, type Operation } from "./value.ts";

/** A vector among the items gives all its elements. */
export const LIST: Operation = {
  takes: { "item…": "numbers" },
  compile: (_, ...items) => ({ parts: items.flatMap(({ parts }) => parts) }),
  bounds: (...items) => hull(items),
};

const COMPONENTS: Record<number, string> = { 2: "xy", 3: "xyz", 4: "wxyz" };

export function components(word: Word): Operation {
  return {
    takes: { vector: "numbers" },
    compile(_, value) {
      const letters = COMPONENTS[value.parts.length] ?? "";
      const places = [...word.text].map((letter) => letters.indexOf(letter));
      if (!places.includes(-1)) return { parts: places.map((place) => value.parts[place]) };
      const hint = letters
        ? ` It has ${[...letters].join(", ")}.`
        : value.parts.length > 1
          ? " Take an element with [0]."
          : "";
      throw new ExpressionFault("unknown-name", `There is no "${word.text}" in ${describeValue(value)}.${hint}`, word);
    },
    bounds: (all) => all,
  };
}

/** As in Python, but a bound beyond the ends is a fault. */
export function elements({ word, start = 0, end, isSlice }: Extract<Syntax, { kind: "elements" }>): Operation {
  return {
    takes: { vector: "numbers" },
    compile(_, value) {
      const { length } = value.parts;
      const counted = (place: number): number => (place < 0 ? place + length : place);
      const from = counted(start);
      const to = isSlice ? counted(end ?? length) : from + 1;
      if (from >= 0 && from < to && to <= length) return { parts: value.parts.slice(from, to) };
      const message = `[${word.text}] ${from < to || !isSlice ? "goes beyond" : "takes nothing from"} ${describeValue(value)}. Elements count from 0.`;
      throw new ExpressionFault("out-of-range", message, word);
    },
    bounds: (all) => all,
  };
}
