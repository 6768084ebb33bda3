/** A string in double quotes, a list with nothing nested in it, or a word; and the braces that close after it. */
const VALUE = /(?:"[^"]*"|\[[^[\]{}]*\]|\S)+(?: [}\]]\S*)*/g;
const PAIR = new RegExp(String.raw`(?:\S+: )?${VALUE.source}`, "g");
/** A comment, or a value with what leads up to it (dashes, braces, keys and anchors). */
const ENTRY = new RegExp(String.raw`#.*|(?:(?:-|[[{]+|&\S+|\S+:) )*${VALUE.source}`, "g");

/**
 * Fills the spaces at which a line should not wrap, and keeps its length. An entry such as `- { low: [0.4, -0.2, 0] }`
 * stays on one row if it fits in `room` characters; failing that, its key and value do, or its value.
 */
export function keepTogether(line: string, room: number, units = [ENTRY, PAIR, VALUE]): string {
  const [unit, ...smaller] = units;
  if (!unit) return line;
  return line.replace(unit, (text) => {
    if (text.startsWith("#")) return text;
    return text.length < room ? text.replaceAll(" ", "_") : keepTogether(text, room, smaller);
  });
}
