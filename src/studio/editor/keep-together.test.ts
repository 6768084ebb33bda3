import { expect, test } from "vitest";
import { keepTogether } from "./keep-together.ts";

/** The runs of text that a row may not end within. */
const pieces = (line: string, room = 50) => keepTogether(line, room).replaceAll(" ", "|").replaceAll("_", " ");

test.each([
  ["- at: { type: ball, low: [0.62, -0.12, 0], high: 0 }", "- at: { type: ball,|low: [0.62, -0.12, 0],|high: 0 }"],
  ['a: { b: 1, desc: "How far, in m" }', 'a: { b: 1,|desc: "How far, in m" }'],
  [
    "{ not: { any: [{ held: [a] }, *top] } }, c: &c { d: 1 }",
    "{ not: { any: [{ held: [a] },|*top] } },|c: &c { d: 1 }",
  ],
  ['<geom size=".1 .2 .3" rgba="1 0 0 1"/>', '<geom|size=".1 .2 .3"|rgba="1 0 0 1"/>'],
  ["a: 1 # Prose: [as it is]", "a: 1|#|Prose:|[as|it|is]"],
])("%s wraps only between its entries", (line, expected) => {
  expect(pieces(line)).toBe(expected);
});

test("what is too long for a row gives way, from the outside in", () => {
  expect(pieces("- { position: [1, 2, 3] }", 22)).toBe("-|{|position: [1, 2, 3] }");
  expect(pieces("position: [1, 2, 3]", 12)).toBe("position:|[1, 2, 3]");
  expect(pieces("position: [1, 2, 3]", 6)).toBe("position:|[1,|2,|3]");
});
