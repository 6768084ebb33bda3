import { BenchwrightError } from "../../core/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import { checkImportSize, isClutter } from "./import-limits.ts";
import { pathFault } from "./paths.ts";

const SOURCE = "What you chose";

/** A file with its path below the place that it came from. */
export type ChosenFile = [path: string, file: File];

async function collect(entry: FileSystemEntry, found: ChosenFile[]): Promise<void> {
  if (isClutter(entry.name)) return;
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push([entry.fullPath.slice(1), file]);
    checkImportSize(SOURCE, found.length, 0);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder comes in batches, and ends with an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch) await collect(child, found);
  }
}

/** Call it during the drop event: the browser empties `transfer` afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<ChosenFile[]> {
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found: ChosenFile[] = [];
  for (const item of items) {
    if (item instanceof File) found.push([item.name, item]);
    else if (item) await collect(item, found);
  }
  return found;
}

/** Opens the browser's picker. Resolves to nothing if the user cancels. */
export function pickFiles(options: { webkitdirectory?: boolean; accept?: string } = {}): Promise<ChosenFile[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, ...options });
  return new Promise((resolve) => {
    input.oncancel = () => resolve([]);
    input.onchange = () =>
      resolve([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
    input.click();
  });
}

export async function readChosenFiles(chosen: readonly ChosenFile[]): Promise<FileMap> {
  checkImportSize(
    SOURCE,
    chosen.length,
    chosen.reduce((total, [, file]) => total + file.size, 0),
  );
  const files = new Map<string, Uint8Array>();
  for (const [path, file] of chosen) {
    const fault = pathFault(path);
    if (fault) throw new BenchwrightError("bad-path", `${path} cannot be added. ${fault}`);
    files.set(path, new Uint8Array(await file.arrayBuffer()));
  }
  return files;
}
