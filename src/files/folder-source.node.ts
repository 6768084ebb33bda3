import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { BenchwrightError, messageOf } from "../core/error.ts";
import type { FileSource } from "./file-source.ts";

const LARGEST_FILE_MIB = 256;
const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];

/** The user's own disk, unconfined. A server reads what others send from memory instead. */
export function folderSource(folder: string): FileSource {
  return {
    async read(path) {
      const file = resolve(folder, path);
      try {
        const facts = await stat(file);
        if (!facts.isFile()) return undefined;
        if (facts.size > LARGEST_FILE_MIB * 1024 * 1024) throw new Error(`it is over ${LARGEST_FILE_MIB} MiB`);
        return new Uint8Array(await readFile(file));
      } catch (error) {
        if (ABSENT.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
        throw new BenchwrightError("unreadable-file", `Cannot read ${path}: ${messageOf(error)}.`);
      }
    },
  };
}
