import { type ReactNode, useEffect, useReducer, useState } from "react";
import { ask } from "../language/language-client.ts";
import { languageOf } from "../language/languages.ts";
import { type ClauseReading, usePreview } from "../preview/preview-store.ts";
import { monaco } from "./monaco.ts";

/** Pixels that the text leaves free for the readings. */
const COLUMN_WIDTH = 86;
const UNBOUNDED_COLUMNS = 200;

function formatValue(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "+∞" : "−∞";
  const size = Math.abs(value);
  return (value < 0 ? "−" : "+") + (size < 10 ? size.toFixed(3) : size.toPrecision(4));
}

function toneOf({ holds, path }: ClauseReading): string {
  if (!holds) return "neutral";
  return path[0] === "failure" ? "bad" : "good";
}

function explain({ holds }: ClauseReading): string {
  if (holds === undefined) return "This term's value in the step on screen";
  return holds ? "Holds, by this margin" : "Does not hold, by this margin";
}

/** Beside each clause of the previewed spec, its margin or its value in the frame on screen. */
export function ClauseMargins({ editor, path }: { editor: monaco.editor.ICodeEditor; path: string }): ReactNode {
  const isSpec = usePreview((state) => state.benchmark?.file === path) && languageOf(path).role === "document";
  const benchmark = usePreview((state) => (state.stale ? undefined : state.benchmark));
  const readings = usePreview((state) => state.readings);
  const clausePaths = JSON.stringify(readings.map((reading) => reading.path));
  const [placed, setPlaced] = useState<{ of: string; lines: (number | undefined)[] }>();
  const [, redraw] = useReducer((count) => count + 1, 0);

  useEffect(() => {
    function wrapBeforeColumn(): void {
      const { typicalHalfwidthCharacterWidth: width } = editor.getOption(monaco.editor.EditorOption.fontInfo);
      const fitting = Math.floor((editor.getLayoutInfo().contentWidth - COLUMN_WIDTH) / width);
      editor.updateOptions({ wordWrapColumn: isSpec ? Math.max(24, fitting) : UNBOUNDED_COLUMNS });
      redraw();
    }
    wrapBeforeColumn();
    const listeners = [
      editor.onDidLayoutChange(wrapBeforeColumn),
      editor.onDidScrollChange(redraw),
      editor.onDidContentSizeChange(redraw),
    ];
    return () => {
      for (const listener of listeners) listener.dispose();
    };
  }, [editor, isSpec]);

  useEffect(() => {
    if (!isSpec || !benchmark) return;
    let isWanted = true;
    ask("linesOf", path, JSON.parse(clausePaths)).then(
      (lines) => isWanted && setPlaced({ of: path + clausePaths, lines }),
      () => isWanted && setPlaced(undefined),
    );
    return () => {
      isWanted = false;
    };
  }, [isSpec, benchmark, path, clausePaths]);

  if (!isSpec || !benchmark || placed?.of !== path + clausePaths) return null;
  // Of several clauses on one line or in one fold, the outermost is shown. It comes first.
  const rows = new Map<number, { line: number; reading: ClauseReading }>();
  for (const [place, line] of placed.lines.entries()) {
    if (line === undefined) continue;
    const top = editor.getTopForLineNumber(line) - editor.getScrollTop();
    if (!rows.has(top)) rows.set(top, { line, reading: readings[place] });
  }
  return (
    <ul className="margins" aria-label="Live margins">
      {[...rows].map(([top, { line, reading }]) => (
        <li key={line} className={`tone-${toneOf(reading)}`} style={{ top }} data-line={line} title={explain(reading)}>
          {formatValue(reading.value)} {reading.unit}
        </li>
      ))}
    </ul>
  );
}
