import { expect, test } from "vitest";
import { withLineEndsOf } from "./line-ends.ts";

const MIXED = "a\nb\r\nc\rd\r\ne\n";

test.each([
  ["a key in one line", "a b cx d e ", "a\nb\r\ncx\rd\r\ne\n"],
  ["a key in lines far apart", "ax b c d ex ", "ax\nb\r\nc\rd\r\nex\n"],
  ["a line that is split", "a b c x d e ", "a\nb\r\nc\rx\r\nd\r\ne\n"],
  ["a new first line", "x a b c d e ", "x\r\na\nb\r\nc\rd\r\ne\n"],
  ["a line that is deleted", "a c d e ", "a\nc\rd\r\ne\n"],
  ["a new last line", "a b c d e x ", "a\nb\r\nc\rd\r\ne\nx\r\n"],
  ["all lines deleted", "", ""],
])("the other lines keep their mixed endings after %s", (_, lines, saved) => {
  expect(withLineEndsOf(MIXED, lines.replaceAll(" ", "\r\n"))).toBe(saved);
});
