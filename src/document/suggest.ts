import { distance } from "fastest-levenshtein";

const LONGEST_WORD = 200;
const MOST_LISTED = 12;

/** The candidate that `word` most likely misspells, if any is near enough. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let best: string | undefined;
  let fewestEdits = Math.min(word.length, Math.max(2, Math.floor(word.length / 3)) + 1);
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= fewestEdits) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < fewestEdits) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}

export function listSome(items: readonly string[]): string {
  const rest = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The message and suggestion for a word that is not among `known`; `what` is its kind, such as "joint". */
export function unknownWord(
  what: string,
  word: string,
  known: readonly string[],
): { message: string; suggestion?: string } {
  const suggestion = closest(word, known);
  if (suggestion !== undefined)
    return { message: `Unknown ${what} "${word}". Did you mean "${suggestion}"?`, suggestion };
  return {
    message: `Unknown ${what} "${word}". ${known.length > 0 ? `Known: ${listSome(known)}.` : "There is none."}`,
  };
}
