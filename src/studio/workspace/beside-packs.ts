// Tells a user's own work from the asset packs that were dropped with it.
import { basename } from "pathe";
import { LICENSE } from "../../files/packs/install.ts";
import type { FoundPack } from "../packs/installer.ts";
import { isClutter } from "./import-limits.ts";

/** Each pack's repository is a Python project. */
const CHECKOUT_MARKS = ["pyproject.toml", "setup.py"];

export interface BesidePacks {
  own: string[];
  /** The rest of a pack's checkout, which is too much for a workspace. */
  leftOut: string[];
}

/** The folders that are the pack's, each ending in `/`. A whole zip is "". */
function foldersOf({ pack, root, lender, taken }: FoundPack, paths: readonly string[]): string[] {
  const top = `/${root}`.endsWith(`/${pack.folder}/`) ? root.slice(0, -pack.folder.length - 1) : root;
  const isCheckout = CHECKOUT_MARKS.some((mark) => paths.includes(top + mark));
  const folders = [isCheckout ? top : root, ...(lender === undefined ? [] : [lender])];
  if (isCheckout || !folders.includes("")) return folders;
  // Bare assets may lie loose among the user's files.
  return [...folders, ...new Set(taken.map((path) => path.slice(0, path.indexOf("/") + 1)))].filter(Boolean);
}

/** Those of `paths` that none of `packs` takes. */
export function besidePacks(paths: readonly string[], packs: readonly FoundPack[]): BesidePacks {
  const taken = new Set(packs.flatMap((pack) => pack.taken));
  const folders = packs.flatMap((pack) => foldersOf(pack, paths));
  const beside: BesidePacks = { own: [], leftOut: [] };
  for (const path of paths) {
    if (taken.has(path) || path.endsWith("/") || path.split("/").some(isClutter)) continue;
    beside[folders.some((folder) => path.startsWith(folder)) ? "leftOut" : "own"].push(path);
  }
  // A licence that covers nothing else is the pack's, and is installed with it.
  for (const kind of ["own", "leftOut"] as const)
    if (beside[kind].every((path) => basename(path) === LICENSE)) beside[kind] = [];
  return beside;
}
