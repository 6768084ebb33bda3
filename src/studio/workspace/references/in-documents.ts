import { dirname, extname } from "pathe";
import type { Path } from "../../../core/diagnostic.ts";
import { parseDocument } from "../../../document/parse.ts";
import { asEdited, type Edit, Lines } from "../../../document/text.ts";
import { type FileMap, resolveFrom } from "../../../files/file-source.ts";
import { recordKind } from "../record-kind.ts";
import { pathFrom, type Reference } from "./reference.ts";

const PROSE = ["name", "desc", "description", "instruction"];
/** Their values are choices that another file offers, so they must stay as that one spells them. */
const CHOICES = ["env_config", "sweep"];
/** The class of `FILE.py:CLASS`. */
const CLASS = /(?<=\.py):\w*$/;
const NEEDS_NO_QUOTES = /^[\p{L}\p{N}_./][\p{L}\p{N}_./:-]*\.[a-z][\w:]*$/iu;

function stringsIn(value: unknown, path: Path = []): [Path, string][] {
  if (typeof value === "string") return [[path, value]];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => stringsIn(inner, [...path, key]));
}

/** In a spec, suite, task, robot file or study: each value that looks like a file's path. */
export function documentReferences(files: FileMap, file: string, text: string): Reference[] {
  // A result or a receipt tells what was, and may be signed.
  if (recordKind(text)) return [];
  const document = parseDocument(text, file);
  const lines = new Lines(asEdited(text));

  return stringsIn(document.value).flatMap(([path, written]): Reference[] => {
    const target = resolveFrom(file, written.replace(CLASS, ""));
    const isProse = path.at(-1) === "desc" || (path.length === 1 && PROSE.includes(String(path[0])));
    if (isProse || !extname(target)) return [];

    function redirect(place: string): Edit | undefined {
      const range = document.rangeOf(path);
      const from = lines.offsetOf(range);
      const to = lines.offsetOf({ line: range.endLine, column: range.endColumn });
      const old = text.slice(from, to);
      // An alias follows its anchor.
      if (/^[*|>]/.test(old)) return undefined;
      const value = pathFrom(dirname(file), place) + (CLASS.exec(written)?.[0] ?? "");
      if (old.startsWith("'")) return { from, to, text: `'${value.replaceAll("'", "''")}'` };
      return { from, to, text: !old.startsWith('"') && NEEDS_NO_QUOTES.test(value) ? value : JSON.stringify(value) };
    }

    const isChoice = path.some((step) => CHOICES.includes(String(step)));
    const state = files.has(target) ? "found" : "missing";
    return [{ file, key: JSON.stringify(path), kind: "file", target, state, ...(!isChoice && { redirect }) }];
  });
}
