// Decides what each dropped or picked file is, wherever it was dropped.
import { type FoundPack, packsIn } from "../packs/installer.ts";
import { besidePacks } from "./beside-packs.ts";
import type { ChosenFile } from "./dropped-files.ts";
import { isClutter, MOST_IMPORTED_BYTES } from "./import-limits.ts";
import { recordKind } from "./record-kind.ts";

export interface ChosenZip {
  file: File;
  /** The entries that are for the workspace, where the zip also holds a pack. */
  only?: ReadonlySet<string>;
}

export interface SortedFiles {
  /** Receipts and audit bundles. */
  official: File[];
  /** Practice results and recordings. */
  runs: File[];
  packs: FoundPack[];
  /** The files of a pack's checkout that go nowhere. */
  leftOut: string[];
  zips: ChosenZip[];
  /** For the workspace. */
  others: ChosenFile[];
}

async function kindOf([path, file]: ChosenFile): Promise<"official" | "runs" | "zips" | undefined> {
  // A folder stays whole, with the results and zips that its owner keeps in it.
  if (path.includes("/")) return undefined;
  if (/\.bwr$/i.test(path)) return "runs";
  if (/\.zip$/i.test(path)) return "zips";
  if (!/\.json$/i.test(path) || file.size > MOST_IMPORTED_BYTES) return undefined;
  const kind = recordKind(await file.text());
  return kind === "result" ? "runs" : kind;
}

/** Sorts out the packs among `chosen`. Returns the user's own paths beside them, or nothing where there is no pack. */
async function takePacks(chosen: readonly ChosenFile[], sorted: SortedFiles): Promise<Set<string> | undefined> {
  const { packs, paths } = await packsIn(chosen);
  if (packs.length === 0) return undefined;
  const { own, leftOut } = besidePacks(paths, packs);
  sorted.packs.push(...packs);
  sorted.leftOut = sorted.leftOut.concat(leftOut);
  return new Set(own);
}

export async function sortChosen(chosen: readonly ChosenFile[]): Promise<SortedFiles> {
  const sorted: SortedFiles = { official: [], runs: [], packs: [], leftOut: [], zips: [], others: [] };
  for (const each of chosen) {
    if (each[0].split("/").some(isClutter)) continue;
    const kind = await kindOf(each);
    if (kind === "zips") {
      const only = await takePacks([each], sorted);
      if (only?.size !== 0) sorted.zips.push({ file: each[1], only });
    } else if (kind) sorted[kind].push(each[1]);
    else sorted.others.push(each);
  }
  // A folder's only file may be a zip, which stays one.
  const own = sorted.others.length > 1 ? await takePacks(sorted.others, sorted) : undefined;
  if (own) sorted.others = sorted.others.filter(([path]) => own.has(path));
  return sorted;
}
