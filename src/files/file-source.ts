import { dirname, isAbsolute, join, normalize } from "pathe";

/**
 * Paths use `/`. They are relative to the source's root, which `../` may leave, or absolute, or start with the name
 * of a pack, as in `@benchwright/robots/arm7/arm7.xml`.
 */
export interface FileSource {
  /** `undefined` where there is no such file. */
  read(path: string): Promise<Uint8Array | undefined>;
}

export type FileMap = ReadonlyMap<string, Uint8Array>;

function isRooted(path: string): boolean {
  return isAbsolute(path) || /^@[a-z]+\//.test(path);
}

/** The path that `reference` means when it is written in the file `from`. */
export function resolveFrom(from: string, reference: string): string {
  return isRooted(reference) ? normalize(reference) : join(dirname(from), reference);
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function encodeText(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a === b || (!!a && a.length === b?.length && a.every((byte, place) => byte === b[place]));
}

export function textFiles(texts: Readonly<Record<string, string>>): Map<string, Uint8Array> {
  return new Map(Object.entries(texts).map(([path, text]) => [path, encodeText(text)]));
}

export function memorySource(files: FileMap): FileSource {
  return { read: async (path) => files.get(normalize(path)) };
}

/** Reads from the first source that has the file. */
export function layeredSource(...sources: FileSource[]): FileSource {
  return {
    async read(path) {
      for (const source of sources) {
        const bytes = await source.read(path);
        if (bytes) return bytes;
      }
      return undefined;
    },
  };
}

/** The same files, with paths counted from `folder`. */
export function sourceAt(source: FileSource, folder: string): FileSource {
  return { read: (path) => source.read(isRooted(path) ? path : join(folder, path)) };
}

/** Reads each file once and keeps it, so that `files` ends as exactly what a job needed. */
export function recordingSource(source: FileSource): FileSource & { readonly files: FileMap } {
  const files = new Map<string, Uint8Array>();
  return {
    files,
    async read(path) {
      const bytes = files.get(normalize(path)) ?? (await source.read(path));
      if (bytes) files.set(normalize(path), bytes);
      return bytes;
    },
  };
}
