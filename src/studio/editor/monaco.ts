// Monaco with the features that the studio uses, and nothing else.
import "monaco-editor/editor/browser/coreCommands";
import "monaco-editor/editor/contrib/suggest/browser/suggestController";
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codeAction/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/contextmenu/register";
import "monaco-editor/features/cursorUndo/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/folding/register";
import "monaco-editor/features/gotoError/register";
import "monaco-editor/features/gotoLine/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/parameterHints/register";
import "monaco-editor/features/snippet/register";
import "monaco-editor/features/toggleTabFocusMode/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/javascript/register";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/python/register";
import "monaco-editor/languages/definitions/typescript/register";
import "monaco-editor/languages/definitions/xml/register";
import "monaco-editor/languages/definitions/yaml/register";
import "./bddl-grammar.ts";
import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import TypeScriptWorker from "monaco-editor/languages/features/typescript/ts.worker?worker";
import { themeColor, useTheme } from "../ui/theme.ts";

export { monaco };

// `monaco` is global by Monaco's own convention, for the console and for tests.
Object.assign(globalThis, {
  monaco,
  MonacoEnvironment: {
    getWorker: (_: string, label: string): Worker =>
      label === "typescript" || label === "javascript" ? new TypeScriptWorker() : new EditorWorker(),
  },
});

const TOKEN_COLORS: Record<string, `--${string}`> = {
  "": "--text",
  comment: "--text-muted",
  type: "--accent",
  tag: "--accent",
  "metatag.xml": "--accent",
  "metatag.content.xml": "--text-muted",
  keyword: "--accent",
  "attribute.name": "--syntax-name",
  "type.identifier": "--syntax-name",
  string: "--syntax-text",
  "string.yaml": "--text",
  "attribute.value.xml": "--syntax-text",
  number: "--syntax-number",
  delimiter: "--text-muted",
  "delimiter.xml": "--text-muted",
  operators: "--text-muted",
};

const SURFACE_COLORS: Record<string, `--${string}`> = {
  "editor.background": "--bg",
  "editor.foreground": "--text",
  "editor.lineHighlightBackground": "--bg-panel",
  "editor.lineHighlightBorder": "--bg-panel",
  "editorLineNumber.foreground": "--text-muted",
  "editorLineNumber.dimmedForeground": "--text-muted",
  "editorLineNumber.activeForeground": "--text",
  "editorIndentGuide.background1": "--border",
  "editorError.foreground": "--bad",
  "editorWarning.foreground": "--warn",
  "scrollbarSlider.background": "--border",
  "scrollbarSlider.hoverBackground": "--border-strong",
  "scrollbarSlider.activeBackground": "--border-strong",
  "editorWidget.background": "--bg-raised",
  "editorWidget.border": "--border-strong",
  "menu.background": "--bg-raised",
  "menu.foreground": "--text",
  "list.hoverBackground": "--accent-soft",
  "list.hoverForeground": "--text",
  "list.activeSelectionBackground": "--accent-soft",
  "list.activeSelectionForeground": "--text",
  "list.activeSelectionIconForeground": "--text",
  "list.highlightForeground": "--accent",
  "list.focusHighlightForeground": "--accent",
  "editorSuggestWidget.selectedBackground": "--accent-soft",
  "editorSuggestWidget.selectedForeground": "--text",
  focusBorder: "--accent",
};

function applyTheme(): void {
  monaco.editor.defineTheme("benchwright", {
    base: useTheme.getState().theme === "dark" ? "vs-dark" : "vs",
    inherit: true,
    rules: Object.entries(TOKEN_COLORS).map(([token, color]) => ({ token, foreground: themeColor(color) })),
    colors: Object.fromEntries(Object.entries(SURFACE_COLORS).map(([name, color]) => [name, themeColor(color)])),
  });
  monaco.editor.setTheme("benchwright");
}

applyTheme();
useTheme.subscribe(applyTheme);
