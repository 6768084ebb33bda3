// Decides what each dropped or picked file is, wherever it was dropped.
import { type FoundPack, packsIn } from "../packs/installer.ts";
import type { ChosenFile } from "./dropped-files.ts";
import { isClutter, MOST_IMPORTED_BYTES } from "./import-limits.ts";
import { recordKind } from "./record-kind.ts";

export interface SortedFiles {
  /** Receipts and audit bundles. */
  official: File[];
  /** Practice results and recordings. */
  runs: File[];
  packs: FoundPack[];
  /** Those that hold no pack. */
  zips: File[];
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

export async function sortChosen(chosen: readonly ChosenFile[]): Promise<SortedFiles> {
  const sorted: SortedFiles = { official: [], runs: [], packs: [], zips: [], others: [] };
  for (const each of chosen) {
    if (each[0].split("/").some(isClutter)) continue;
    const kind = await kindOf(each);
    const packs = kind === "zips" ? await packsIn([each]) : [];
    if (packs.length > 0) sorted.packs.push(...packs);
    else if (kind) sorted[kind].push(each[1]);
    else sorted.others.push(each);
  }
  for (const pack of sorted.others.length > 0 ? await packsIn(sorted.others) : []) {
    sorted.packs.push(pack);
    // The rest of a checkout goes with its assets.
    const tops = [pack.root, pack.lender ?? pack.root].map((root) => root.slice(0, root.indexOf("/") + 1));
    sorted.others = sorted.others.filter(([path]) => !tops.some((top) => path.startsWith(top)));
  }
  return sorted;
}
