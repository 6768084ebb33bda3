import type { Finding } from "../../../core/diagnostic.ts";
import { DEEPEST_NESTING, tooDeep } from "../../../document/limits.ts";
import type { Lines, Span } from "../../../document/text.ts";

/** BDDL knows no capitals: `text` is in lower case. */
export interface Word extends Span {
  text: string;
}

export interface List extends Span {
  items: Form[];
}

export type Form = Word | List;

/** Reports a fault at its place in the text. It is an error unless `more` says otherwise. */
export type Blame = (
  where: Span,
  code: string,
  message: string,
  more?: Partial<Pick<Finding, "severity" | "suggestion">>,
) => void;

export const SECTIONS = [
  ":domain",
  ":language",
  ":regions",
  ":fixtures",
  ":objects",
  ":obj_of_interest",
  ":init",
  ":goal",
];

const TOKEN = /;.*|[()]|[^\s();]+/g;

export function isWord(form: Form | undefined): form is Word {
  return form !== undefined && "text" in form;
}

export function isList(form: Form | undefined): form is List {
  return form !== undefined && "items" in form;
}

/** The word that a list begins with. */
export function headOf(form: Form | undefined): Word | undefined {
  return isList(form) && isWord(form.items[0]) ? form.items[0] : undefined;
}

function tokensOf(text: string): Word[] {
  return [...text.matchAll(TOKEN)]
    .filter(([token]) => !token.startsWith(";"))
    .map(({ 0: token, index }) => ({ text: token.toLowerCase(), from: index, to: index + token.length }));
}

/**
 * The text's forms, as the items of one list. Each section lands in the first form whatever the brackets before it
 * do, so that a half-typed file keeps its shape and a fault is blamed within its own section.
 */
export function readForms(lines: Lines, blame: Blame): List {
  const top: List = { items: [], from: 0, to: lines.text.length };
  const open = [top];
  const written = tokensOf(lines.text);
  const isFence = ({ text }: Word): boolean => text.startsWith("```");
  for (const fence of written.filter(isFence))
    blame(fence, "code-fence", "This Markdown fence was copied with the text. Remove the line.");
  const tokens = written.filter((token) => !isFence(token));
  const indents = Array.from({ length: lines.count }, (_, at) => lines.textOf(at + 1).search(/\S|$/));
  const indentOf = ({ from }: Span): number => indents[lines.lineAt(from) - 1];
  /** The first list of this section that the indentation shows to have ended with no bracket. */
  let suspect: List | undefined;
  let isSectionBlamed = false;

  function blameOnce(where: Span, message: string): void {
    if (!isSectionBlamed) blame({ from: where.from, to: where.from + 1 }, "unbalanced-bracket", message);
    isSectionBlamed = true;
  }

  function closeDownTo(depth: number, offset: number): void {
    if (open.length > depth) blameOnce(suspect ?? open[open.length - 1], 'This "(" is never closed.');
    for (const list of open.splice(depth)) list.to = offset;
  }

  function blameSurplus(at: number): void {
    blameOnce(tokens[at], 'There is one ")" too many, here or a little earlier.');
  }

  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1]?.text ?? "";
    if (token.text === ")") {
      // The problem's own bracket ends only the text.
      if (open.length === 1 || (open.length === 2 && next !== "" && next !== ")")) blameSurplus(at);
      else (open.pop() as List).to = token.to;
    } else if (token.text !== "(") open[open.length - 1].items.push(token);
    else {
      if (SECTIONS.includes(next) && open.length > 1) {
        closeDownTo(2, token.from);
        [suspect, isSectionBlamed] = [undefined, false];
      } else if (open.length === 2 && tokens[at - 1].text === ")" && !next.startsWith(":")) blameSurplus(at - 1);
      const parent = open[open.length - 1];
      const isOutdented = lines.lineAt(token.from) > lines.lineAt(parent.from) && indentOf(token) <= indentOf(parent);
      if (open.length > 2 && isOutdented) suspect ??= parent;
      if (open.length > DEEPEST_NESTING) throw tooDeep(token.from);
      const list: List = { items: [], from: token.from, to: top.to };
      parent.items.push(list);
      open.push(list);
    }
  }
  closeDownTo(1, top.to);
  return top;
}
