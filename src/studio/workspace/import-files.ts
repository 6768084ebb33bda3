import { parse } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import { verifyFiles } from "../audit/audit-store.ts";
import type { FoundPack } from "../packs/installer.ts";
import { attempt, toast } from "../ui/toasts.ts";
import { addParcel, type Parcel } from "./add-files.ts";
import { type ChosenFile, readChosenFiles } from "./dropped-files.ts";
import { type ChosenZip, sortChosen } from "./sort-chosen.ts";
import { fileToOpen, unpackZip } from "./zip.ts";

/** A checkout's paths are long, and more would cover the editor. */
const MOST_NAMED = 3;

function nothingIn(source: string): BenchwrightError {
  return new BenchwrightError("empty", `${source} has no file to add. Names that start with a dot are left out.`);
}

async function readZip({ file, only }: ChosenZip): Promise<Parcel> {
  const [zip] = (await readChosenFiles([[file.name, file]])).values();
  const files = unpackZip(file.name, zip, { only });
  if (files.size === 0) throw nothingIn(file.name);
  return { files, name: parse(file.name).name, open: fileToOpen(zip) };
}

async function installInTurn(packs: readonly FoundPack[]): Promise<void> {
  for (const { install } of packs) await attempt(install);
}

/** Takes what was dropped or picked, each by its kind. One that fails does not stop the others. */
export async function importFiles(chosen: readonly ChosenFile[], folder?: string): Promise<void> {
  const sorted = await sortChosen(chosen);
  if (Object.values(sorted).every((kind) => kind.length === 0)) throw nothingIn("What you chose");
  const { official, runs, packs, leftOut, zips, others } = sorted;
  if (others.length > 0) await attempt(async () => addParcel({ files: await readChosenFiles(others) }, folder));
  for (const zip of zips) await attempt(async () => addParcel(await readZip(zip), folder));
  if (leftOut.length > 0)
    toast(
      "warn",
      `Left out, since only the pack is taken from its checkout: ${listSome(leftOut, MOST_NAMED)}. Drop any that you need by themselves.`,
    );
  // These are not awaited: they are no part of the workspace, and show their own progress.
  installInTurn(packs);
  if (runs.length > 0) attempt(async () => (await import("../practice/run-files.ts")).openRunFiles(runs));
  attempt(() => verifyFiles(official));
}
