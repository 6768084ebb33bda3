import { type ReactNode, useEffect, useRef, useState } from "react";
import { useLayout } from "../app/layout-store.ts";
import { useTheme } from "../ui/theme.ts";
import { EncodingNotice } from "../workspace/EncodingNotice.tsx";
import { isWholeText } from "../workspace/text-files.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { ClauseMargins } from "./ClauseMargins.tsx";
import { followCursor } from "./follow-cursor.ts";
import { modelOf } from "./models.ts";
import { monaco } from "./monaco.ts";
import { PickedBody } from "./PickedBody.tsx";
import { provideLanguageService } from "./providers.ts";
import { provideScriptTypes } from "./script-types.ts";
import { wrapBetweenValues } from "./wrapping.ts";

provideLanguageService();
provideScriptTypes();
wrapBetweenValues();

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--mono"),
  fontSize: 12,
  lineHeight: 19,
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 2,
  padding: { top: 8, bottom: 8 },
  minimap: { enabled: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  scrollBeyondLastLine: false,
  tabSize: 2,
  wordWrap: "bounded",
  // Never inside a number.
  wordWrapBreakAfterCharacters: " ",
  wordWrapBreakBeforeCharacters: "",
  wrappingIndent: "deepIndent",
  wordBasedSuggestions: "off",
  quickSuggestions: { strings: true, other: true },
  // Enter starts a new line unless the suggestion would change the text.
  acceptSuggestionOnEnter: "smart",
};

const LINES_COLOURED_AT_ONCE = 150;

const viewStates = new WeakMap<monaco.editor.ITextModel, monaco.editor.ICodeEditorViewState | null>();

/** Monaco colours text when the page is idle, which on slow graphics it hardly is. This call does so up to a line. */
function colourNow(editor: monaco.editor.ICodeEditor): void {
  const model = editor.getModel();
  if (model) monaco.editor.colorizeModelLine(model, Math.min(model.getLineCount(), LINES_COLOURED_AT_ONCE));
}

function setModel(editor: monaco.editor.ICodeEditor, model: monaco.editor.ITextModel | null): void {
  const before = editor.getModel();
  if (before) viewStates.set(before, editor.saveViewState());
  editor.setModel(model);
}

function show(editor: monaco.editor.IStandaloneCodeEditor, path: string): void {
  const bytes = useWorkspace.getState().files.get(path);
  const model = bytes && modelOf(path, bytes);
  if (!model || model === editor.getModel()) return;
  setModel(editor, model);
  editor.updateOptions({ ariaLabel: `${path}. Ctrl+M lets Tab leave the editor.` });
  editor.restoreViewState(viewStates.get(model) ?? null);
  colourNow(editor);
}

let theEditor: monaco.editor.IStandaloneCodeEditor | undefined;

/** One editor serves the page. TypeScript brings features of Monaco that a second one would start without their services. */
function placeEditor(parent: HTMLElement): monaco.editor.IStandaloneCodeEditor {
  if (theEditor) {
    parent.append(theEditor.getContainerDomNode());
    return theEditor;
  }
  const container = parent.appendChild(Object.assign(document.createElement("div"), { className: "editor-text" }));
  const editor = monaco.editor.create(container, OPTIONS);
  followCursor(editor);
  useTheme.subscribe(() => colourNow(editor));
  theEditor = editor;
  return editor;
}

export default function Editor({ path }: { path: string }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const reveal = useWorkspace((state) => state.reveal);
  const isUnderDialog = useLayout((state) => state.dialog !== undefined);
  const garbled = useWorkspace(({ files }) => {
    const bytes = files.get(path);
    return bytes && !isWholeText(path, bytes) ? bytes : undefined;
  });

  useEffect(() => {
    const placed = placeEditor(container.current as HTMLElement);
    setEditor(placed);
    return () => setModel(placed, null);
  }, []);

  useEffect(() => {
    if (!editor) return;
    show(editor, path);
    // A dialog keeps the focus, and gives it back to its opener as it closes.
    if (reveal?.path !== path || isUnderDialog) return;
    if (reveal.position) {
      const position = { lineNumber: reveal.position.line, column: reveal.position.column };
      editor.setPosition(position);
      editor.revealPositionInCenterIfOutsideViewport(position);
    }
    editor.focus();
    useWorkspace.setState({ reveal: undefined });
  }, [editor, path, reveal, isUnderDialog]);

  useEffect(() => editor?.updateOptions({ readOnly: garbled !== undefined }), [editor, garbled]);

  return (
    <>
      {garbled && <EncodingNotice key={path} path={path} bytes={garbled} />}
      <div className="editor">
        <div ref={container} />
        {editor && <ClauseMargins editor={editor} path={path} />}
      </div>
      {editor && <PickedBody editor={editor} />}
    </>
  );
}
