import { packStore } from "#pack-store";
import { BenchwrightError } from "../../document/error.ts";
import { checksum, withUnixLineEnds } from "./checksum.ts";
import { type Pack, readPackIndex } from "./packs.ts";

export const LICENSE = "LICENSE";
export const LARGEST_FILE_BYTES = 128 * 1024 * 1024;
const LARGEST_PACK_BYTES = 1024 * 1024 * 1024;
const FILES_AT_ONCE = 6;

/** Where a pack's files come from: a server, a folder or a zip. */
export interface PackOrigin {
  /** For messages. */
  name: string;
  /** `path` is one of the index, or `LICENSE`. */
  read(path: string, signal: AbortSignal): Promise<Uint8Array | undefined>;
}

export interface InstallProgress {
  files: number;
  totalFiles: number;
  bytes: number;
}

export interface InstallOptions {
  signal?: AbortSignal;
  onProgress?(progress: InstallProgress): void;
}

export function tooLarge(what: string, limitBytes: number): BenchwrightError {
  return new BenchwrightError("too-large", `${what} is over the limit of ${limitBytes / 1024 / 1024} MiB.`);
}

/** Reads and checks every file before it stores any. Only the index names files, so an origin cannot choose a path. */
export async function installPack(
  pack: Pack,
  origin: PackOrigin,
  { signal, onProgress }: InstallOptions = {},
): Promise<InstallProgress> {
  const index = await readPackIndex(pack);
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const files = new Map<string, Uint8Array>();
  const progress = { files: 0, totalFiles: index.size, bytes: 0 };
  const refuse = (problem: string): BenchwrightError => {
    const wanted = `${pack.title} ${pack.version} (commit ${pack.commit.slice(0, 7)} of ${pack.repository})`;
    return new BenchwrightError("bad-pack", `${origin.name} is not ${wanted}: ${problem}. Nothing was installed.`);
  };

  const pending = index.entries();
  async function readPending(): Promise<void> {
    for (const [path, expected] of pending) {
      const found = await origin.read(path, stop);
      stop.throwIfAborted();
      if (!found) throw refuse(`it lacks ${path}`);
      const bytes = withUnixLineEnds(path, found);
      if (expected !== null && checksum(bytes) !== expected) throw refuse(`its ${path} differs`);
      files.set(path, bytes);
      progress.files++;
      progress.bytes += bytes.length;
      if (progress.bytes > LARGEST_PACK_BYTES) throw tooLarge(`The pack in ${origin.name}`, LARGEST_PACK_BYTES);
      onProgress?.({ ...progress });
    }
  }
  try {
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, readPending));
    const license = await origin.read(LICENSE, stop);
    if (license) files.set(LICENSE, license);
    stop.throwIfAborted();
  } catch (error) {
    failure.abort();
    throw signal?.aborted ? new BenchwrightError("cancelled", "Stopped. Nothing was installed.") : error;
  }
  await packStore.write(pack, files);
  return progress;
}
