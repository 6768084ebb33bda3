import { access, constants, mkdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { BenchwrightError, messageOf } from "../document/error.ts";

export async function readInput(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      throw new BenchwrightError("missing-file", `Cannot find ${path}.`);
    throw new BenchwrightError("unreadable-file", `Cannot read ${path}: ${messageOf(error)}.`);
  }
}

async function orUnwritable(path: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    throw new BenchwrightError("unwritable-file", `Cannot write ${path}: ${messageOf(error)}.`);
  }
}

/** Makes its folder, and fails now where writing would fail after a long job. */
export function prepareOutput(path: string): Promise<void> {
  return orUnwritable(path, async () => {
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
    const facts = await stat(path).catch(() => undefined);
    if (facts && !facts.isFile()) throw new Error("it is not a regular file");
  });
}

/** An older file of that name stays whole until the new one is. */
export function writeOutput(path: string, content: string | Uint8Array): Promise<void> {
  return orUnwritable(path, async () => {
    const partial = `${path}.${process.pid}.partial`;
    await writeFile(partial, content);
    await rename(partial, path);
  });
}
