import type { TextRange } from "../../../core/diagnostic.ts";
import type { Position } from "../../../document/text.ts";
import type { Completion } from "../../../spec/service/complete.ts";
import type { Hover } from "../../../spec/service/hover.ts";
import type { QuickFix } from "../../../spec/service/quick-fix.ts";
import type { BddlDocument } from "./document.ts";
import { type Offer, offersAt } from "./offers.ts";
import { type Form, isList, isWord, type List, type Word } from "./syntax.ts";

/** What may stand at a position, and the word that stands there. */
function lookAt(document: BddlDocument, position: Position): { offers: Offer[]; word: Word } {
  const { lines, forms } = document;
  const offset = lines.offsetOf(position);
  const surrounds = (form: Form): form is List =>
    isList(form) && form.from < offset && (offset < form.to || lines.text[form.to - 1] !== ")");
  const lists: List[] = [];
  for (let list = forms.items.find(surrounds); list; list = list.items.find(surrounds)) lists.push(list);
  const { items } = lists.at(-1) ?? forms;
  const word = items.filter(isWord).find(({ from, to }) => from <= offset && offset <= to) ?? {
    text: "",
    from: offset,
    to: offset,
  };
  const isComment = lines
    .textOf(position.line)
    .slice(0, position.column - 1)
    .includes(";");
  const before = items.filter(({ from }) => from < word.from);
  return { offers: isComment ? [] : offersAt(document, lists, before), word };
}

export function completeBddl(document: BddlDocument, position: Position): Completion[] {
  const { offers, word } = lookAt(document, position);
  const range = document.lines.rangeOf(word);
  return offers.map(({ snippet, ...offer }) => ({ ...offer, snippet: snippet ?? offer.label, range }));
}

export function hoverBddl(document: BddlDocument, position: Position): Hover | undefined {
  const { offers, word } = lookAt(document, position);
  const offer = offers.find(({ label }) => label.toLowerCase() === word.text);
  const markdown = offer?.documentation ?? offer?.detail?.replaceAll("_", "\\_");
  return markdown ? { markdown, range: document.lines.rangeOf(word) } : undefined;
}

/** Respells the unknown words on the lines of `range`. */
export function fixBddl({ diagnostics }: BddlDocument, range: TextRange): QuickFix[] {
  return diagnostics.flatMap((diagnostic) => {
    const { suggestion, line, column, endLine, endColumn } = diagnostic;
    if (suggestion === undefined || line > range.endLine || endLine < range.line) return [];
    const edits = [{ range: { line, column, endLine, endColumn }, text: suggestion }];
    return [{ title: `Change to "${suggestion}"`, diagnostic, edits }];
  });
}
