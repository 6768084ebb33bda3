import type { TextRange } from "../../core/diagnostic.ts";
import { languageOf } from "../language/languages.ts";
import { atOrigin, type Problem, useProblems } from "../language/problems.ts";
import { bytesOf, isWholeText, textOf } from "../workspace/text-files.ts";
import { changeFiles, useWorkspace } from "../workspace/workspace-store.ts";
import { withLineEndsOf } from "./line-ends.ts";
import { monaco } from "./monaco.ts";

/** TypeScript marks its own problems. */
export const TYPESCRIPT_SOURCE = "typescript";

/** The text model of each open file, with the bytes that it stands for. */
const opened = new Map<string, { model: monaco.editor.ITextModel; bytes: Uint8Array }>();
let isAdopting = false;

export function uriOf(path: string): monaco.Uri {
  return monaco.Uri.from({ scheme: "file", path: `/${path}` });
}

export function pathOf(uri: monaco.Uri): string {
  return uri.path.slice(1);
}

export function toMonacoRange({ line, column, endLine, endColumn }: TextRange): monaco.Range {
  return new monaco.Range(line, column, endLine, endColumn);
}

function toMarker(problem: Problem): monaco.editor.IMarkerData {
  const { severity, code, message } = problem;
  const { Error: error, Warning: warning } = monaco.MarkerSeverity;
  return { ...toMonacoRange(problem), severity: severity === "error" ? error : warning, code, message };
}

function showMarkers(): void {
  for (const [source, problems] of Object.entries(useProblems.getState().sources)) {
    if (source === TYPESCRIPT_SOURCE) continue;
    const elsewhere = problems.filter(({ file, origin }) => origin && origin.file !== file).map(atOrigin);
    // Two specs that share a broken scene report the same fault in it.
    const causes = new Map(elsewhere.map((each) => [`${each.file} ${each.line} ${each.message}`, each]));
    const all = [...problems, ...causes.values()];
    for (const [path, { model }] of opened)
      monaco.editor.setModelMarkers(model, source, all.filter(({ file }) => file === path).map(toMarker));
  }
}

export function modelOf(path: string, bytes: Uint8Array): monaco.editor.ITextModel {
  const known = opened.get(path);
  if (known) return known.model;
  // TypeScript may have made one for a script that another imports.
  monaco.editor.getModel(uriOf(path))?.dispose();
  const model = monaco.editor.createModel(textOf(path, bytes), languageOf(path).id, uriOf(path));
  model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
  const entry = { model, bytes };
  opened.set(path, entry);
  model.onDidChangeContent(() => {
    if (isAdopting || !isWholeText(path, entry.bytes)) return;
    entry.bytes = bytesOf(path, withLineEndsOf(textOf(path, entry.bytes), model.getValue()), entry.bytes);
    changeFiles([[path, entry.bytes]]);
  });
  showMarkers();
  return model;
}

/** Takes in an outside edit as one step that can be undone. Only the lines that differ move, so the cursor stays. */
function adopt(model: monaco.editor.ITextModel, bytes: Uint8Array): void {
  const [before, after] = [model.getValue(), textOf(pathOf(model.uri), bytes).replace(/\r\n?|\n/g, model.getEOL())];
  const [old, fresh] = [before, after].map((text) => text.split(/(?<=\n)/));
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (tail < most - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [start, end] = [head, old.length - tail].map((line) => model.getPositionAt(old.slice(0, line).join("").length));
  const edit = { range: monaco.Range.fromPositions(start, end), text: fresh.slice(head, fresh.length - tail).join("") };
  isAdopting = true;
  model.pushStackElement();
  model.pushEditOperations([], [edit], () => null);
  model.pushStackElement();
  isAdopting = false;
}

useProblems.subscribe(showMarkers);
useWorkspace.subscribe(({ files, tabs }) => {
  for (const [path, entry] of opened) {
    const bytes = files.get(path);
    if (!bytes || !tabs.includes(path)) {
      opened.delete(path);
      entry.model.dispose();
    } else if (bytes !== entry.bytes) {
      // No undo may lead back to a text that lacked some of its bytes.
      if (isWholeText(path, entry.bytes)) adopt(entry.model, bytes);
      else entry.model.setValue(textOf(path, bytes));
      entry.bytes = bytes;
    }
  }
});
