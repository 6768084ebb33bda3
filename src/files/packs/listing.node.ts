import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { folderSource } from "../folder-source.node.ts";
import { tooLarge } from "./install.ts";
import { LARGEST_ZIP_BYTES, type Listing, MOST_ENTRIES, tooManyEntries, zipListing } from "./listing.ts";

/** Hidden folders, such as `.git` and `.venv`, are left out, and a link to a folder is not followed. */
async function folderListing(top: string): Promise<Listing> {
  const paths: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of await readdir(join(top, folder), { withFileTypes: true })) {
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else paths.push(folder + entry.name);
    }
    if (paths.length + folders.length > MOST_ENTRIES) throw tooManyEntries(top);
  }
  return { name: top, paths, read: folderSource(top).read };
}

/** `path` is a folder or a zip file. */
export async function listingAt(path: string): Promise<Listing> {
  try {
    const facts = await stat(path);
    if (facts.isDirectory()) return await folderListing(path);
    if (!facts.isFile()) throw new Error("it is neither a folder nor a file");
    if (facts.size > LARGEST_ZIP_BYTES) throw tooLarge(path, LARGEST_ZIP_BYTES);
    return zipListing(path, new Uint8Array(await readFile(path)));
  } catch (error) {
    if (error instanceof BenchwrightError) throw error;
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      throw new BenchwrightError("missing-file", `There is no folder or zip file ${path}.`);
    throw new BenchwrightError("unreadable-file", `Cannot read ${path}: ${messageOf(error)}.`);
  }
}
