import { distance } from "fastest-levenshtein";
import { quote } from "./values.ts";

const LONGEST_WORD = 200;
const MOST_LISTED = 12;

/** Capitals, full-width letters and decomposed accents cost no edit. */
function folded(word: string): string {
  return word.normalize("NFKC").toLowerCase();
}

/** The candidate that `word` most likely misspells, if any is near enough. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const typed = folded(word);
  let best: string | undefined;
  let fewestEdits = Math.min(word.length, Math.max(2, Math.floor(word.length / 3)) + 1);
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= fewestEdits) continue;
    const edits = distance(typed, folded(candidate));
    if (edits < fewestEdits) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}

export function listSome(items: readonly string[], most = MOST_LISTED): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The message and suggestion for a word that is not among `known`; `what` is its kind, such as "joint". */
export function unknownWord(
  what: string,
  word: string,
  known: readonly string[] | undefined,
): { message: string; suggestion?: string } {
  if (!known) return { message: `Unknown ${what} "${word}".` };
  const suggestion = closest(word, known);
  if (suggestion !== undefined)
    return { message: `Unknown ${what} ${quote(word)}. Did you mean "${suggestion}"?`, suggestion };
  return {
    message: `Unknown ${what} ${quote(word)}. ${known.length > 0 ? `Known: ${listSome(known)}.` : "There is none."}`,
  };
}

const MOST_SEARCHES = 20;

/** `closest` for one pass over a document. It stops searching after a while, or thousands of faults would be quadratic. */
export function limitedClosest(): typeof closest {
  let searches = 0;
  return (word, candidates) => (searches++ < MOST_SEARCHES ? closest(word, candidates) : undefined);
}

export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? "" : ` Did you mean "${suggestion}"?`;
}

/** As `listSome`, for users' values. */
export function listQuoted(values: readonly unknown[]): string {
  const rest = values.length - MOST_LISTED;
  return values.slice(0, MOST_LISTED).map(quote).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
