import { unzipSync } from "fflate";
import { join, relative } from "pathe";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { LARGEST_FILE_BYTES, LICENSE, type PackOrigin, tooLarge } from "./install.ts";
import { borrowedPath, type Pack, readPackIndex } from "./packs.ts";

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

interface PackLocation {
  /** The listing's folder that is the pack's root: empty, or ending in `/`. */
  root: string;
  /** Likewise, of the checkout that it borrows from. */
  lender?: string;
  /** From paths of the pack to those of the listing. */
  places: ReadonlyMap<string, string>;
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

/** The folder, empty or ending in `/`, under which most of the index's files are. */
function findRoot(paths: readonly string[], index: ReadonlySet<string>): string {
  const votes = new Map([["", 0]]);
  for (const path of paths.filter(({ length }) => length <= LONGEST_PATH)) {
    let start = 0;
    do {
      const root = path.slice(0, start);
      if (index.has(path.slice(start))) votes.set(root, (votes.get(root) ?? 0) + 1);
      start = path.indexOf("/", start) + 1;
    } while (start > 0);
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0][0];
}

/** Where a listing has each of the pack's files. What the pack borrows may be in a checkout of its own, anywhere. */
export async function locatePack(pack: Pack, paths: readonly string[]): Promise<PackLocation> {
  const wanted = [...(await readPackIndex(pack)).keys()];
  const root = findRoot(paths, new Set(wanted.filter((path) => !borrowedPath(pack, path))));
  const lender = findRoot(paths, new Set(wanted.flatMap((path) => borrowedPath(pack, path) ?? [])));
  const listed = new Set(paths);
  const places = new Map<string, string>();
  for (const path of wanted) {
    const place = [root + path, lender + (borrowedPath(pack, path) ?? "")].find((each) => listed.has(each));
    if (place) places.set(path, place);
  }
  const hasLender = [...places].some(([path, place]) => place !== root + path);
  return { root, lender: hasLender ? lender : undefined, places };
}

/** Whether the listing is meant as the pack, and is not just a scene that borrows a few of its files. */
export async function holdsPack(pack: Pack, { paths }: Listing): Promise<boolean> {
  // A checkout of the lender alone has most of the files, and is no pack.
  const own = (all: Iterable<string>): number => [...all].filter((path) => !borrowedPath(pack, path)).length;
  return own((await locatePack(pack, paths)).places.keys()) > own((await readPackIndex(pack)).keys()) / 2;
}

export async function requirePack(pack: Pack, listing: Listing): Promise<PackOrigin> {
  const { root, places } = await locatePack(pack, listing.paths);
  const { repository, folder, borrows } = pack;
  const advice = borrows
    ? `Give a folder that holds checkouts of both ${repository} and ${borrows.repository}.`
    : `Give a checkout of ${repository}, or its folder ${folder}.`;
  const refuse = (what: string): BenchwrightError =>
    new BenchwrightError("bad-pack", `${listing.name} has no file ${what}. ${advice}`);
  if (places.size === 0) throw refuse(`of the ${pack.title} pack`);
  if (borrows && ![...places.keys()].some((path) => borrowedPath(pack, path))) throw refuse(`of ${borrows.repository}`);
  const listed = new Set(listing.paths);
  // A checkout keeps its licence at the top, and bare assets may have none.
  const licenses = [root + LICENSE, join(root, relative(`/${folder}`, "/"), LICENSE)];
  return {
    name: listing.name,
    async read(path) {
      const found = path === LICENSE ? licenses.find((license) => listed.has(license)) : places.get(path);
      return found === undefined ? undefined : listing.read(found);
    },
  };
}
