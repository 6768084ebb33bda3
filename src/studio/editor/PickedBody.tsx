import { MousePointerClick, X } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { describeShortcut, useCommands } from "../commands/commands.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { monaco } from "./monaco.ts";

const SHORTCUT = "Mod+I";
const NAME_CHARACTER = /[\p{L}\p{N}_/.-]/u;

function dismiss(): void {
  usePreview.setState({ pickedBody: undefined });
}

/** Puts `name` in place of the selection, or of the name that the cursor touches. */
function insert(editor: monaco.editor.ICodeEditor, name: string): void {
  const [model, selection] = [editor.getModel(), editor.getSelection()];
  if (!model || !selection) return;
  const { lineNumber, column } = selection.getStartPosition();
  const line = model.getLineContent(lineNumber);
  let [start, end] = [column - 1, column - 1];
  while (NAME_CHARACTER.test(line.charAt(start - 1))) start--;
  while (NAME_CHARACTER.test(line.charAt(end))) end++;
  const range = selection.isEmpty() ? new monaco.Range(lineNumber, start + 1, lineNumber, end + 1) : selection;
  const isPlain = /^[A-Za-z_][\w/.-]*$/.test(name) || /["']/.test(line.charAt(start - 1));
  editor.pushUndoStop();
  editor.executeEdits("picked-body", [{ range, text: isPlain ? name : JSON.stringify(name), forceMoveMarkers: true }]);
  editor.pushUndoStop();
  editor.focus();
  dismiss();
}

/** Offers the name of the body that was clicked in the viewport. */
export function PickedBody({ editor }: { editor: monaco.editor.ICodeEditor }): ReactNode {
  const name = usePreview((state) => state.pickedBody);
  useCommands(
    useMemo(
      () =>
        name ? [{ title: "Insert the clicked body's name", shortcut: SHORTCUT, run: () => insert(editor, name) }] : [],
      [editor, name],
    ),
  );
  if (!name) return null;
  return (
    <div className="row picked-body" role="status" aria-label="Clicked body">
      <MousePointerClick />
      <code className="grow truncate">{name}</code>
      <Button onClick={() => insert(editor, name)}>
        Insert at cursor <kbd>{describeShortcut(SHORTCUT)}</kbd>
      </Button>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}
