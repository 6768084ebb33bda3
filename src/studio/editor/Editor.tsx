import { type ReactNode, useEffect, useRef, useState } from "react";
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

provideLanguageService();
provideScriptTypes();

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

const viewStates = new WeakMap<monaco.editor.ITextModel, monaco.editor.ICodeEditorViewState | null>();

function show(editor: monaco.editor.IStandaloneCodeEditor, path: string): void {
  const bytes = useWorkspace.getState().files.get(path);
  const [before, model] = [editor.getModel(), bytes && modelOf(path, bytes)];
  if (!model || model === before) return;
  if (before) viewStates.set(before, editor.saveViewState());
  editor.setModel(model);
  editor.updateOptions({ ariaLabel: `${path}. Ctrl+M lets Tab leave the editor.` });
  editor.restoreViewState(viewStates.get(model) ?? null);
}

export default function Editor({ path }: { path: string }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const reveal = useWorkspace((state) => state.reveal);
  const garbled = useWorkspace(({ files }) => {
    const bytes = files.get(path);
    return bytes && !isWholeText(path, bytes) ? bytes : undefined;
  });

  useEffect(() => {
    const created = monaco.editor.create(container.current as HTMLElement, OPTIONS);
    const stopFollowing = followCursor(created);
    setEditor(created);
    return () => {
      stopFollowing();
      created.dispose();
    };
  }, []);

  useEffect(() => {
    if (!editor) return;
    show(editor, path);
    if (reveal?.path !== path) return;
    if (reveal.position) {
      const position = { lineNumber: reveal.position.line, column: reveal.position.column };
      editor.setPosition(position);
      editor.revealPositionInCenterIfOutsideViewport(position);
    }
    editor.focus();
    useWorkspace.setState({ reveal: undefined });
  }, [editor, path, reveal]);

  useEffect(() => editor?.updateOptions({ readOnly: garbled !== undefined }), [editor, garbled]);

  return (
    <>
      {garbled && <EncodingNotice key={path} path={path} bytes={garbled} />}
      <div className="editor">
        <div ref={container} className="editor-text" />
        {editor && <ClauseMargins editor={editor} path={path} />}
      </div>
      {editor && <PickedBody editor={editor} />}
    </>
  );
}
