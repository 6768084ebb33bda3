import { ask } from "../language/language-client.ts";
import { languageOf } from "../language/languages.ts";
import { usePreview } from "../preview/preview-store.ts";
import { pathOf } from "./models.ts";
import type { monaco } from "./monaco.ts";

const PAUSE_MS = 80;

/** Tells the preview which part of its spec the cursor is in. */
export function followCursor(editor: monaco.editor.ICodeEditor): void {
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function report(): Promise<void> {
    const [model, position, mine] = [editor.getModel(), editor.getPosition(), timer];
    const file = model && pathOf(model.uri);
    const isPreviewed = file && file === usePreview.getState().benchmark?.file && languageOf(file).role === "document";
    const cursorPath =
      isPreviewed && position
        ? await ask("pathAt", file, { line: position.lineNumber, column: position.column }).catch(() => undefined)
        : undefined;
    const isNews = JSON.stringify(cursorPath) !== JSON.stringify(usePreview.getState().cursorPath);
    if (mine === timer && isNews) usePreview.setState({ cursorPath });
  }

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(report, PAUSE_MS);
  }

  editor.onDidChangeCursorPosition(schedule);
  editor.onDidChangeModel(schedule);
  usePreview.subscribe(({ benchmark }, before) => benchmark !== before.benchmark && schedule());
}
