import { decodeText, type FileMap } from "../../files/file-source.ts";
import { languageOf } from "../language/languages.ts";

const HEAD_BYTES = 16 * 1024;

/** Only a guess at where to begin: the language service decides what a file is. */
function appeal(path: string, bytes: Uint8Array): number {
  const { role } = languageOf(path);
  if (role === undefined) return 0;
  const head = decodeText(bytes.subarray(0, HEAD_BYTES));
  if (role === "document") return /\b(success|max_steps)"?\s*:|\(define\b/.test(head) ? 6 : 2;
  if (role === "model") return 3 + Number(/<(worldbody|robot)\b/.test(head)) + Number(/<include\b/.test(head));
  return 1;
}

/** Whether it is a spec or a model, and so likely a piece of work of its own. */
export function isBenchmarkFile(path: string, bytes: Uint8Array): boolean {
  return appeal(path, bytes) >= 4;
}

/** The file to open first: a spec, or else the outermost model. Among equals, the one with the shortest path. */
export function mainFile(files: FileMap): string | undefined {
  return [...files]
    .map(([path, bytes]) => ({ path, appeal: appeal(path, bytes) }))
    .sort((a, b) => b.appeal - a.appeal || a.path.length - b.path.length)[0]?.path;
}
