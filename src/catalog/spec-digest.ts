import { parseDocument } from "../document/parse.ts";
import { isRecord, withoutSchemaKey } from "../document/values.ts";
import { digestFiles } from "../files/digest.ts";
import { decodeText, encodeText, type FileMap } from "../files/file-source.ts";

/** Drops what an editor or git may change without changing the benchmark: layout, comments, a BOM, line ends. */
function canonical(path: string, bytes: Uint8Array, isEntry: boolean): Uint8Array {
  if (isEntry || /\.(ya?ml|json)$/i.test(path)) {
    const { value } = parseDocument(decodeText(bytes), path);
    return encodeText(JSON.stringify(isRecord(value) ? withoutSchemaKey(value) : value));
  }
  return /\.(xml|mjcf|urdf)$/i.test(path) ? encodeText(decodeText(bytes).replaceAll("\r\n", "\n")) : bytes;
}

/** Of a spec or a suite with all that it reads, but for scripts, which bear on no episode. `member` picks one of a suite. */
export function specDigest(entry: string, files: FileMap, member = ""): string {
  const covered = [...files].filter(([path]) => !/\.m?[jt]s$/i.test(path));
  // The entry's own file name is left out; no other path can start with "//".
  return digestFiles(
    new Map(
      covered.map(([path, bytes]) => [path === entry ? `//${member}` : path, canonical(path, bytes, path === entry)]),
    ),
  );
}
