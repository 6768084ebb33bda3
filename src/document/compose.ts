import { Composer, type CST, type Document, Lexer, Parser } from "yaml";
import { DEEPEST_NESTING, tooDeep } from "./limits.ts";

/** Beside its collections, the parser's stack holds the document and a scalar. */
const DEEPEST_STACK = DEEPEST_NESTING + 2;

function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > DEEPEST_STACK) throw tooDeep(parser.offset);
  }
  yield* parser.end();
}

/** The YAML 1.2 documents of a text: at least one. */
export function composeDocuments(text: string): Document.Parsed[] {
  // The library's checks of repeated keys and of aliases are quadratic, so tree.ts does both.
  const composer = new Composer({ schema: "core", uniqueKeys: false, merge: false, resolveKnownTags: false });
  return [...composer.compose(tokensOf(text), true, text.length)];
}
