import { dirname, extname, join } from "pathe";
import type { Edit } from "../../../document/text.ts";
import type { FileMap } from "../../../files/file-source.ts";
import { importCandidates, RELATIVE_IMPORT } from "../../../files/script-imports.ts";
import { sidecarNames, weightsPath } from "../../../policy/onnx/files.ts";
import { readGraph } from "../../../policy/onnx/graph.ts";
import { pathFrom, type Reference } from "./reference.ts";

const PYTHON_IMPORT = /^[ \t]*(?:from|import)[ \t]+\.?(\w[\w.]*)/gm;

/** To the first of `candidates` that exists. */
function among(files: FileMap, file: string, key: string, candidates: string[]): Reference[] {
  const found = candidates.find((path) => files.has(path));
  const target = found ?? candidates[0];
  return target === undefined ? [] : [{ file, key, kind: "file", target, state: found ? "found" : "missing" }];
}

export function scriptReferences(files: FileMap, file: string, text: string): Reference[] {
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(({ 0: statement, 1: specifier, index }, place) => {
    function redirect(target: string): Edit | undefined {
      const whole = pathFrom(dirname(file), target).replace(/^(?!\.\.\/)/, "./");
      const stem = whole.slice(0, whole.length - extname(whole).length);
      // It keeps its ending, or its lack of one, where that leads to the same file.
      const spelling = [stem + extname(specifier), whole].find(
        (each) => importCandidates(file, each).find((path) => files.has(path)) === target,
      );
      const to = index + statement.length - 1;
      return spelling === undefined ? undefined : { from: to - specifier.length, to, text: spelling };
    }
    const candidates = importCandidates(file, specifier);
    return among(files, file, String(place), candidates).map((reference) => ({ ...reference, redirect }));
  });
}

/** A module's name is used all through its importer, so these are never rewritten. */
export function pythonReferences(files: FileMap, file: string, text: string): Reference[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, module], place) => {
    const stem = join(dirname(file), module.replaceAll(".", "/"));
    return among(files, file, String(place), [`${stem}.py`, `${stem}/__init__.py`]);
  });
}

function weightLocations(file: string, bytes: Uint8Array): string[] {
  try {
    return [...readGraph(file, bytes).weightFiles.keys()];
  } catch {
    return [];
  }
}

/** An ONNX model finds its settings by its own name, and its weights by a name inside it. */
export function onnxReferences(files: FileMap, file: string, bytes: Uint8Array): Reference[] {
  return [
    ...among(files, file, "settings", sidecarNames(file)),
    ...weightLocations(file, bytes).flatMap((location) =>
      among(
        files,
        file,
        `weights ${location}`,
        [weightsPath(file, location) ?? [], `${file}.data`, `${file}_data`].flat(),
      ),
    ),
  ];
}
