import { decodeText, type FileMap } from "../../../files/file-source.ts";
import { languageOf } from "../../language/languages.ts";
import { isEditable } from "../contents.ts";
import { documentReferences } from "./in-documents.ts";
import { modelReferences } from "./in-models.ts";
import { onnxReferences, pythonReferences, scriptReferences } from "./in-policies.ts";
import type { Reference } from "./reference.ts";

function referencesIn(files: FileMap, file: string, bytes: Uint8Array): Reference[] {
  if (/\.onnx$/i.test(file)) return onnxReferences(files, file, bytes);
  const { id } = languageOf(file);
  const find = /\.m?[jt]s$/i.test(file) ? scriptReferences : { yaml: documentReferences, python: pythonReferences }[id];
  return find && isEditable(file, bytes) ? find(files, file, decodeText(bytes)) : [];
}

/** Every place where one of `files` names another. */
export async function findReferences(files: FileMap): Promise<Reference[]> {
  const models = [...files.keys()].filter((file) => languageOf(file).role === "model");
  return [
    ...(await modelReferences(files, models)),
    ...[...files].flatMap(([file, bytes]) => referencesIn(files, file, bytes)),
  ];
}

/** The files at `paths`, with all that they name, directly or not. */
export async function withNeeded(files: FileMap, paths: Iterable<string>): Promise<FileMap> {
  const named = new Map<string, string[]>();
  for (const { file, target } of await findReferences(files))
    named.set(file, named.get(file)?.concat(target) ?? [target]);
  const needed = new Set(paths);
  for (const path of needed) for (const target of named.get(path) ?? []) needed.add(target);
  return new Map([...files].filter(([path]) => needed.has(path)));
}
