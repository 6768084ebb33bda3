import type { Position } from "../../document/text.ts";
import type { Completion } from "../../spec/service/complete.ts";
import { ask } from "../language/language-client.ts";
import { DOCUMENT_LANGUAGES } from "../language/languages.ts";
import { usePreview } from "../preview/preview-store.ts";
import { pathOf, toMonacoRange } from "./models.ts";
import { monaco } from "./monaco.ts";

const { CompletionItemKind, CompletionItemInsertTextRule } = monaco.languages;

const ICONS: Record<Completion["kind"], monaco.languages.CompletionItemKind> = {
  key: CompletionItemKind.Property,
  predicate: CompletionItemKind.Function,
  name: CompletionItemKind.Field,
  parameter: CompletionItemKind.Variable,
  value: CompletionItemKind.EnumMember,
};

function fromMonaco({ lineNumber, column }: monaco.IPosition): Position {
  return { line: lineNumber, column };
}

/** Help that cannot be had is left out: the line under the editor says why. */
function nothing(): undefined {}

/** What a snippet writes, unless it has a place for the cursor. */
function plainTextOf(snippet: string): string | undefined {
  return snippet.replace(/\\./g, "").includes("$") ? undefined : snippet.replace(/\\(.)/g, "$1");
}

function toItem(
  { label, kind, detail, documentation, snippet, range }: Completion,
  place: number,
): monaco.languages.CompletionItem {
  const isPicked = label === usePreview.getState().pickedBody;
  const plain = plainTextOf(snippet);
  return {
    label,
    kind: ICONS[kind],
    detail,
    documentation: documentation ? { value: documentation } : undefined,
    // Monaco takes every snippet for a change, and would let Enter accept a word that is already typed.
    insertText: plain ?? snippet,
    insertTextRules: plain === undefined ? CompletionItemInsertTextRule.InsertAsSnippet : undefined,
    range: toMonacoRange(range),
    preselect: isPicked,
    sortText: isPicked ? "" : String(place).padStart(6, "0"),
  };
}

/** Completion, hover and quick fixes, from the language worker. */
export function provideLanguageService(): void {
  monaco.languages.registerCompletionItemProvider(DOCUMENT_LANGUAGES, {
    triggerCharacters: ["$", '"', "[", "{", "("],
    async provideCompletionItems(model, position) {
      const found = await ask("complete", pathOf(model.uri), fromMonaco(position)).catch(nothing);
      return found && { suggestions: found.map(toItem) };
    },
  });

  monaco.languages.registerHoverProvider(DOCUMENT_LANGUAGES, {
    async provideHover(model, position) {
      const found = await ask("hover", pathOf(model.uri), fromMonaco(position)).catch(nothing);
      return found && { contents: [{ value: found.markdown }], range: toMonacoRange(found.range) };
    },
  });

  monaco.languages.registerCodeActionProvider(DOCUMENT_LANGUAGES, {
    async provideCodeActions(model, range, { markers }) {
      if (markers.length === 0) return undefined;
      const versionId = model.getVersionId();
      const selection = {
        ...fromMonaco(range.getStartPosition()),
        endLine: range.endLineNumber,
        endColumn: range.endColumn,
      };
      const fixes = (await ask("quickFixes", pathOf(model.uri), selection).catch(nothing)) ?? [];
      const actions = fixes.map(({ title, edits }, place) => ({
        title,
        kind: "quickfix",
        isPreferred: place === 0,
        edit: {
          edits: edits.map(({ range, text }) => ({
            resource: model.uri,
            versionId,
            textEdit: { range: toMonacoRange(range), text },
          })),
        },
      }));
      return { actions, dispose: nothing };
    },
  });
}
