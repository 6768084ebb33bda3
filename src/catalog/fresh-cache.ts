import { type FileSource, sameBytes } from "../files/file-source.ts";

const MOST_ENTRIES = 32;

interface Entry<T> {
  key: string;
  /** Absent files too: their arrival changes a result. */
  read: Map<string, Uint8Array | undefined>;
  result: T;
}

async function isFresh({ read }: Entry<unknown>, files: FileSource): Promise<boolean> {
  for (const [path, bytes] of read) if (!sameBytes(bytes, await files.read(path))) return false;
  return true;
}

/** Keeps one result for each `slot`, for as long as its `key` and every file that it was made from stay the same. */
export function freshCache<T>(
  files: FileSource,
): (slot: string, key: string, make: (files: FileSource) => Promise<T>) => Promise<T> {
  const entries = new Map<string, Entry<T>>();
  return async (slot, key, make) => {
    const kept = entries.get(slot);
    if (kept?.key === key && (await isFresh(kept, files))) return kept.result;
    const read: Entry<T>["read"] = new Map();
    const result = await make({
      async read(path) {
        if (!read.has(path)) read.set(path, await files.read(path));
        return read.get(path);
      },
    });
    entries.delete(slot);
    entries.set(slot, { key, read, result });
    if (entries.size > MOST_ENTRIES) entries.delete([...entries.keys()][0]);
    return result;
  };
}
