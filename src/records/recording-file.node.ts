import { open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import type { RecordedActions } from "./datasets/selection.ts";
import { brokenZip, isZip, notARecording, RecordingEntries, requireSize } from "./recording.ts";

/** A recording whose episodes stay on the disk until they are asked for. */
export interface RecordingFile extends RecordedActions {
  close(): void;
}

/** Where an entry lies. The reader's own record of one is ten times as large. */
type Extent = [start: number, storedSize: number, isDeflated: boolean, size: number];

async function extentOf(zip: ZipFile, entry: Entry): Promise<Extent> {
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  return [fileDataStart, entry.compressedSize, entry.compressionMethod !== 0, entry.uncompressedSize];
}

async function requireZip(path: string): Promise<void> {
  const file = await open(path);
  const { buffer: head } = await file.read(new Uint8Array(2)).finally(() => file.close());
  if (!isZip(head)) throw notARecording(path);
}

export async function openRecording(path: string): Promise<RecordingFile> {
  await requireZip(path);
  const broken = (error: unknown): Promise<never> => Promise.reject(brokenZip(path, error));
  const zip = await openPromise(path, { autoClose: false }).catch(broken);

  async function read([start, storedSize, isDeflated, size]: Extent): Promise<Uint8Array> {
    requireSize(size);
    // The library's own promise for this call passes its arguments to another method.
    const stream = await new Promise<NodeJS.ReadableStream>((resolve, reject) =>
      zip.openReadStreamLowLevel(start, storedSize, 0, storedSize, isDeflated, size, (error, opened) =>
        error ? reject(error) : resolve(opened),
      ),
    );
    return new Uint8Array(await buffer(stream));
  }

  try {
    const actions = new Map<string, Extent>();
    const head: Record<string, Uint8Array> = {};
    let headSize = 0;
    for await (const entry of zip.eachEntry()) {
      const { fileName, uncompressedSize } = entry;
      if (!fileName.startsWith("episodes/")) {
        headSize += uncompressedSize;
        requireSize(headSize);
        head[fileName] = await read(await extentOf(zip, entry));
      } else if (fileName.endsWith("/actions")) actions.set(fileName, await extentOf(zip, entry));
    }
    const { bundle, result } = new RecordingEntries(head, path).head();
    return {
      bundle,
      result,
      async actionsOf(position) {
        const name = `episodes/${position}/actions`;
        const extent = actions.get(name);
        const bytes = extent && (await read(extent).catch(broken));
        return new RecordingEntries({ [name]: bytes }, path).table(name, result.episodes[position].steps);
      },
      close: () => zip.close(),
    };
  } catch (error) {
    zip.close();
    return broken(error);
  }
}
