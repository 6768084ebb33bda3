import { unzipSync } from "fflate";
import { join } from "pathe";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { LARGEST_FILE_BYTES, LICENSE, type PackOrigin, tooLarge } from "./install.ts";
import { type Pack, type PackIndex, readPackIndex } from "./packs.ts";

export const LARGEST_ZIP_BYTES = 1536 * 1024 * 1024;
export const MOST_ENTRIES = 100_000;
const LONGEST_PATH = 1024;

/** The files of a folder or a zip, somewhere among which a pack may be. */
export interface Listing {
  name: string;
  /** With `/`, from its top. */
  paths: readonly string[];
  read(path: string): Promise<Uint8Array | undefined>;
}

export function tooManyEntries(name: string): BenchwrightError {
  return new BenchwrightError("too-large", `${name} has over ${MOST_ENTRIES} entries. Pick the folder of the assets.`);
}

export function zipListing(name: string, zip: Uint8Array): Listing {
  function extract(wanted: (path: string, size: number) => boolean): Uint8Array | undefined {
    try {
      // Some tools on Windows write backslashes.
      const found = unzipSync(zip, { filter: (entry) => wanted(entry.name.replaceAll("\\", "/"), entry.originalSize) });
      return Object.values(found)[0];
    } catch (error) {
      if (error instanceof BenchwrightError) throw error;
      throw new BenchwrightError("bad-zip", `${name} cannot be read as a zip file: ${messageOf(error)}.`);
    }
  }
  const paths: string[] = [];
  extract((path) => {
    if (paths.push(path) > MOST_ENTRIES) throw tooManyEntries(name);
    return false;
  });
  return {
    name,
    paths,
    async read(wanted) {
      let copies = 0;
      return extract((path, size) => {
        if (path !== wanted || copies++ > 0) return false;
        if (size > LARGEST_FILE_BYTES) throw tooLarge(`${path} in ${name}`, LARGEST_FILE_BYTES);
        return true;
      });
    },
  };
}

/** The folder, empty or ending in `/`, under which most of the index's files are, with their count. */
export function findRoot(paths: readonly string[], index: PackIndex): [root: string, count: number] {
  const votes = new Map([["", 0]]);
  for (const path of paths.filter(({ length }) => length <= LONGEST_PATH)) {
    let start = 0;
    do {
      const root = path.slice(0, start);
      if (index.has(path.slice(start))) votes.set(root, (votes.get(root) ?? 0) + 1);
      start = path.indexOf("/", start) + 1;
    } while (start > 0);
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0];
}

/** Whether the listing is meant as the pack, and is not just a scene that borrows a few of its files. */
export async function holdsPack(pack: Pack, { paths }: Listing): Promise<boolean> {
  const index = await readPackIndex(pack);
  return findRoot(paths, index)[1] > index.size / 2;
}

export async function requirePack(pack: Pack, listing: Listing): Promise<PackOrigin> {
  const [root, count] = findRoot(listing.paths, await readPackIndex(pack));
  if (count === 0) {
    const advice = `Give a checkout of ${pack.repository}, or its folder ${pack.folder}.`;
    throw new BenchwrightError("bad-pack", `${listing.name} has no file of the ${pack.title} pack. ${advice}`);
  }
  const listed = new Set(listing.paths);
  // A checkout keeps its licence at the top, and bare assets may have none.
  const licenses = [root + LICENSE, join(root, pack.folder.replace(/[^/]+/g, ".."), LICENSE)];
  return {
    name: listing.name,
    async read(path) {
      const candidates = path === LICENSE ? licenses : [root + path];
      const found = candidates.find((candidate) => listed.has(candidate));
      return found === undefined ? undefined : listing.read(found);
    },
  };
}
