import type { Span } from "./text.ts";

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|[\s\S])/y;
/** Spaces and line breaks, plain or escaped, which a scalar may fold, drop or keep. */
const BLANK = { plain: /\s*/y, escaping: /(?:\s|\\[\snrtfv_LP]|\\u00(?:0[9ad]|[2a]0))*/y };

/**
 * Where a part of a text value is written. `written` is the whole scalar, in any of YAML's styles, and the result counts
 * from its start. Nothing where the two cannot be matched, as with an alias.
 */
export function spanInScalar(written: string, value: string, { from, to }: Span): Span | undefined {
  const [style] = written;
  const blank = style === '"' ? BLANK.escaping : BLANK.plain;
  let next = /[|>]/.test(style) ? written.indexOf("\n") : Number(/["']/.test(style));
  let span: Span | undefined;
  for (let at = 0; at < to && next >= 0; at++) {
    if (/\s/.test(value[at])) continue;
    blank.lastIndex = next;
    const start = next + (blank.exec(written)?.[0].length ?? 0);
    ESCAPE.lastIndex = start;
    const escaped = style === '"' ? ESCAPE.exec(written)?.[0] : undefined;
    if (!escaped && written[start] !== value[at]) return undefined;
    next = start + (escaped?.length ?? (style === "'" && value[at] === "'" ? 2 : 1));
    if (at >= from) span = { from: span?.from ?? start, to: next };
  }
  return span;
}
