import { BenchwrightError, messageOf } from "../../core/error.ts";
import { downloadOrigin } from "../../files/packs/download.ts";
import { installPack, LARGEST_FILE_BYTES, type PackOrigin, tooLarge } from "../../files/packs/install.ts";
import {
  holdsPack,
  LARGEST_ZIP_BYTES,
  type Listing,
  locatePack,
  requirePack,
  zipListing,
} from "../../files/packs/listing.ts";
import { DEFAULT_ASSETS_URL, installCommand, PACKS, type Pack } from "../../files/packs/packs.ts";
import { readPreference } from "../ui/preferences.ts";
import { toast } from "../ui/toasts.ts";
import type { ChosenFile } from "../workspace/dropped-files.ts";
import { askLocalPacks, type LocalPacks, localOrigin, shareWithLocal } from "./local-packs.ts";
import { refreshPacks, usePacks } from "./packs-store.ts";

async function install(pack: Pack, originOf: (local: LocalPacks | undefined) => PackOrigin): Promise<void> {
  const busy = usePacks.getState().installing?.pack;
  if (busy) throw new BenchwrightError("busy", `Wait until ${busy.title} is installed, or cancel that.`);
  const stop = new AbortController();
  const installing = { pack, cancel: (): void => stop.abort() };
  usePacks.setState({ installing });
  try {
    const local = await askLocalPacks();
    await installPack(pack, originOf(local), {
      signal: stop.signal,
      onProgress: (progress) => usePacks.setState({ installing: { ...installing, progress } }),
    });
    if (local && !local.installed.includes(pack.name)) {
      await shareWithLocal(pack).catch((error) =>
        toast("warn", `For official scores, also run \`${installCommand(pack)}\`. ${messageOf(error)}`),
      );
    }
    await refreshPacks();
    toast("good", `${pack.title} is installed.`);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    usePacks.setState({ installing: undefined });
  }
}

export function download(pack: Pack): Promise<void> {
  const chosen = String(readPreference("assets-url") ?? "").trim();
  return install(pack, (local) =>
    local?.installed.includes(pack.name)
      ? localOrigin(pack)
      : downloadOrigin(pack, chosen || (local?.assets_url ?? DEFAULT_ASSETS_URL)),
  );
}

async function bytesOf(file: File, limit: number): Promise<Uint8Array> {
  if (file.size > limit) throw tooLarge(file.name, limit);
  return new Uint8Array(await file.arrayBuffer());
}

async function listingOf(chosen: readonly ChosenFile[]): Promise<Listing> {
  const [[name, first]] = chosen;
  if (chosen.length === 1 && /\.zip$/i.test(name)) {
    const zip = zipListing(name, await bytesOf(first, LARGEST_ZIP_BYTES));
    // Unpacking never waits, so the page gets a turn before each file.
    return { ...zip, read: (path) => new Promise((resolve) => setTimeout(resolve)).then(() => zip.read(path)) };
  }
  const files = new Map(chosen);
  return {
    name: name.split("/")[0],
    paths: [...files.keys()],
    read: (path) => bytesOf(files.get(path) as File, LARGEST_FILE_BYTES),
  };
}

async function installListing(pack: Pack, listing: Listing): Promise<void> {
  const origin = await requirePack(pack, listing);
  await install(pack, () => origin);
}

export async function installChosen(pack: Pack, chosen: readonly ChosenFile[]): Promise<void> {
  if (chosen.length > 0) await installListing(pack, await listingOf(chosen));
}

export interface FoundPack {
  pack: Pack;
  /** Where its files start among those that were chosen: empty, or ending in `/`. */
  root: string;
  /** That of the checkout that the pack borrows from. */
  lender?: string;
  /** The paths that it takes. */
  taken: string[];
  install(): Promise<void>;
}

/** The packs in one zip, or among files and folders, and all the paths there. */
export async function packsIn(
  chosen: readonly ChosenFile[],
): Promise<{ packs: FoundPack[]; paths: readonly string[] }> {
  // What cannot be listed is no pack, and the ordinary import says what is wrong with it.
  const listing = await listingOf(chosen).catch(() => undefined);
  if (!listing) return { packs: [], paths: [] };
  const packs: FoundPack[] = [];
  for (const pack of PACKS) {
    if (!(await holdsPack(pack, listing))) continue;
    const { root, lender, places } = await locatePack(pack, listing.paths);
    packs.push({ pack, root, lender, taken: [...places.values()], install: () => installListing(pack, listing) });
  }
  return { packs, paths: listing.paths };
}
