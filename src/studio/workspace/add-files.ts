// Puts files into the workspace. Nothing is overwritten, and nothing is called added before it is saved.
import { basename, parse } from "pathe";
import { counted } from "../../core/counted.ts";
import { BenchwrightError } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import { bundledFiles } from "../../files/bundled.ts";
import { type FileMap, sameBytes } from "../../files/file-source.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { toast } from "../ui/toasts.ts";
import { addFolder } from "./file-actions.ts";
import { mainFile } from "./main-file.ts";
import { asMissingFiles } from "./missing-files.ts";
import { ancestorsOf, freePath, withoutSharedFolders } from "./paths.ts";
import { findReferences } from "./references/find-references.ts";
import { areSaved, saveNow } from "./saving.ts";
import { changeFiles, openFile, useWorkspace } from "./workspace-store.ts";

/** Files that came together: those of one zip, or the loose files and folders of one drop. */
export interface Parcel {
  files: FileMap;
  /** A zip's name, for its folder. */
  name?: string;
  /** The file that its sender had open. */
  open?: string;
}

async function announce(paths: Iterable<string>, message: string, tone: "good" | "warn" = "good"): Promise<void> {
  await saveNow();
  if (areSaved(paths)) toast(tone, `Added ${message}`);
  else toast("warn", `Not saved yet: ${message}`);
}

/** What is looked for in vain: by the open files, the active one first, or with `byAll` by any. */
async function missingPaths(byAll: boolean): Promise<string[]> {
  const { checked, subject = "" } = useAnalysis.getState();
  const { files, active = "" } = useWorkspace.getState();
  const missing = (await findReferences(files)).filter(({ kind, state }) => state === "missing" && kind !== "folder");
  // A check stops at the first file that it lacks, but knows paths that depend on a parameter.
  const ofOpen = [checked.get(active), checked.get(subject), ...checked.values()].flatMap((check) => {
    const reads = new Set(check?.reads);
    return [...missing.flatMap(({ file, target }) => (reads.has(file) ? target : [])), ...reads];
  });
  return byAll ? [...ofOpen, ...missing.map(({ target }) => target)] : ofOpen;
}

/** A file whose name is taken gets another. */
function addTo(folder: string, files: FileMap): Promise<void> {
  const all = new Map(useWorkspace.getState().files);
  const wanted = [...files].map(([path, bytes]) => [folder ? `${folder}/${path}` : path, bytes] as const);
  const lowered = new Set([...all.keys()].map((path) => path.toLowerCase()));
  const clash = wanted.flatMap(([path]) => ancestorsOf(path.toLowerCase())).find((path) => lowered.has(path));
  if (clash) throw new BenchwrightError("bad-path", `${clash} is a file here, not a folder. Nothing was added.`);
  const places = wanted.map(([path, bytes]) => {
    const place = freePath(all, path);
    all.set(place, bytes);
    return place;
  });
  changeFiles(all);
  const renamed = places.filter((place, index) => place !== wanted[index][0]);
  const message = `${counted(files.size, "file")} to ${folder || "the workspace"}.`;
  if (renamed.length === 0) return announce(places, message);
  return announce(places, `${message} Names that were taken became ${listSome(renamed)}.`, "warn");
}

function isSample(path: string, bytes: Uint8Array): boolean {
  return [...bundledFiles].some(([other, sample]) => basename(other) === basename(path) && sameBytes(sample, bytes));
}

/** The sender's own work: most workspaces also hold the sample that the studio starts with. */
export function firstToOpen({ files, open }: Parcel): string {
  const own = new Map([...files].filter(([path, bytes]) => !isSample(path, bytes)));
  const ownFolders = new Set([...own.keys()].map((path) => parse(path).dir));
  if (open !== undefined && files.has(open) && (own.size === 0 || ownFolders.has(parse(open).dir))) return open;
  return mainFile(new Map([...files].filter(([path]) => own.size === 0 || ownFolders.has(parse(path).dir)))) as string;
}

export async function addAsNewFolder(parcel: Parcel, open = firstToOpen(parcel)): Promise<void> {
  const { name = parcel.name ?? parse(open).name, files } = withoutSharedFolders(parcel.files);
  const folder = addFolder(name, files);
  const paths = [...files.keys()].map((path) => `${folder}/${path}`);
  // Opening comes second, since it keeps the page busy.
  await announce(paths, `${counted(files.size, "file")} as ${folder}.`);
  openFile(paths[[...parcel.files.keys()].indexOf(open)]);
}

/** To where they are missed, or else into `folder` if one was aimed at, or else into a new one. */
export async function addParcel(parcel: Parcel, folder?: string): Promise<void> {
  const { files } = parcel;
  const missing = await missingPaths(Boolean(folder));
  const supplied = asMissingFiles(useWorkspace.getState().files, missing, files, folder);
  if (supplied) {
    changeFiles(supplied);
    return announce(
      supplied.keys(),
      `the missing ${listSome([...supplied.keys()].filter((path) => missing.includes(path)))}.`,
    );
  }
  const isLoose = parcel.name === undefined && [...files.keys()].every((path) => !path.includes("/"));
  return folder || (folder === "" && isLoose) ? addTo(folder, files) : addAsNewFolder(parcel);
}
