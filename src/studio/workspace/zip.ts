import { Unzip, UnzipInflate, unzipSync, zipSync } from "fflate";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { decodeText, encodeText, type FileMap } from "../../files/file-source.ts";
import { checkImportSize, isClutter } from "./import-limits.ts";
import { ancestorsOf, pathFault } from "./paths.ts";

/** Deflate expands at most about 1000 times, so this bounds what a false size can cost before it is noticed. */
const PIECE = 16 * 1024;

/** The zip's comment, which other programs ignore. Its number is its format. */
const OPEN_NOTE = "benchwright 1 open ";
const LONGEST_NOTE = 2048;

/** `open` is the file that the receiver should see first. */
export function packZip(files: FileMap, open?: string): Uint8Array {
  const zip = zipSync(Object.fromEntries(files));
  if (open === undefined) return zip;
  const note = encodeText(OPEN_NOTE + open);
  const noted = new Uint8Array(zip.length + note.length);
  noted.set(zip);
  noted.set(note, zip.length);
  // A zip ends with the length of its comment, and then the comment.
  new DataView(noted.buffer).setUint16(zip.length - 2, note.length, true);
  return noted;
}

/** The `open` that a zip was packed with. */
export function fileToOpen(zip: Uint8Array): string | undefined {
  return decodeText(zip.subarray(-LONGEST_NOTE)).split(OPEN_NOTE).slice(1).at(-1);
}

function pathOf(entry: string): string {
  return entry.replaceAll("\\", "/").replace(/^\.\//, "");
}

interface UnpackOptions {
  mostBytes?: number;
  /** The entries to take, with `/` for `\`. Without it, all are. */
  only?: ReadonlySet<string>;
}

/** The files that the zip's directory promises, empty but at their full size. */
function allocate(source: string, zip: Uint8Array, { mostBytes, only }: UnpackOptions): Map<string, Uint8Array> {
  const sizes = new Map<string, number>();
  let total = 0;
  unzipSync(zip, {
    filter({ name, originalSize }) {
      const path = pathOf(name);
      if (path === "" || path.endsWith("/") || path.split("/").some(isClutter)) return false;
      if (only && !only.has(name.replaceAll("\\", "/"))) return false;
      const fault = sizes.has(path) ? "It occurs twice." : pathFault(path);
      if (fault) throw new Error(`the entry "${name.slice(0, 100)}" cannot be used. ${fault}`);
      sizes.set(path, originalSize);
      total += originalSize;
      checkImportSize(source, sizes.size, total, mostBytes);
      return false;
    },
  });
  const clash = [...sizes.keys()].flatMap(ancestorsOf).find((folder) => sizes.has(folder));
  if (clash) throw new Error(`"${clash}" is both a file and a folder.`);
  return new Map([...sizes].map(([path, size]) => [path, new Uint8Array(size)]));
}

function fill(files: FileMap, zip: Uint8Array): void {
  const awaited = new Set(files.keys());
  const reader = new Unzip((entry) => {
    const path = pathOf(entry.name);
    const bytes = files.get(path);
    if (!bytes) return;
    let filled = 0;
    entry.ondata = (error, piece, isLast) => {
      if (error) throw error;
      if (filled + piece.length > bytes.length) throw new Error(`"${path}" is larger than the zip says.`);
      bytes.set(piece, filled);
      filled += piece.length;
      if (isLast && filled === bytes.length) awaited.delete(path);
    };
    entry.start();
  });
  reader.register(UnzipInflate);
  for (let start = 0; start < zip.length; start += PIECE)
    reader.push(zip.subarray(start, start + PIECE), start + PIECE >= zip.length);
  if (awaited.size > 0) throw new Error(`"${[...awaited][0]}" is cut short.`);
}

/** Reads a zip that nobody vouches for. `source` names it in messages. */
export function unpackZip(source: string, zip: Uint8Array, options: UnpackOptions = {}): FileMap {
  try {
    const files = allocate(source, zip, options);
    fill(files, zip);
    return files;
  } catch (error) {
    if (error instanceof BenchwrightError) throw error;
    throw new BenchwrightError("bad-zip", `${source} cannot be read, so nothing was added: ${messageOf(error)}`);
  }
}
