// The ways in and out of the workspace. Their code loads on first use.
import { launch } from "../app/launch.ts";
import { download } from "../ui/download.ts";
import { attempt } from "../ui/toasts.ts";
import { type ChosenFile, pickFiles } from "./dropped-files.ts";
import { useWorkspace } from "./workspace-store.ts";

export function importChosen(chosen: Promise<ChosenFile[]>, folder?: string): Promise<void> {
  return attempt(async () => {
    const [files, { importFiles }] = await Promise.all([chosen, import("./import-files.ts")]);
    if (files.length > 0) await importFiles(files, folder);
  });
}

export function chooseAndImport(options?: { webkitdirectory: boolean }): Promise<void> {
  return importChosen(pickFiles(options));
}

export function exportWorkspace(): Promise<void> {
  return attempt(async () => {
    const { packZip } = await import("./zip.ts");
    download(`${launch.folder ?? "workspace"}.zip`, packZip(useWorkspace.getState().files));
  });
}
