import { packStore } from "#pack-store";
import { BenchwrightError } from "../../core/error.ts";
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
  /** Whether what has come from it is kept for the next attempt. */
  isResumable?: boolean;
  /** `path` is one of the index, or `LICENSE`. `onWait` hears of each pause that a server asks for. */
  read(path: string, signal: AbortSignal, onWait?: (seconds: number) => void): Promise<Uint8Array | undefined>;
}

export interface InstallProgress {
  files: number;
  totalFiles: number;
  bytes: number;
  /** The server limits its rate, and the download goes on after this long. */
  waitSeconds?: number;
}

export interface InstallOptions {
  signal?: AbortSignal;
  onProgress?(progress: InstallProgress): void;
}

export function tooLarge(what: string, limitBytes: number): BenchwrightError {
  return new BenchwrightError("too-large", `${what} is over the limit of ${limitBytes / 1024 / 1024} MiB.`);
}

/** Reads and checks every file before it installs any. Only the index names files, so an origin cannot choose a path. */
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

  const onWait = (waitSeconds: number): void => onProgress?.({ ...progress, waitSeconds });

  async function readChecked(path: string, expected: string | null): Promise<Uint8Array> {
    const isRight = (bytes: Uint8Array): boolean => expected === null || checksum(bytes) === expected;
    const kept = origin.isResumable ? await packStore.arrived.read(pack, path) : undefined;
    if (kept && isRight(kept)) return kept;
    const found = await origin.read(path, stop, onWait);
    if (!found) throw refuse(`it lacks ${path}`);
    const bytes = withUnixLineEnds(path, found);
    if (!isRight(bytes)) throw refuse(`its ${path} differs`);
    // A store without room says so when the pack is written.
    if (origin.isResumable) await packStore.arrived.keep(pack, path, bytes).catch(() => undefined);
    return bytes;
  }

  const pending = index.entries();
  async function readPending(): Promise<void> {
    for (const [path, expected] of pending) {
      const bytes = await readChecked(path, expected);
      stop.throwIfAborted();
      files.set(path, bytes);
      progress.files++;
      progress.bytes += bytes.length;
      if (progress.bytes > LARGEST_PACK_BYTES) throw tooLarge(`The pack in ${origin.name}`, LARGEST_PACK_BYTES);
      onProgress?.({ ...progress });
    }
  }
  const readers = Array.from({ length: FILES_AT_ONCE }, readPending);
  try {
    await Promise.all(readers);
    const license = await origin.read(LICENSE, stop, onWait);
    if (license) files.set(LICENSE, license);
    stop.throwIfAborted();
  } catch (error) {
    failure.abort();
    await Promise.allSettled(readers);
    // A server that gave one wrong file, such as a sign-in page, may have given others that have no checksum.
    const isWrong = error instanceof BenchwrightError && error.code === "bad-pack";
    if (origin.isResumable && isWrong) await packStore.arrived.clear(pack);
    throw signal?.aborted ? new BenchwrightError("cancelled", "Stopped. Nothing was installed.") : error;
  }
  await packStore.write(pack, files);
  return progress;
}
