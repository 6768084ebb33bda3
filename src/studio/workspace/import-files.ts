import { basename, parse } from "pathe";
import { counted } from "../../core/counted.ts";
import { BenchwrightError } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import type { FileMap } from "../../files/file-source.ts";
import { sameBytes } from "../../files/file-source.ts";
import { launch } from "../app/launch.ts";
import { isOfficialFile, verifyFile } from "../audit/audit-store.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { installIfPack } from "../packs/installer.ts";
import { toast } from "../ui/toasts.ts";
import { type ChosenFile, readChosenFiles } from "./dropped-files.ts";
import { addFolder } from "./file-actions.ts";
import { mainFile } from "./main-file.ts";
import { ancestorsOf, freePath, isTaken, pathFault, withoutSharedFolders } from "./paths.ts";
import { readShareFragment } from "./share-link.ts";
import { changeFiles, openFile, useWorkspace } from "./workspace-store.ts";
import { unpackZip } from "./zip.ts";

/** Where each of `files` belongs, if they are all files that an open spec or model looked for in vain. */
function asMissingFiles(files: FileMap): FileMap | undefined {
  const present = useWorkspace.getState().files;
  const missing = [...useAnalysis.getState().checked.values()]
    .flatMap(({ reads }) => reads)
    .filter((path) => !pathFault(path) && !isTaken(present, path));
  const placed = new Map<string, Uint8Array>();
  for (const [path, bytes] of files) {
    const place = missing.find((wanted) => basename(wanted) === basename(path));
    if (place === undefined) return undefined;
    placed.set(place, bytes);
  }
  return placed.size === files.size ? placed : undefined;
}

/** Nothing is overwritten: a file whose name is taken gets another. */
function addTo(folder: string, files: FileMap): void {
  const present = useWorkspace.getState().files;
  const blocker = [...files.keys()].flatMap((path) => ancestorsOf(`${folder}/${path}`.toLowerCase()));
  const lowered = new Set([...present.keys()].map((path) => path.toLowerCase()));
  const clash = blocker.find((path) => lowered.has(path));
  if (clash) throw new BenchwrightError("bad-path", `${clash} is a file here, not a folder. Nothing was added.`);
  const all = new Map(present);
  const renamed: string[] = [];
  for (const [path, bytes] of files) {
    const place = freePath(all, `${folder}/${path}`);
    if (place !== `${folder}/${path}`) renamed.push(place);
    all.set(place, bytes);
  }
  changeFiles(all);
  if (renamed.length === 0) toast("good", `Added ${counted(files.size, "file")} to ${folder}.`);
  else
    toast(
      "warn",
      `Added ${counted(files.size, "file")} to ${folder}. Names that were taken became ${listSome(renamed)}.`,
    );
}

function addAsNewFolder(name: string | undefined, files: FileMap, open = mainFile(files)): void {
  if (open === undefined) throw new BenchwrightError("empty", "There was no file to add.");
  const folder = addFolder(name ?? parse(open).name, files);
  openFile(`${folder}/${open}`);
  toast("good", `Added ${counted(files.size, "file")} as ${folder}.`);
}

/** Takes what was dropped or picked: into `folder` if one was aimed at, or else into a new one. */
export async function importFiles(chosen: readonly ChosenFile[], folder?: string): Promise<void> {
  const [[name, first]] = chosen;
  const isAlone = chosen.length === 1;
  if (isAlone && /\.bwr$/i.test(name)) return (await import("../practice/run-files.ts")).openRunFiles([first]);
  if (isAlone && (await isOfficialFile(first))) return verifyFile(first);
  if (folder === undefined && (await installIfPack(chosen))) return;

  const read = await readChosenFiles(chosen);
  const zip = isAlone && /\.zip$/i.test(name) ? read.get(name) : undefined;
  const files = zip ? unpackZip(name, zip) : read;
  const supplied = files.size > 0 && asMissingFiles(files);
  if (supplied) {
    changeFiles(supplied);
    toast("good", `Added the missing ${listSome([...supplied.keys()])}.`);
  } else if (folder !== undefined) addTo(folder, files);
  else {
    const inner = withoutSharedFolders(files);
    addAsNewFolder(inner.name ?? (zip && parse(name).name), inner.files);
  }
}

/** Opens a share link's files in a new folder, unless the workspace already has exactly those. */
export function importLink(fragment: URLSearchParams): void {
  const link = readShareFragment(fragment);
  const { name = parse(link.open).name, files } = withoutSharedFolders(link.files);
  const open = [...files.keys()][[...link.files.keys()].indexOf(link.open)];
  const present = useWorkspace.getState().files;
  const copy = [...new Set([...present.keys()].flatMap(ancestorsOf))].find((folder) =>
    [...files].every(([path, bytes]) => sameBytes(present.get(`${folder}/${path}`), bytes)),
  );
  if (copy !== undefined) openFile(`${copy}/${open}`);
  // Any page can send the browser to a link, so only the user may let one write to the disk.
  else if (
    launch.folder === undefined ||
    confirm(`Add this link's ${counted(files.size, "file")} to a new folder in ${launch.folder}?`)
  )
    addAsNewFolder(name, files, open);
}
