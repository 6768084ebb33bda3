import { basename, dirname } from "pathe";
import { isRecord, withoutSchemaKey } from "../core/values.ts";
import { parseDocument } from "../document/parse.ts";
import type { BenchmarkBundle } from "../env/benchmark.ts";
import { digestFiles } from "../files/digest.ts";
import { decodeText, encodeText, type FileMap } from "../files/file-source.ts";
import { referenceOf } from "../spec/validate/suite-member.ts";
import { isBddl } from "../suites/libero/names.ts";
import { adapterOf } from "./built-in.ts";

/** Drops what an editor or git may change without changing the benchmark: layout, comments, a BOM, line ends. */
function canonical(path: string, bytes: Uint8Array, isEntry: boolean): Uint8Array {
  if (isEntry || /\.(ya?ml|json)$/i.test(path)) {
    const { value } = parseDocument(decodeText(bytes), path);
    return encodeText(JSON.stringify(isRecord(value) ? withoutSchemaKey(value) : value));
  }
  return /\.(xml|mjcf|urdf)$/i.test(path) ? encodeText(decodeText(bytes).replaceAll("\r\n", "\n")) : bytes;
}

/** Scripts bear on no episode. */
export function isOutsideDigest(path: string): boolean {
  return /\.m?[jt]s$/i.test(path);
}

/** Of a spec or a suite with all that it reads, but for scripts. `member` picks one of a suite. */
export function specDigest(entry: string, files: FileMap, member = ""): string {
  const covered = [...files].filter(([path]) => path === entry || !isOutsideDigest(path));
  // The entry's own file name is left out. It comes last, so that a file with the path that it gets cannot stand for it.
  covered.sort(([a], [b]) => Number(a === entry) - Number(b === entry));
  return digestFiles(
    new Map(
      covered.map(([path, bytes]) => [path === entry ? `//${member}` : path, canonical(path, bytes, path === entry)]),
    ),
  );
}

/** Without opening it, which a later fix may prevent. Unknown where the digest also covers asset packs. */
export function bundleDigest({ provider, entry, files }: BenchmarkBundle): string | undefined {
  const bytes = files.get(entry);
  if (provider !== "spec" || (bytes && isBddl(entry, decodeText(bytes)))) return undefined;
  const [file, member] = bytes ? [entry] : [dirname(entry), basename(entry)];
  const { value } = parseDocument(decodeText(files.get(file) ?? new Uint8Array()), file);
  const members = isRecord(value) && isRecord(value.benchmarks) ? Object.values(value.benchmarks) : [];
  return members.some((each) => adapterOf(String(referenceOf(each)))) ? undefined : specDigest(file, files, member);
}
