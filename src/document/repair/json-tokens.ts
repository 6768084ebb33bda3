import type { Span } from "../text.ts";

/** Text in double, single or curly quotes, a comment, punctuation, or any other run of characters. */
const TOKEN =
  /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*(?<closed>")?|'[^'\r\n]*'|[“”„][^“”„\r\n]*[“”]|(?:\/\/|#).*|\/\*[\s\S]*?(?:\*\/|$)|[{}[\]:,]|[^ \t\r\n{}[\]:,"]+/g;

export interface Token extends Span {
  text: string;
  /** The indentation of its line. */
  indent: number;
  startsLine: boolean;
  unclosed: boolean;
}

/** The tokens of a text that was meant to be JSON. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const pattern = new RegExp(TOKEN);
  let indent = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const unclosed = match[0][0] === '"' && !match.groups?.closed;
    let to = pattern.lastIndex;
    // The brackets and comma that end the line were there before the text was begun.
    while (unclosed && " ,]}".includes(text[to - 1])) pattern.lastIndex = --to;
    const gap = text.slice(tokens.at(-1)?.to ?? 0, match.index);
    const startsLine = gap.includes("\n");
    if (startsLine) indent = gap.length - gap.lastIndexOf("\n") - 1;
    tokens.push({ from: match.index, to, text: text.slice(match.index, to), indent, startsLine, unclosed });
  }
  return tokens;
}
