import { constants } from "node:fs";
import { open, opendir, realpath } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { BenchwrightError } from "../../core/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import { MOST_FILES } from "./submission.ts";

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/**
 * Reads a folder of the submissions volume into memory, so that what is hashed is what runs. Its writer may still be
 * changing it, so each file is judged once it is open.
 */
export async function copySubmission(volume: string | undefined, folder: string, mostBytes: number): Promise<FileMap> {
  if (volume === undefined) {
    throw new BenchwrightError("no-submissions-volume", "This evaluator has no submissions volume. Send `files`.");
  }
  // One answer for what is outside and what is absent, so that it tells nothing of the rest of the disk.
  const refusal = new BenchwrightError(
    "bad-path",
    `${JSON.stringify(folder)} must be a folder inside the submissions volume, holding only plain files and folders.`,
  );
  const tooLarge = new BenchwrightError(
    "size-limit",
    `A submission has at most ${MOST_FILES} files and ${mostBytes} bytes.`,
  );
  const files = new Map<string, Uint8Array>();
  let entries = 0;
  let bytes = 0;

  async function readPlainFile(root: string, path: string): Promise<Uint8Array> {
    const file = await open(join(root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const opened = await realpath(process.platform === "linux" ? `/proc/self/fd/${file.fd}` : join(root, path));
      const facts = await file.stat();
      if (!facts.isFile() || !isInside(root, opened)) throw refusal;
      bytes += facts.size;
      if (bytes > mostBytes) throw tooLarge;
      const { buffer, bytesRead } = await file.read(new Uint8Array(facts.size));
      return buffer.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  }

  async function copyFolder(root: string, prefix: string): Promise<void> {
    for await (const entry of await opendir(join(root, prefix))) {
      if (++entries > MOST_FILES) throw tooLarge;
      const path = prefix + entry.name;
      if (entry.isDirectory()) await copyFolder(root, `${path}/`);
      else if (entry.isFile()) files.set(path, await readPlainFile(root, path));
      else throw refusal;
    }
  }

  try {
    const root = await realpath(resolve(volume, folder));
    if (!isInside(await realpath(volume), root)) throw refusal;
    await copyFolder(root, "");
  } catch (error) {
    throw error === tooLarge ? tooLarge : refusal;
  }
  return files;
}
