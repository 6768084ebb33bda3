import { browserStorage } from "../workspace/browser-storage.ts";
import { openDrafts } from "../workspace/drafts.ts";
import { folderStorage } from "../workspace/folder-storage.ts";
import { keepSaved } from "../workspace/saving.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { folderToken, launch } from "./launch.ts";

export async function loadWorkspace(): Promise<void> {
  if (launch.folder === undefined) return keepSaved(browserStorage());
  // A browser that refuses storage can still edit a folder.
  return keepSaved(folderStorage(folderToken), await openDrafts(launch.id ?? launch.folder).catch(() => undefined));
}

/** Otherwise a browser that is short of space may clear the workspace. Some ask the user, so it waits for a change. */
export function persistOnFirstChange(): void {
  const stop = useWorkspace.subscribe(({ files }, before) => {
    if (files === before.files) return;
    stop();
    navigator.storage?.persist().catch(() => {});
  });
}
