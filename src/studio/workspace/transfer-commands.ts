// The ways in and out of the workspace. Most of their code loads on first use.
import { basename } from "pathe";
import { listSome } from "../../core/suggest.ts";
import type { FileMap } from "../../files/file-source.ts";
import { launch } from "../app/launch.ts";
import { download } from "../ui/download.ts";
import { attempt, toast } from "../ui/toasts.ts";
import { describeUnlisted } from "./contents.ts";
import { type ChosenFile, pickFiles } from "./dropped-files.ts";
import { isWithin, pathsUnder } from "./paths.ts";
import { useSaving, whileUnsaved } from "./saving.ts";
import { useWorkspace } from "./workspace-store.ts";
// Not on first use: a zip is the way out once the server, which has that code, is gone.
import { packZip } from "./zip.ts";

/** `folder` is the one that was aimed at; the top of the workspace is "". */
export function importChosen(chosen: Promise<ChosenFile[]>, folder?: string): Promise<void> {
  return attempt(() =>
    whileUnsaved(async () => {
      const [files, { importFiles }] = await Promise.all([chosen, import("./import-files.ts")]);
      await importFiles(files, folder);
    }),
  );
}

export async function chooseAndImport(options?: { webkitdirectory: boolean }): Promise<void> {
  const chosen = await pickFiles(options);
  if (chosen.length > 0) await importChosen(Promise.resolve(chosen));
}

function downloadZip(name: string, files: FileMap): void {
  const { active } = useWorkspace.getState();
  download(`${name}.zip`, packZip(files, files.has(active ?? "") ? active : undefined));
  const { unlisted } = useSaving.getState();
  if (unlisted > 0) toast("warn", `The zip holds only what the tree shows. ${describeUnlisted(unlisted)}`);
}

export function exportWorkspace(): Promise<void> {
  return attempt(() => downloadZip(launch.folder ?? "workspace", useWorkspace.getState().files));
}

/** With the files outside it that it needs. */
export function exportFolder(folder: string): Promise<void> {
  return attempt(async () => {
    const { withNeeded } = await import("./references/find-references.ts");
    const { files } = useWorkspace.getState();
    const needed = await withNeeded(files, pathsUnder(files, folder));
    downloadZip(basename(folder), needed);
    const outside = [...needed.keys()].filter((path) => !isWithin(path, folder));
    if (outside.length > 0) toast("info", `The zip also holds ${listSome(outside)}, which ${folder} needs.`);
  });
}
