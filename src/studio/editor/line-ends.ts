const LINE_END = /\r\n?|\n/g;

/**
 * The editor gives all lines one ending, while a CSV file may end its rows in CR LF and break a cell with LF. This gives
 * the lines of `edited` the endings that they had `before`. Only where lines came or went do they keep the editor's.
 */
export function withLineEndsOf(before: string, edited: string): string {
  const oldEnds: string[] = before.match(LINE_END) ?? [];
  if (new Set(oldEnds).size < 2) return edited;
  const [old, fresh] = [before, edited].map((text) => text.split(LINE_END));
  const added = fresh.length - old.length;
  const most = Math.min(old.length, fresh.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && (added === 0 || old[head] === fresh[head])) head++;
  // The ending before an unchanged last line, and so on upwards.
  while (tail < most - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  let line = -1;
  return edited.replace(LINE_END, (own) => {
    if (++line < head) return oldEnds[line];
    return line < fresh.length - 1 - tail ? own : oldEnds[line - added];
  });
}
